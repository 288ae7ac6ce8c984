import { boundsOf } from './bounds.js';

/** The points' indices, in their order along a Z-order curve. They are `stride` numbers apart. */
export function curveOrder(points: Float32Array, stride: number): Uint32Array {
  const { min, max } = boundsOf(points, stride);
  const scale = 1023 / (Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]) || 1);
  const count = points.length / stride;
  // An index under its place on the curve is one 64-bit number, which sorts without a callback.
  const pairs = new Uint32Array(count * 2);
  for (let i = 0; i < count; i++) {
    pairs[i * 2] = i;
    for (let axis = 0; axis < 3; axis++)
      pairs[i * 2 + 1] |= spread((points[i * stride + axis] - min[axis]) * scale) << axis;
  }
  new BigUint64Array(pairs.buffer).sort();
  for (let i = 0; i < count; i++) pairs[i] = pairs[i * 2];
  return pairs.subarray(0, count);
}

/** Puts two zeros between each of ten bits. */
function spread(value: number): number {
  let bits = (value | (value << 16)) & 0x030000ff;
  bits = (bits | (bits << 8)) & 0x0300f00f;
  bits = (bits | (bits << 4)) & 0x030c30c3;
  return (bits | (bits << 2)) & 0x09249249;
}
