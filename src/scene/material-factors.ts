// From a material's numbers to what the GPU needs of them.
import { checkChoice, checkNumber, checkNumbersIn } from '../check.js';
import {
  ALPHA_MODES,
  CORE_DEFAULTS,
  FACTOR_RANGES,
  type MaterialFactors,
  type NumericFactor,
  PHYSICAL_DEFAULTS,
  type PhysicalFactors,
} from '../formats/material-factors.js';

export type Factors = Required<MaterialFactors>;

const DEFAULTS: Factors = { ...CORE_DEFAULTS, ...PHYSICAL_DEFAULTS };
/** Factors own only what was set, and inherit the rest, since copying all of them would take most of a material's time. */
export const DEFAULT_FACTORS: Factors = Object.create(DEFAULTS);

const PHYSICAL = Object.keys(PHYSICAL_DEFAULTS) as (keyof PhysicalFactors)[];
/** Stands for black in an attenuation colour, whose logarithm would be infinite. */
const DARKEST = 1e-30;

/** `factors` with the changes that are given, checked and copied. */
export function changeFactors(factors: Factors, changes: MaterialFactors): Factors {
  const changed = Object.assign(Object.create(DEFAULTS), factors);
  for (const key in changes) {
    const name = key as NumericFactor;
    const value = changes[name];
    if (value === undefined || !Object.hasOwn(DEFAULTS, name)) continue;
    const range = FACTOR_RANGES[name];
    if (!range || value === range.or) changed[name] = value;
    else if (!range.lengths) changed[name] = checkNumber(name, value as number, range.min, range.max);
    else
      changed[name] = Array.from(
        checkNumbersIn(name, value as ArrayLike<number>, range.min, range.max, ...range.lengths),
      );
  }
  checkChoice('alphaMode', changed.alphaMode, ALPHA_MODES);
  if (changed.baseColor.length === 3) changed.baseColor = [...Array.from(changed.baseColor), 1];
  return changed;
}

/** Whether any of the named factors is off its default. */
export function usesAny(factors: Factors, names: readonly (keyof PhysicalFactors)[] = PHYSICAL): boolean {
  return names.some((name) => {
    if (!Object.hasOwn(factors, name)) return false;
    const [value, usual] = [factors[name], PHYSICAL_DEFAULTS[name]];
    return Array.isArray(usual) ? usual.some((part, i) => part !== (value as number[])[i]) : value !== usual;
  });
}

/** The fields of a `Physical` record. */
export function physicalFields(factors: Factors) {
  const { attenuationColor, attenuationDistance, specularGlossiness } = factors;
  return {
    ...DEFAULTS,
    ...factors,
    absorption: Array.from(attenuationColor, (share) => Math.log(1 / Math.max(share, DARKEST)) / attenuationDistance),
    specularGlossiness: specularGlossiness ?? [0, 0, 0, -1],
  };
}
