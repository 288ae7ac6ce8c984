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

/** Grows `bounds` to hold `box` after a column-major affine transform. */
export function includeBox({ min, max }: Bounds, { center, extent }: Box, matrix: ArrayLike<number>): void {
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
