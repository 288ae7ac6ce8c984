// From a material's numbers to what the GPU needs of them.
import { checkChoice, checkNumber, checkNumbersIn, merge } from '../check.js';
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

export const DEFAULT_FACTORS: Factors = { ...CORE_DEFAULTS, ...PHYSICAL_DEFAULTS };

const NUMERIC = Object.keys(FACTOR_RANGES) as NumericFactor[];
const PHYSICAL = Object.keys(PHYSICAL_DEFAULTS) as (keyof PhysicalFactors)[];
/** Stands for black in an attenuation colour, whose logarithm would be infinite. */
const DARKEST = 1e-30;

/** `factors` with the changes that are given, checked and copied. */
export function changeFactors(factors: Factors, changes: MaterialFactors): Factors {
  const { alphaMode, doubleSided, unlit } = changes;
  const checked: Record<string, unknown> = { alphaMode, doubleSided, unlit };
  for (const name of NUMERIC) {
    const value = changes[name];
    const { min, max, lengths, or } = FACTOR_RANGES[name];
    if (value === undefined || value === or) checked[name] = value;
    else if (!lengths) checked[name] = checkNumber(name, value as number, min, max);
    else checked[name] = Array.from(checkNumbersIn(name, value as ArrayLike<number>, min, max, ...lengths));
  }
  const changed = merge(factors, checked);
  checkChoice('alphaMode', changed.alphaMode, ALPHA_MODES);
  if (changed.baseColor.length === 3) changed.baseColor = [...Array.from(changed.baseColor), 1];
  return changed;
}

/** Whether any of the named factors is off its default. */
export function usesAny(factors: Factors, names: readonly (keyof PhysicalFactors)[] = PHYSICAL): boolean {
  return names.some((name) => {
    const [value, usual] = [factors[name], PHYSICAL_DEFAULTS[name]];
    return Array.isArray(usual) ? usual.some((part, i) => part !== (value as number[])[i]) : value !== usual;
  });
}

/** The fields of a `Physical` record. */
export function physicalFields(factors: Factors) {
  const { attenuationColor, attenuationDistance, specularGlossiness } = factors;
  return {
    ...factors,
    absorption: Array.from(attenuationColor, (share) => Math.log(1 / Math.max(share, DARKEST)) / attenuationDistance),
    specularGlossiness: specularGlossiness ?? [0, 0, 0, -1],
  };
}
