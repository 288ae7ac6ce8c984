// Where Khronos's material extensions keep their numbers and textures.
import type { GLTF } from '@gltf-transform/core';
import { checkNumber, checkNumbers } from '../../check.js';
import { FACTOR_RANGES, type NumericFactor, PHYSICAL_DEFAULTS, type PhysicalFactors } from '../material-factors.js';
import type { TextureSlot } from '../model-data.js';
import { extension } from './document.js';

interface Layout {
  /** Each option's property in the file, or the properties that together make it, each with its default. */
  factors: Partial<Record<keyof PhysicalFactors, string | Record<string, number | number[]>>>;
  /** These have the same names in the file. */
  textures?: TextureSlot[];
}

export const SPECULAR_GLOSSINESS = 'KHR_materials_pbrSpecularGlossiness';

const [THINNEST, THICKEST] = Array.from(PHYSICAL_DEFAULTS.iridescenceThickness);

const LAYOUTS: Record<string, Layout> = {
  KHR_materials_anisotropy: {
    factors: { anisotropy: 'anisotropyStrength', anisotropyRotation: 'anisotropyRotation' },
    textures: ['anisotropyTexture'],
  },
  KHR_materials_clearcoat: {
    factors: { clearcoat: 'clearcoatFactor', clearcoatRoughness: 'clearcoatRoughnessFactor' },
    textures: ['clearcoatTexture', 'clearcoatRoughnessTexture', 'clearcoatNormalTexture'],
  },
  KHR_materials_dispersion: { factors: { dispersion: 'dispersion' } },
  KHR_materials_ior: { factors: { ior: 'ior' } },
  KHR_materials_iridescence: {
    factors: {
      iridescence: 'iridescenceFactor',
      iridescenceIor: 'iridescenceIor',
      iridescenceThickness: { iridescenceThicknessMinimum: THINNEST, iridescenceThicknessMaximum: THICKEST },
    },
    textures: ['iridescenceTexture', 'iridescenceThicknessTexture'],
  },
  [SPECULAR_GLOSSINESS]: {
    factors: { specularGlossiness: { specularFactor: [1, 1, 1], glossinessFactor: 1 } },
    textures: ['specularGlossinessTexture'],
  },
  KHR_materials_sheen: {
    factors: { sheenColor: 'sheenColorFactor', sheenRoughness: 'sheenRoughnessFactor' },
    textures: ['sheenColorTexture', 'sheenRoughnessTexture'],
  },
  KHR_materials_specular: {
    factors: { specular: 'specularFactor', specularColor: 'specularColorFactor' },
    textures: ['specularColorTexture', 'specularTexture'],
  },
  KHR_materials_transmission: { factors: { transmission: 'transmissionFactor' }, textures: ['transmissionTexture'] },
  KHR_materials_volume: {
    factors: {
      thickness: 'thicknessFactor',
      attenuationColor: 'attenuationColor',
      attenuationDistance: 'attenuationDistance',
    },
    textures: ['thicknessTexture'],
  },
};

export type TextureInfos = Partial<Record<TextureSlot, GLTF.IMaterialNormalTextureInfo>>;

export function extendedTexturesOf(material: GLTF.IMaterial): TextureInfos {
  const infos: TextureInfos = {};
  for (const [name, { textures = [] }] of Object.entries(LAYOUTS))
    for (const slot of textures) infos[slot] = extension<TextureInfos>(material, name)?.[slot];
  return infos;
}

export function extendedFactorsOf(material: GLTF.IMaterial): PhysicalFactors {
  const factors: Record<string, unknown> = {};
  for (const [name, layout] of Object.entries(LAYOUTS)) {
    const given = extension<Record<string, unknown>>(material, name);
    if (!given) continue;
    for (const [option, from] of Object.entries(layout.factors)) {
      const isWhole = typeof from === 'string';
      const value = isWhole ? given[from] : Object.entries(from).flatMap(([part, usual]) => given[part] ?? usual);
      // Exporters write a distance of 0 for none.
      if (value === undefined || value === null || (option === 'attenuationDistance' && value === 0)) continue;
      factors[option] = clamped(option as NumericFactor, isWhole ? from : Object.keys(from).join(' with '), value);
    }
  }
  return { ...factors, clearcoatNormalScale: extendedTexturesOf(material).clearcoatNormalTexture?.scale };
}

function clamped(option: NumericFactor, property: string, value: unknown): unknown {
  const { min = -Infinity, max = Infinity, lengths, or } = FACTOR_RANGES[option];
  const clamp = (number: number) => Math.min(Math.max(number, min), max);
  if (value === or) return value;
  return lengths
    ? Array.from(checkNumbers(property, value as number[], ...lengths), clamp)
    : clamp(checkNumber(property, value as number));
}
