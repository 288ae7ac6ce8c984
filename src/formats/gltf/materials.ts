import type { GLTF } from '@gltf-transform/core';
import { checkChoice, checkNumber, checkNumbers } from '../../check.js';
import {
  type MaterialData,
  type ModelData,
  SLOT_CONTENTS,
  type TextureOptions,
  type TextureSlot,
} from '../model-data.js';
import { entry, extension, type Json } from './document.js';
import {
  extendedFactorsOf,
  extendedTexturesOf,
  SPECULAR_GLOSSINESS,
  type TextureInfos,
} from './material-extensions.js';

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
}

const WRAPS: Record<number, TextureOptions['wrapU']> = { 33071: 'clamp', 33648: 'mirror' };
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
  private readonly placeByImage = new Map<number, number>();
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
    const sampling: TextureOptions = {
      wrapU: WRAPS[sampler.wrapS ?? 0],
      wrapV: WRAPS[sampler.wrapT ?? 0],
      magFilter: sampler.magFilter === NEAREST ? 'nearest' : undefined,
      ...MIN_FILTERS[sampler.minFilter ?? 0],
    };
    const keyOf = (colorSpace: string) => JSON.stringify([source, colorSpace, sampling]);
    const content = SLOT_CONTENTS[slot];
    const isLinear = !content || (content === 'alpha' && this.indexByKey.has(keyOf('linear')));
    const options = { ...sampling, colorSpace: isLinear ? 'linear' : 'srgb' } as const;
    const key = keyOf(options.colorSpace);
    if (!this.indexByKey.has(key)) {
      const image = this.placeByImage.get(source) ?? this.images.push(source) - 1;
      this.placeByImage.set(source, image);
      this.indexByKey.set(key, this.textures.push({ image, options }) - 1);
    }
    return this.indexByKey.get(key);
  }
}

/** The sets of the file's texture coordinates that a material reads. */
export function uvSetsReadBy(material: GLTF.IMaterial): number[] {
  return textureUsesOf(material).map(({ set }) => set);
}

/** Which two of the file's sets a mesh keeps, given those that its materials read. */
export function chooseUvSets(read: number[]): number[] {
  return read.every((set) => set < 2) ? [0, 1] : [...new Set(read)].slice(0, 2);
}

/** The material, for meshes that keep `uvSets`. */
export function readMaterial(material: GLTF.IMaterial, label: string, list: TextureList, uvSets: number[]) {
  const pbr = coreOf(material);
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
    ...extendedFactorsOf(material),
  };
  const warnings: string[] = [];
  for (const { slot, index, set, transform } of textureUsesOf(material)) {
    const uvSet = uvSets.indexOf(set);
    const texture = uvSet >= 0 ? list.use(index, slot) : undefined;
    if (texture === undefined)
      warnings.push(
        `${label} loses its ${slot}: it ${uvSet >= 0 ? 'has no image in a known format' : 'reads a third set of coordinates'}`,
      );
    if (texture !== undefined) data[slot] = { texture, uvSet: uvSet as 0 | 1, ...transform };
  }
  return { data, warnings };
}

function textureUsesOf(material: GLTF.IMaterial) {
  const pbr = coreOf(material);
  const infos: TextureInfos = {
    baseColorTexture: pbr.baseColorTexture,
    normalTexture: material.normalTexture,
    metallicRoughnessTexture: pbr.metallicRoughnessTexture,
    emissiveTexture: material.emissiveTexture,
    occlusionTexture: material.occlusionTexture,
    ...extendedTexturesOf(material),
  };
  return (Object.entries(infos) as [TextureSlot, GLTF.ITextureInfo | undefined][]).flatMap(([slot, info]) => {
    if (!info) return [];
    const { texCoord, offset, rotation, scale } = extension<TextureTransform>(info, 'KHR_texture_transform') ?? {};
    return { slot, index: info.index, set: texCoord ?? info.texCoord ?? 0, transform: { offset, rotation, scale } };
  });
}

/** In a material with specular-glossiness, the core part is only for readers that lack it. */
function coreOf(material: GLTF.IMaterial): GLTF.IMaterialPbrMetallicRoughness {
  const given = extension<SpecularGlossiness>(material, SPECULAR_GLOSSINESS);
  if (!given) return material.pbrMetallicRoughness ?? {};
  return {
    baseColorFactor: given.diffuseFactor,
    baseColorTexture: given.diffuseTexture,
    metallicFactor: 0,
    roughnessFactor: 1 - (given.glossinessFactor ?? 1),
  };
}
