// Checks the types in a file's JSON, so that its readers can trust them.
import { DrawlessError } from '../errors.js';

/** Far more than any tool writes, and far less than the stack of a message or of `JSON.stringify` can hold. */
const MAX_NESTING = 256;

/** Gives nothing if the value fits, and else the path to what does not, and why. */
export type Schema = (value: unknown) => string | undefined;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function kind(wanted: string, fits: (value: unknown) => boolean): Schema {
  return (value) => (fits(value) ? undefined : value === undefined ? ' is missing' : ` must be ${wanted}`);
}

export const NUMBER = kind('a finite number', Number.isFinite);
export const INDEX = kind('a whole number from 0', (value) => Number.isSafeInteger(value) && (value as number) >= 0);
export const TEXT = kind('a string', (value) => typeof value === 'string');

/** A user's own data. Past the limit it throws. */
export const EXTRAS: Schema = (value) => {
  if (!isDeeper(value, MAX_NESTING)) return undefined;
  throw new DrawlessError('limit', `its extras are nested more than ${MAX_NESTING} deep`);
};

function isDeeper(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((child) => isDeeper(child, depth - 1));
}

export function arrayOf(item: Schema, length?: number): Schema {
  return (value) => {
    if (!Array.isArray(value)) return ' must be an array';
    if (value.length !== (length ?? value.length)) return ` must hold ${length} values`;
    for (let i = 0; i < value.length; i++) {
      const fault = item(value[i]);
      if (fault) return `[${i}]${fault}`;
    }
  };
}

/** Other properties are let through. An optional one that is null is taken as left out. */
export function objectOf(required: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema {
  const [needed, others] = [Object.entries(required), new Map(Object.entries(optional))];
  return (value) => {
    if (!isObject(value)) return value === undefined ? ' is missing' : ' must be an object';
    for (const [key, schema] of needed) {
      const fault = schema(value[key]);
      if (fault) return `.${key}${fault}`;
    }
    for (const key in value) {
      const schema = others.get(key);
      if (schema && value[key] === null) value[key] = undefined;
      const fault = value[key] === undefined ? undefined : schema?.(value[key]);
      if (fault) return `.${key}${fault}`;
    }
  };
}

/** Such as "nodes[3].children must be an array". */
export function faultIn(value: unknown, schema: Schema): string | undefined {
  return schema(value)?.replace(/^\./, '').replace(/^ /, 'its JSON ');
}
