export type Vec3 = [x: number, y: number, z: number];

/** An axis-aligned box. It is empty while `min` is above `max`. */
export interface Bounds {
  min: Vec3;
  max: Vec3;
}

/** A box as culling wants it: its middle, and half its size. */
export interface Box {
  center: Vec3;
  extent: Vec3;
}

export function emptyBounds(): Bounds {
  return { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
}

export function includePoint({ min, max }: Bounds, points: ArrayLike<number>, at: number): void {
  for (let axis = 0; axis < 3; axis++) {
    min[axis] = Math.min(min[axis], points[at + axis]);
    max[axis] = Math.max(max[axis], points[at + axis]);
  }
}

const LINEAR_PART = [0, 1, 2, 4, 5, 6, 8, 9, 10];

/** Grows `bounds` to hold `box` after a column-major affine transform. */
export function includeBox({ min, max }: Bounds, { center, extent }: Box, matrix: ArrayLike<number>): void {
  // A scale of zero is how files hide things.
  if (LINEAR_PART.every((i) => matrix[i] === 0)) return;
  for (let row = 0; row < 3; row++) {
    let middle = matrix[12 + row];
    let reach = 0;
    for (let axis = 0; axis < 3; axis++) {
      middle += matrix[axis * 4 + row] * center[axis];
      reach += Math.abs(matrix[axis * 4 + row]) * extent[axis];
    }
    min[row] = Math.min(min[row], middle - reach);
    max[row] = Math.max(max[row], middle + reach);
  }
}

/** The centre is rounded to single precision first, so that the box still holds everything on the GPU. */
export function boxAround({ min, max }: Bounds): Box {
  const center = min.map((low, axis) => Math.fround((low + max[axis]) / 2)) as Vec3;
  const extent = center.map((middle, axis) => Math.max(middle - min[axis], max[axis] - middle)) as Vec3;
  return { center, extent };
}

/** The distance from `center` to the farthest of the listed positions, or of the first `listed` if that is a count. */
export function radiusOf(center: Vec3, positions: Float32Array, stride: number, listed: Uint32Array | number): number {
  const { 0: x, 1: y, 2: z } = center;
  let most = 0;
  const count = typeof listed === 'number' ? listed : listed.length;
  for (let i = 0; i < count; i++) {
    const at = (typeof listed === 'number' ? i : listed[i]) * stride;
    const dx = positions[at] - x;
    const dy = positions[at + 1] - y;
    const dz = positions[at + 2] - z;
    const squared = dx * dx + dy * dy + dz * dz;
    if (squared > most) most = squared;
  }
  return Math.sqrt(most);
}

/** The box around the listed positions, or around all. They are `stride` numbers apart. */
export function boundsOf(positions: Float32Array, stride: number, listed?: Uint32Array): Bounds {
  const bounds = emptyBounds();
  const count = listed ? listed.length : positions.length / stride;
  for (let axis = 0; axis < 3; axis++) {
    let min = Infinity;
    let max = -Infinity;
    for (let i = 0; i < count; i++) {
      const value = positions[(listed ? listed[i] : i) * stride + axis];
      if (value < min) min = value;
      if (value > max) max = value;
    }
    bounds.min[axis] = min;
    bounds.max[axis] = max;
  }
  return bounds;
}
