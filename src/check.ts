// Checks of arguments at the public surface. Each returns the value, or throws an error that names it.
import { DrawlessError } from './errors.js';

export function invalid(message: string): DrawlessError {
  return new DrawlessError('invalid-argument', message);
}

export function checkNumber(name: string, value: number, min = -Infinity, max = Infinity): number {
  if (Number.isFinite(value) && value >= min && value <= max) return value;
  const range = max < Infinity ? ` from ${min} to ${max}` : min > -Infinity ? ` of at least ${min}` : '';
  throw invalid(`${name} must be a finite number${range}, not ${value}`);
}

export function checkInteger(name: string, value: number, min: number, max = Infinity): number {
  if (!Number.isInteger(value)) throw invalid(`${name} must be a whole number, not ${value}`);
  return checkNumber(name, value, min, max);
}

/** Checks that all values are finite, and that there are as many as one of `lengths`, if any are given. */
export function checkNumbers<T extends ArrayLike<number>>(name: string, values: T, ...lengths: number[]): T {
  if (typeof values?.length !== 'number') throw invalid(`${name} must be an array of numbers`);
  if (lengths.length > 0 && !lengths.includes(values.length)) {
    throw invalid(`${name} must hold ${lengths.join(' or ')} numbers, not ${values.length}`);
  }
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) throw invalid(`${name}[${i}] must be a finite number, not ${values[i]}`);
  }
  return values;
}

/** `checkNumbers`, and that each is from `min` to `max`. */
export function checkNumbersIn<T extends ArrayLike<number>>(
  name: string,
  values: T,
  min = -Infinity,
  max = Infinity,
  ...lengths: number[]
): T {
  checkNumbers(name, values, ...lengths);
  for (let i = 0; i < values.length; i++) {
    if (values[i] < min || values[i] > max) checkNumber(`${name}[${i}]`, values[i], min, max);
  }
  return values;
}

/** `checkNumbers` for many 4x4 matrices, several times as fast: numbers whose sum is finite are all finite. */
export function checkMatrices<T extends ArrayLike<number>>(name: string, values: T, length?: number): T {
  const lengths = length === undefined ? [] : [length];
  if (!ArrayBuffer.isView(values) || values.length !== (length ?? values.length))
    return checkNumbers(name, values, ...lengths);
  let sum = 0;
  // A matrix's bottom row is not used.
  for (let i = 0, end = values.length; i < end; i += 8) {
    sum += values[i] + values[i + 1] + values[i + 2] + (values[i + 4] + values[i + 5] + values[i + 6]);
  }
  return Number.isFinite(sum) ? values : checkNumbers(name, values);
}

export function checkChoice<T extends string | boolean>(name: string, value: T, choices: readonly T[]): T {
  if (choices.includes(value)) return value;
  throw invalid(`${name} must be one of ${choices.join(', ')}, not ${value}`);
}

/** `base` with the changes that are set: a field that is undefined counts as left out. */
export function merge<T extends object>(base: T, changes: Partial<T>): T {
  const merged = { ...base };
  for (const key of Object.keys(changes) as (keyof T)[]) {
    if (changes[key] !== undefined) merged[key] = changes[key];
  }
  return merged;
}
