import type { GLTF } from '@gltf-transform/core';
import { checkInteger } from '../../check.js';
import { broken, extension, type Json, list } from './document.js';

const NAME = 'KHR_materials_variants';

/** A variant without a name is called by its index. */
export function readVariantNames(json: Json): string[] {
  const variants = list(extension<{ variants?: { name?: unknown }[] }>(json, NAME)?.variants, 'variants');
  return variants.map((variant, index) => (typeof variant?.name === 'string' ? variant.name : String(index)));
}

/** The file's index of the primitive's material, in each variant that gives it one. */
export function readMappings(primitive: GLTF.IMeshPrimitive, variantCount: number): Map<number, number> {
  const { mappings } = extension<{ mappings?: { material: number; variants?: number[] }[] }>(primitive, NAME) ?? {};
  const materials = new Map<number, number>();
  for (const mapping of list(mappings, 'mappings')) {
    for (const variant of list(mapping?.variants, "a mapping's variants")) {
      if (checkInteger('a variant', variant, 0) >= variantCount) throw broken(`variant ${variant} does not exist`);
      materials.set(variant, checkInteger("a mapping's material", mapping.material, 0));
    }
  }
  return materials;
}
