const OCTAHEDRAL_BITS = 12;
/** The stored value of 0, and of 1 above it. Being whole, it keeps the axes exact. */
const OCTAHEDRAL_ONE = 2 ** (OCTAHEDRAL_BITS - 1) - 1;

/** A direction of any length as 24 bits on the unfolded octahedron (Meyer et al., 2010): to within 0.06 degrees. */
export function packOctahedral(values: ArrayLike<number>, at: number): number {
  const sum = Math.abs(values[at]) + Math.abs(values[at + 1]) + Math.abs(values[at + 2]) || 1;
  const x = values[at] / sum;
  const y = values[at + 1] / sum;
  const folded = values[at + 2] < 0;
  const u = folded ? (1 - Math.abs(y)) * (x < 0 ? -1 : 1) : x;
  const v = folded ? (1 - Math.abs(x)) * (y < 0 ? -1 : 1) : y;
  return Math.round((u + 1) * OCTAHEDRAL_ONE) | (Math.round((v + 1) * OCTAHEDRAL_ONE) << OCTAHEDRAL_BITS);
}

export function unpackOctahedral(packed: number, out: Float32Array, at: number): void {
  const u = (packed & ((1 << OCTAHEDRAL_BITS) - 1)) / OCTAHEDRAL_ONE - 1;
  const v = (packed >> OCTAHEDRAL_BITS) / OCTAHEDRAL_ONE - 1;
  const z = 1 - Math.abs(u) - Math.abs(v);
  const x = z < 0 ? u - z * (u < 0 ? 1 : -1) : u;
  const y = z < 0 ? v - z * (v < 0 ? 1 : -1) : v;
  const scale = 1 / Math.sqrt(x * x + y * y + z * z);
  out[at] = x * scale;
  out[at + 1] = y * scale;
  out[at + 2] = z * scale;
}

/** What WGSL's `unpack2x16unorm` undoes. */
export function packUnorm16(low: number, high: number): number {
  return unorm16(low) | (unorm16(high) << 16);
}

function unorm16(value: number): number {
  return Math.round(Math.min(Math.max(value, 0), 1) * 65535);
}

const float = new Float32Array(1);
const floatBits = new Uint32Array(float.buffer);

/** The high half of the least float at or above `value` whose low half is zero. */
export function highHalfAbove(value: number): number {
  float[0] = Math.min(value, 1e38);
  return (floatBits[0] + 0xffff) >>> 16;
}

/** The number that `highHalfAbove` stands for. */
export function roundUpToHalf(value: number): number {
  return fromHighHalf(highHalfAbove(value));
}

export function fromHighHalf(bits: number): number {
  floatBits[0] = bits << 16;
  return float[0];
}
