import type { Bounds, Vec3 } from 'drawless';

export const AXES = ['X', 'Y', 'Z'];

export function vector(component: (axis: number) => number): Vec3 {
  return [component(0), component(1), component(2)];
}

export function dot(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function subtract(a: Vec3, b: Vec3): Vec3 {
  return vector((axis) => a[axis] - b[axis]);
}

export function addScaled(a: Vec3, b: Vec3, scale: number): Vec3 {
  return vector((axis) => a[axis] + b[axis] * scale);
}

export function mix(a: Vec3, b: Vec3, share: number): Vec3 {
  return addScaled(a, subtract(b, a), share);
}

export function distance(a: Vec3, b: Vec3): number {
  return Math.hypot(...subtract(a, b));
}

export function isEmpty({ min, max }: Bounds): boolean {
  return !(min[0] <= max[0]);
}

/** Bit `axis` of a corner's index says which end of that axis it is at. */
export function cornersOf({ min, max }: Bounds): Vec3[] {
  return Array.from({ length: 8 }, (_, corner) => vector((axis) => ((corner >> axis) & 1 ? max : min)[axis]));
}

export function edgesOf(bounds: Bounds): [Vec3, Vec3][] {
  const corners = cornersOf(bounds);
  return corners.flatMap((from, corner) =>
    [1, 2, 4].filter((bit) => !(corner & bit)).map((bit): [Vec3, Vec3] => [from, corners[corner | bit]]),
  );
}
