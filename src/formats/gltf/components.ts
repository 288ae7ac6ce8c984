import type { ComponentFormat } from '../model-data.js';
import { broken } from './document.js';

/** For each glTF component type: its array, and the value that stands for 1 when it is normalised. */
const COMPONENT_TYPES = {
  5120: [Int8Array, 127],
  5121: [Uint8Array, 255],
  5122: [Int16Array, 32767],
  5123: [Uint16Array, 65535],
  5125: [Uint32Array, 4294967295],
  5126: [Float32Array, 1],
} as const;

export type Components = Int8Array | Uint8Array | Int16Array | Uint16Array | Uint32Array | Float32Array;

interface ComponentArray {
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): Components;
  readonly BYTES_PER_ELEMENT: number;
}

function lookUp(componentType: number) {
  const found = COMPONENT_TYPES[componentType as keyof typeof COMPONENT_TYPES];
  if (!found) throw broken(`${componentType} is not a componentType`);
  return found;
}

export function arrayFor(componentType: number): ComponentArray {
  return lookUp(componentType)[0];
}

/** The numbers that components stand for. Floats are returned as they are, with no copy. */
export function toFloats(values: Components, { componentType, normalized }: ComponentFormat): Float32Array {
  if (values instanceof Float32Array) return values;
  const floats = new Float32Array(values);
  const [, one] = lookUp(componentType);
  for (let i = 0; normalized && i < floats.length; i++) floats[i] = Math.max(floats[i] / one, -1);
  return floats;
}
