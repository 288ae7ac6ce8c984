import type { GLTF } from '@gltf-transform/core';
import { DrawlessError } from '../../errors.js';

export type Json = GLTF.IGLTF;

export function broken(message: string): DrawlessError {
  return new DrawlessError('invalid-file', message);
}

/** The entry that an index in the file refers to. */
export function entry<T>(list: T[] | undefined, index: number | undefined, kind: string): T {
  const found = Array.isArray(list) && Number.isInteger(index) ? list[index as number] : undefined;
  if (typeof found !== 'object' || found === null) throw broken(`${kind} ${index} does not exist`);
  return found;
}

/** An array that the file may leave out. */
export function list<T>(value: T[] | undefined, name: string): T[] {
  if (Array.isArray(value ?? [])) return value ?? [];
  throw broken(`${name} is not an array`);
}

export function extension<T>(owner: { extensions?: Record<string, unknown> }, name: string): T | undefined {
  return owner.extensions?.[name] as T | undefined;
}

const SUPPORTED = [
  'EXT_mesh_gpu_instancing',
  'EXT_meshopt_compression',
  'EXT_texture_webp',
  'KHR_draco_mesh_compression',
  'KHR_lights_punctual',
  'KHR_materials_anisotropy',
  'KHR_materials_clearcoat',
  'KHR_materials_dispersion',
  'KHR_materials_emissive_strength',
  'KHR_materials_ior',
  'KHR_materials_iridescence',
  'KHR_materials_pbrSpecularGlossiness',
  'KHR_materials_sheen',
  'KHR_materials_specular',
  'KHR_materials_transmission',
  'KHR_materials_unlit',
  'KHR_materials_variants',
  'KHR_materials_volume',
  'KHR_mesh_quantization',
  'KHR_meshopt_compression',
  'KHR_node_visibility',
  'KHR_texture_basisu',
  'KHR_texture_transform',
];

/** Refuses a file that needs more than this reader knows. */
export function checkCompatibility({ asset, ...json }: Json): void {
  const extensionsRequired = list(json.extensionsRequired, 'extensionsRequired');
  if (typeof asset?.version !== 'string') throw broken('it is not glTF: its JSON has no asset.version');
  if (!/^2\.\d+$/.test(asset.version) || (asset.minVersion ?? '2.0') !== '2.0') {
    throw new DrawlessError(
      'unsupported-file',
      `it needs glTF ${asset.minVersion ?? asset.version}, and Drawless reads 2.0`,
    );
  }
  const unknown = extensionsRequired.filter((name) => !SUPPORTED.includes(name));
  if (unknown.length > 0) {
    throw new DrawlessError(
      'unsupported-file',
      `it requires ${unknown.join(' and ')}, which Drawless does not support`,
    );
  }
}
