/** A direction as two snorm16 on the unfolded octahedron (Meyer et al., 2010). It need not be of unit length. */
export function packOctahedral(values: ArrayLike<number>, at: number): number {
  const sum = Math.abs(values[at]) + Math.abs(values[at + 1]) + Math.abs(values[at + 2]) || 1;
  const x = values[at] / sum;
  const y = values[at + 1] / sum;
  const folded = values[at + 2] < 0;
  const u = folded ? (1 - Math.abs(y)) * (x < 0 ? -1 : 1) : x;
  const v = folded ? (1 - Math.abs(x)) * (y < 0 ? -1 : 1) : y;
  return (Math.round(u * 32767) & 0xffff) | (Math.round(v * 32767) << 16);
}

/** What WGSL's `unpack2x16unorm` undoes. */
export function packUnorm16(low: number, high: number): number {
  return unorm16(low) | (unorm16(high) << 16);
}

function unorm16(value: number): number {
  return Math.round(Math.min(Math.max(value, 0), 1) * 65535);
}
