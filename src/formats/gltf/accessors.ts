import type { GLTF } from '@gltf-transform/core';
import { checkInteger } from '../../check.js';
import { within } from '../../errors.js';
import type { Allowance } from '../allowance.js';
import { checkDecodedSize } from './buffers.js';
import { arrayFor, type Components, toFloats } from './components.js';
import { broken, entry, type Json } from './document.js';

const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 } as const;
export type AccessorType = keyof typeof WIDTHS;

export type Indices = Uint8Array | Uint16Array | Uint32Array;

/** Reads accessors as tight arrays, which are views of the file where they can be. Callers must not change them. */
export class Accessors {
  private readonly floatCache = new Map<number, Float32Array>();

  constructor(
    private readonly json: Json,
    readonly bytesOf: (bufferView: number) => Uint8Array,
    readonly allowance: Allowance,
  ) {}

  floats(index: number, ...types: AccessorType[]): Float32Array {
    const accessor = this.describe(index, types);
    const floats = this.floatCache.get(index) ?? toFloats(this.read(index, accessor), accessor);
    this.floatCache.set(index, floats);
    return floats;
  }

  indices(index: number): Indices {
    const accessor = this.describe(index, ['SCALAR']);
    if (![5121, 5123, 5125].includes(accessor.componentType)) {
      throw broken(`accessor ${index} holds indices, and is not of unsigned integers`);
    }
    return this.read(index, accessor) as Indices;
  }

  describe(index: number, types: readonly AccessorType[]): GLTF.IAccessor {
    const accessor = entry(this.json.accessors, index, 'accessor');
    if (types.includes(accessor.type as AccessorType)) return accessor;
    throw broken(`accessor ${index} is ${accessor.type}, where ${types.join(' or ')} is needed`);
  }

  private read(index: number, accessor: GLTF.IAccessor): Components {
    return within(`accessor ${index}`, () => {
      const { componentType, sparse } = accessor;
      const width = WIDTHS[accessor.type as AccessorType];
      const dense = this.gather(accessor, componentType, width, accessor.count);
      if (!sparse) return dense;
      const values = dense.slice();
      const places = this.gather(sparse.indices, sparse.indices.componentType, 1, sparse.count);
      const replacements = this.gather(sparse.values, componentType, width, sparse.count);
      places.forEach((place: number, i: number) => {
        checkInteger('a sparse index', place, 0, accessor.count - 1);
        values.set(replacements.subarray(i * width, (i + 1) * width), place * width);
      });
      return values;
    });
  }

  /** With no buffer view, the values are zeros. */
  private gather(source: { bufferView?: number; byteOffset?: number }, type: number, width: number, count: number) {
    const Type = arrayFor(type);
    const { bufferView, byteOffset = 0 } = source;
    const size = Type.BYTES_PER_ELEMENT * width;
    const spend = () => this.allowance.spend(checkDecodedSize(count * width * 4));
    if (bufferView === undefined || count === 0) {
      spend();
      return new Type(new ArrayBuffer(count * size));
    }

    const bytes = this.bytesOf(bufferView);
    const stride = checkInteger('byteStride', entry(this.json.bufferViews, bufferView, '').byteStride || size, size);
    const end = checkInteger('byteOffset', byteOffset, 0) + stride * (count - 1) + size;
    if (end > bytes.length)
      throw broken(`it ends at byte ${end}, and buffer view ${bufferView} has only ${bytes.length}`);
    spend();
    const start = bytes.byteOffset + byteOffset;
    if (stride === size && start % Type.BYTES_PER_ELEMENT === 0) return new Type(bytes.buffer, start, count * width);
    // Copying bytes, and not components, also takes data that an exporter left unaligned.
    const tight = new Uint8Array(count * size);
    if (stride === size) tight.set(bytes.subarray(byteOffset, end));
    for (let from = byteOffset, to = 0; stride !== size && from < end; from += stride) {
      for (let i = 0; i < size; i++) tight[to++] = bytes[from + i];
    }
    return new Type(tight.buffer);
  }
}
