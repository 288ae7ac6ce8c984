import { mat4d, vec3d } from 'wgpu-matrix';
import { checkNumber, checkNumbers, invalid, merge } from '../check.js';
import type { Bounds, Vec3 } from '../geometry/bounds.js';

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

/** For points relative to the eye. `fitDepth` in projection.wgsl says what z is. `shift` moves the picture, in NDC. */
export function clipFromRelative(camera: Camera, aspect: number, shift: readonly number[]): Float64Array {
  const [right, up, forward] = cameraAxes(camera);
  const { orthoHeight } = camera;
  const scale = orthoHeight ? 2 / orthoHeight : 1 / Math.tan((camera.fov * Math.PI) / 360);
  const near = camera.near ?? vec3d.distance(camera.eye, camera.target) * NEAR_FRACTION;
  const matrix = mat4d.create();
  for (let axis = 0; axis < 3; axis++) {
    matrix[axis * 4] = (right[axis] * scale) / aspect;
    matrix[axis * 4 + 1] = up[axis] * scale;
    if (orthoHeight) matrix[axis * 4 + 2] = -forward[axis];
    else matrix[axis * 4 + 3] = forward[axis];
  }
  if (orthoHeight) matrix[15] = 1;
  else matrix[14] = near;
  return mat4d.multiply(mat4d.translation([shift[0], shift[1], 0]), matrix);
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
