import type { GLTF } from '@gltf-transform/core';
import { checkChoice, checkNumber, checkNumbers } from '../../check.js';
import { holdsColor, type MaterialData, type ModelData, type TextureOptions, type TextureSlot } from '../model-data.js';
import { entry, extension, type Json } from './document.js';

interface TextureTransform {
  offset?: number[];
  rotation?: number;
  scale?: number[];
  texCoord?: number;
}

interface SpecularGlossiness {
  diffuseFactor?: number[];
  diffuseTexture?: GLTF.ITextureInfo;
  glossinessFactor?: number;
  specularGlossinessTexture?: GLTF.ITextureInfo;
}

const WRAPS: Record<number, TextureOptions['wrapU']> = { 33071: 'clamp', 33648: 'mirror' };
const SPECULAR_GLOSSINESS = 'KHR_materials_pbrSpecularGlossiness';
const NEAREST = 9728;
const MIN_FILTERS: Record<number, TextureOptions> = {
  9728: { minFilter: 'nearest', mipFilter: 'none' },
  9729: { mipFilter: 'none' },
  9984: { minFilter: 'nearest', mipFilter: 'nearest' },
  9985: { mipFilter: 'nearest' },
  9986: { minFilter: 'nearest' },
};

/** Collects the textures that materials use. An image that is sampled in two ways makes two textures. */
export class TextureList {
  readonly textures: ModelData['textures'] = [];
  /** The file's index of each image that is used. */
  readonly images: number[] = [];
  private readonly indexByKey = new Map<string, number>();

  constructor(private readonly json: Json) {}

  /** Undefined for a texture whose only image is in an unknown extension. */
  use(index: number, slot: TextureSlot): number | undefined {
    const texture = entry(this.json.textures, index, 'texture');
    const alternative = ['KHR_texture_basisu', 'EXT_texture_webp'].map((name) =>
      extension<GLTF.ITexture>(texture, name),
    );
    const source = alternative.find(Boolean)?.source ?? texture.source;
    if (source === undefined) return undefined;
    const sampler = texture.sampler === undefined ? {} : entry(this.json.samplers, texture.sampler, 'sampler');
    const options: TextureOptions = {
      colorSpace: holdsColor(slot) ? 'srgb' : 'linear',
      wrapU: WRAPS[sampler.wrapS ?? 0],
      wrapV: WRAPS[sampler.wrapT ?? 0],
      magFilter: sampler.magFilter === NEAREST ? 'nearest' : undefined,
      ...MIN_FILTERS[sampler.minFilter ?? 0],
    };
    const key = JSON.stringify([source, options]);
    if (!this.indexByKey.has(key)) {
      if (!this.images.includes(source)) this.images.push(source);
      this.indexByKey.set(key, this.textures.push({ image: this.images.indexOf(source), options }) - 1);
    }
    return this.indexByKey.get(key);
  }
}

/** The material, and which of the file's sets of texture coordinates it reads. A mesh keeps the first two. */
export function readMaterial(material: GLTF.IMaterial, label: string, list: TextureList, required: string[]) {
  // Where a file requires specular-glossiness, its core material is not meant to be seen.
  const core = required.includes(SPECULAR_GLOSSINESS) ? undefined : material.pbrMetallicRoughness;
  const pbr = core ?? standInFor(material);
  const strength = extension<{ emissiveStrength?: number }>(material, 'KHR_materials_emissive_strength');
  const alphaMode = checkChoice('alphaMode', material.alphaMode ?? 'OPAQUE', ['OPAQUE', 'MASK', 'BLEND']);
  const unit = (value = 1) => Math.min(Math.max(value, 0), 1);
  const data: MaterialData = {
    label,
    baseColor: checkNumbers('baseColorFactor', pbr.baseColorFactor ?? [1, 1, 1, 1], 3, 4),
    metallic: unit(pbr.metallicFactor),
    roughness: unit(pbr.roughnessFactor),
    emissive: checkNumbers('emissiveFactor', material.emissiveFactor ?? [0, 0, 0], 3).map(
      (value) => value * (strength?.emissiveStrength ?? 1),
    ),
    normalScale: material.normalTexture?.scale,
    occlusionStrength: unit(material.occlusionTexture?.strength),
    alphaMode: alphaMode.toLowerCase() as MaterialData['alphaMode'],
    alphaCutoff: checkNumber('alphaCutoff', material.alphaCutoff ?? 0.5, 0),
    doubleSided: material.doubleSided,
    unlit: extension(material, 'KHR_materials_unlit') !== undefined,
  };
  const infos = {
    baseColorTexture: pbr.baseColorTexture,
    normalTexture: material.normalTexture,
    metallicRoughnessTexture: pbr.metallicRoughnessTexture,
    emissiveTexture: material.emissiveTexture,
    occlusionTexture: material.occlusionTexture,
  };
  const uses = (Object.entries(infos) as [TextureSlot, GLTF.ITextureInfo | undefined][]).flatMap(([slot, info]) => {
    if (!info) return [];
    const { texCoord, offset, rotation, scale } = extension<TextureTransform>(info, 'KHR_texture_transform') ?? {};
    return { slot, index: info.index, set: texCoord ?? info.texCoord ?? 0, transform: { offset, rotation, scale } };
  });
  const read = [...new Set(uses.map(({ set }) => set))];
  const uvSets = read.every((set) => set < 2) ? [0, 1] : read;
  const warnings: string[] = [];
  for (const { slot, index, set, transform } of uses) {
    const uvSet = uvSets.indexOf(set);
    const texture = uvSet < 2 ? list.use(index, slot) : undefined;
    if (texture === undefined)
      warnings.push(
        `${label} loses its ${slot}: it ${uvSet < 2 ? 'has no image in a known format' : 'reads a third set of coordinates'}`,
      );
    if (texture !== undefined) data[slot] = { texture, uvSet: uvSet as 0 | 1, ...transform };
  }
  return { data, uvSets, warnings };
}

/** A specular-glossiness material's diffuse colour, as a dielectric. */
function standInFor(material: GLTF.IMaterial): GLTF.IMaterialPbrMetallicRoughness {
  const old = extension<SpecularGlossiness>(material, SPECULAR_GLOSSINESS);
  if (!old) return material.pbrMetallicRoughness ?? {};
  const roughnessFactor = 1 - (old.glossinessFactor ?? 1) * (old.specularGlossinessTexture ? 0.5 : 1);
  return {
    baseColorFactor: old.diffuseFactor,
    baseColorTexture: old.diffuseTexture,
    metallicFactor: 0,
    roughnessFactor,
  };
}
