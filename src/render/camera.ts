import { mat4d, vec3d } from 'wgpu-matrix';
import { checkNumber, checkNumbers, invalid, merge } from '../check.js';
import type { Bounds, Vec3 } from '../geometry/bounds.js';

import type { Size } from './target/target.js';

/** There is no far plane: a perspective view reaches infinity, and an orthographic one fits what it sees. */
export interface Camera {
  eye: Vec3;
  target: Vec3;
  up: Vec3;
  /** The vertical field of view, in degrees. */
  fov: number;
  /** Makes the view orthographic, this many units tall. Null is perspective. */
  orthoHeight: number | null;
  /** A perspective view's near plane. Null is a ten-thousandth of the way to the target. */
  near: number | null;
}

export type CameraChanges = Partial<Omit<Camera, VectorName> & Record<VectorName, ArrayLike<number>>>;
type VectorName = 'eye' | 'target' | 'up';

export const DEFAULT_CAMERA: Camera = {
  eye: [2.5, 2, 5],
  target: [0, 0, 0],
  up: [0, 1, 0],
  fov: 45,
  orthoHeight: null,
  near: null,
};

/** Reversed float depth is as precise with a close near plane as with a distant one. */
const NEAR_FRACTION = 1e-4;
/** How much room framing leaves around what it frames. */
const FRAME_MARGIN = 1.06;

export function changeCamera(camera: Camera, changes: CameraChanges): Camera {
  const changed = merge(camera, changes as Partial<Camera>);
  for (const name of ['eye', 'target', 'up'] as const) changed[name] = [...checkNumbers(name, changed[name], 3)];
  checkNumber('fov', changed.fov, 0.001, 179);
  for (const name of ['orthoHeight', 'near'] as const) {
    const value = changed[name];
    if (value !== null && !(checkNumber(name, value) > 0)) throw invalid(`${name} must be above 0, not ${value}`);
  }
  if (vec3d.distance(changed.eye, changed.target) === 0) throw invalid('eye and target must be different points');
  if (vec3d.length(changed.up) === 0) throw invalid('up cannot be all zeros');
  return changed;
}

/** Unit vectors to the right, up and forward. */
export function cameraAxes({ eye, target, up: given }: Camera): [Float64Array, Float64Array, Float64Array] {
  const forward = unit(vec3d.subtract(target, eye));
  let right = vec3d.cross(forward, unit(given));
  // Looking straight down, as at a plan, -Z is up the picture.
  if (vec3d.length(right) < 1e-9) right = vec3d.cross(forward, Math.abs(forward[2]) < 0.9 ? [0, 0, -1] : [0, 1, 0]);
  right = unit(right);
  return [right, vec3d.cross(right, forward), forward];
}

function unit(vector: Vec3 | Float64Array): Float64Array {
  return vec3d.divScalar(vector, vec3d.length(vector));
}

/** A camera, worked out for a view of some size. */
export interface Projection {
  eye: Vec3;
  forward: Float64Array;
  perspective: boolean;
  /** For points relative to the eye. `fitDepth` in projection.wgsl says what z is. */
  clipFromRelative: Float64Array;
  /** In the world; with perspective, at a distance of 1. */
  pixelSize: number;
}

/** `shift` moves the picture, in pixels. */
export function project(camera: Camera, { width, height }: Size, shift: readonly number[]): Projection {
  const [right, up, forward] = cameraAxes(camera);
  const { eye, orthoHeight } = camera;
  const pixelSize = (orthoHeight ?? 2 * Math.tan((camera.fov * Math.PI) / 360)) / height;
  const matrix = mat4d.create();
  for (let column = 0; column < 4; column++) {
    const [x, y, ahead] = column < 3 ? [right[column], up[column], forward[column]] : [0, 0, 0];
    const w = orthoHeight ? Number(column === 3) : ahead;
    matrix[column * 4] = ((x / pixelSize + shift[0] * w) * 2) / width;
    matrix[column * 4 + 1] = ((y / pixelSize + shift[1] * w) * 2) / height;
    matrix[column * 4 + 2] = orthoHeight ? -ahead : 0;
    matrix[column * 4 + 3] = w;
  }
  if (!orthoHeight) matrix[14] = camera.near ?? vec3d.distance(eye, camera.target) * NEAR_FRACTION;
  return { eye, forward, perspective: !orthoHeight, clipFromRelative: matrix, pixelSize };
}

/** A lattice within the pixel, in which each sample has its own row and column. One sample is at the centre. */
export function sampleShift(index: number, count: number): [number, number] {
  const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));
  // A step near the golden section spreads the points most evenly.
  let step = Math.round(count * 0.382);
  while (greatestDivisor(step, count) !== 1) step++;
  return [(index + 0.5) / count - 0.5, (((index * step + (step >> 1)) % count) + 0.5) / count - 0.5];
}

/** The least and greatest distance ahead that a box can be at. */
export function depthRangeOf({ eye, forward }: Projection, { min, max }: Bounds): number[] {
  const ahead = vec3d.dot(vec3d.subtract(vec3d.midpoint(min, max), eye), forward);
  return [-1, 1].map((side) => Math.max(ahead + (side * vec3d.distance(min, max)) / 2, 1e-20));
}

/** A camera that looks the same way, and just shows all of `bounds`. Empty bounds change nothing. */
export function frameBounds(camera: Camera, { min, max }: Bounds, aspect: number): Camera {
  if (!(min[0] <= max[0])) return camera;
  const [right, up, forward] = cameraAxes(camera);
  const target = vec3d.midpoint(min, max);
  const radius = vec3d.distance(min, max) / 2;
  const slope = Math.tan((camera.fov * Math.PI) / 360);
  let halfHeight = 0;
  // Never inside the bounds, and at some distance from a single point.
  let distance = radius * 0.01 || 1;
  for (let corner = 0; corner < 8; corner++) {
    const offset = vec3d.subtract(
      [0, 1, 2].map((axis) => ((corner >> axis) & 1 ? max : min)[axis]),
      target,
    );
    const reach = Math.max(Math.abs(vec3d.dot(offset, up)), Math.abs(vec3d.dot(offset, right)) / aspect) * FRAME_MARGIN;
    halfHeight = Math.max(halfHeight, reach);
    distance = Math.max(distance, Math.max(reach / slope, radius * 0.01) - vec3d.dot(offset, forward));
  }
  const orthoHeight = camera.orthoHeight && (halfHeight * 2 || 1);
  return changeCamera(camera, { target, eye: vec3d.addScaled(target, forward, -distance), orthoHeight });
}
