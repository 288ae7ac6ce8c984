import type { GLTF } from '@gltf-transform/core';
import { checkChoice, checkNumber, checkNumbers } from '../../check.js';
import { within } from '../../errors.js';
import { LIGHT_TYPES, type LightData, type LightFactors } from '../model-data.js';
import { entry, extension, type Json } from './document.js';

const NAME = 'KHR_lights_punctual';
/** In radians. glTF has no cone of 0, and exporters write them. */
const NARROWEST_CONE = 1e-3;

interface PunctualLight extends Pick<LightFactors, 'color' | 'intensity' | 'range'> {
  name?: unknown;
  extras?: unknown;
  type: (typeof LIGHT_TYPES)[number];
  spot?: Pick<LightFactors, 'innerConeAngle' | 'outerConeAngle'>;
}

/** The node's light, if it has one. */
export function readLight(json: Json, node: GLTF.INode): LightData | undefined {
  const use = extension<{ light?: number }>(node, NAME);
  if (!use) return undefined;
  const light = entry(extension<{ lights?: PunctualLight[] }>(json, NAME)?.lights, use.light, 'light');
  return within(`light ${use.light}`, () => {
    const { name, extras, type, color = [1, 1, 1], intensity = 1, range = 0, spot } = light;
    const clamp = (property: string, value: number, min: number, max = Infinity) =>
      Math.min(Math.max(checkNumber(property, value), min), max);
    const outerConeAngle = clamp('outerConeAngle', spot?.outerConeAngle ?? Math.PI / 4, NARROWEST_CONE, Math.PI / 2);
    return {
      name: typeof name === 'string' ? name : undefined,
      extras,
      type: checkChoice('type', type, LIGHT_TYPES),
      color: Array.from(checkNumbers('color', color, 3), (value) => Math.max(value, 0)),
      intensity: clamp('intensity', intensity, 0),
      range: clamp('range', range, 0) || Infinity,
      innerConeAngle: clamp('innerConeAngle', spot?.innerConeAngle ?? 0, 0, outerConeAngle),
      outerConeAngle,
    };
  });
}
