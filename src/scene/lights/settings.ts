import { checkChoice, checkNumber, checkNumbers, checkNumbersIn, invalid, merge } from '../../check.js';
import type { LightFactors } from '../../formats/model-data.js';
import { LIGHT_TYPES } from './layout.js';

export interface LightChanges extends LightFactors {
  /** Where it shines, within its node. Default down -Z. */
  direction?: ArrayLike<number>;
  /** Whether a point or spot light casts shadows. Default false. */
  shadow?: boolean;
}

export type LightSettings = Required<LightChanges>;

export const DEFAULT_LIGHT: LightSettings = {
  type: 'point',
  color: [1, 1, 1],
  intensity: 1,
  range: Infinity,
  innerConeAngle: 0,
  outerConeAngle: Math.PI / 4,
  direction: [0, 0, -1],
  shadow: false,
};

/** A wider cone would stretch one shadow map too thin, so it takes a cube's six. */
const WIDEST_FLAT_CONE = Math.PI / 3;

/** `settings` with the changes that are given, checked and copied. */
export function changeLight(settings: LightSettings, changes: LightChanges): LightSettings {
  const { type, color, intensity, range, innerConeAngle, outerConeAngle, direction, shadow } = changes;
  const light = merge(settings, { type, color, intensity, range, innerConeAngle, outerConeAngle, direction, shadow });
  checkChoice('type', light.type, LIGHT_TYPES);
  checkNumber('intensity', light.intensity, 0);
  if (light.range !== Infinity && !(checkNumber('range', light.range) > 0))
    throw invalid(`range must be above 0, or Infinity, not ${light.range}`);
  if (checkNumber('outerConeAngle', light.outerConeAngle, 0, Math.PI / 2) === 0)
    throw invalid('outerConeAngle must be above 0');
  if (checkNumber('innerConeAngle', light.innerConeAngle, 0) > light.outerConeAngle)
    throw invalid(`innerConeAngle (${light.innerConeAngle}) cannot be above outerConeAngle (${light.outerConeAngle})`);
  if (checkChoice('shadow', light.shadow, [true, false]) && light.type === 'directional')
    throw invalid("A directional light cannot have a shadow. The scene's sun can: see scene.setLighting");
  light.color = Object.freeze(Array.from(checkNumbersIn('color', light.color, 0, Infinity, 3)));
  light.direction = Object.freeze(Array.from(checkDirections('direction', light.direction, 3)));
  return Object.freeze(light);
}

/** `checkNumbers`, and that no three of them are all 0. */
export function checkDirections(name: string, values: ArrayLike<number>, ...lengths: number[]): ArrayLike<number> {
  checkNumbers(name, values, ...lengths);
  for (let at = 0; at < values.length; at += 3) {
    if (values[at] ** 2 + values[at + 1] ** 2 + values[at + 2] ** 2 === 0)
      throw invalid(`${name} cannot be all zeros${values.length > 3 ? `, as it is from index ${at}` : ''}`);
  }
  return values;
}

export function faceCountOf({ shadow, type, outerConeAngle }: LightSettings): number {
  if (!shadow) return 0;
  return type === 'spot' && outerConeAngle <= WIDEST_FLAT_CONE ? 1 : 6;
}
