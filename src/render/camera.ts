import { mat4d, vec3d } from 'wgpu-matrix';
import { checkNumber, checkNumbers, invalid, merge } from '../check.js';
import type { Bounds, Vec3 } from '../geometry/bounds.js';
import type { Size } from '../gpu/sizes.js';
import { type Lens, lensOf } from './lens.js';
import type { Viewport } from './target/target.js';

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
  /** A host's projection matrix, in place of `fov`, `orthoHeight` and `near`. It also says what the host's depth means. */
  projection: ArrayLike<number> | null;
}

export type CameraChanges = Partial<Omit<Camera, VectorName> & Record<VectorName, ArrayLike<number>>> & {
  /** The camera's column-major matrix in the world, in place of `eye`, `target` and `up`. It looks down its -Z. */
  worldMatrix?: ArrayLike<number>;
};
type VectorName = 'eye' | 'target' | 'up';

export const DEFAULT_CAMERA: Camera = {
  eye: [2.5, 2, 5],
  target: [0, 0, 0],
  up: [0, 1, 0],
  fov: 45,
  orthoHeight: null,
  near: null,
  projection: null,
};

/** Reversed float depth is as precise with a close near plane as with a distant one. */
const NEAR_FRACTION = 1e-4;
/** How much room framing leaves around what it frames. */
const FRAME_MARGIN = 1.06;

export function changeCamera(camera: Camera, { worldMatrix, ...changes }: CameraChanges): Camera {
  // A model's camera has its name too.
  const { name: _, ...given } = { name: '', ...changes, ...(worldMatrix && poseOf(worldMatrix)) };
  const changed = merge(camera, given as Partial<Camera>);
  if (changes.projection) {
    lensOf(changes.projection);
    changed.projection = Array.from(changes.projection);
  }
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

function poseOf(matrix: ArrayLike<number>): Pick<Camera, VectorName> {
  const m = Array.from(checkNumbers('worldMatrix', matrix, 16));
  const [up, back, eye] = [4, 8, 12].map((at) => m.slice(at, at + 3) as Vec3);
  return { eye, up, target: eye.map((value, axis) => value - back[axis]) as Vec3 };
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
export interface Projection extends Pick<Lens, 'perspective' | 'far' | 'hostDepth' | 'reversed'> {
  eye: Vec3;
  forward: Float64Array;
  /** For points relative to the eye. `fitDepth` in projection.wgsl says what z is. */
  clipFromRelative: Float64Array;
  /** Three columns that take a point of NDC, and 1, to its offset from the line of sight; with perspective, at a distance of 1. */
  planeFromNdc: number[];
  /** In the world; with perspective, at a distance of 1. */
  pixelSize: number;
}

function ownLens({ eye, target, fov, orthoHeight, near }: Camera, { width, height }: Size): Lens {
  const scale = orthoHeight ? 2 / orthoHeight : 1 / Math.tan((fov * Math.PI) / 360);
  return {
    perspective: !orthoHeight,
    scale: [(scale * height) / width, scale],
    offset: [0, 0],
    near: orthoHeight ? 0 : (near ?? vec3d.distance(eye, target) * NEAR_FRACTION),
    far: Infinity,
    hostDepth: [0, 0, 0, 1],
    reversed: false,
  };
}

/** `shift` moves the picture, in pixels. */
export function project(camera: Camera, size: Size, shift: readonly number[]): Projection {
  return projectThrough(lensFor(camera, size), camera, size, shift);
}

/** For a view whose pixels are just those of `part`, in one that fills `whole`. */
export function projectPart(camera: Camera, whole: Viewport, part: Viewport): Projection {
  const lens = lensFor(camera, whole);
  const zoom = [whole.width / part.width, whole.height / part.height];
  const shift = [
    whole.x - part.x + (whole.width - part.width) / 2,
    part.y - whole.y + (part.height - whole.height) / 2,
  ];
  for (const pair of [lens.scale, lens.offset]) for (const axis of [0, 1]) pair[axis] *= zoom[axis];
  return projectThrough(lens, camera, part, shift);
}

function lensFor(camera: Camera, size: Size): Lens {
  return camera.projection ? lensOf(camera.projection) : ownLens(camera, size);
}

function projectThrough(lens: Lens, camera: Camera, size: Size, shift: readonly number[]): Projection {
  const [right, up, forward] = cameraAxes(camera);
  const { perspective, scale, offset, near, hostDepth, reversed } = lens;
  const matrix = mat4d.create();
  const planeFromNdc = new Array<number>(12).fill(0);
  const center = [offset[0] + (shift[0] * 2) / size.width, offset[1] + (shift[1] * 2) / size.height];
  for (let column = 0; column < 4; column++) {
    const [x, y, ahead] = column < 3 ? [right[column], up[column], forward[column]] : [0, 0, 0];
    const w = perspective ? ahead : Number(column === 3);
    matrix[column * 4] = x * scale[0] + center[0] * w;
    matrix[column * 4 + 1] = y * scale[1] + center[1] * w;
    matrix[column * 4 + 2] = perspective ? 0 : -ahead;
    matrix[column * 4 + 3] = w;
    if (column === 3) break;
    planeFromNdc[column] = x / scale[0];
    planeFromNdc[column + 4] = y / scale[1];
    planeFromNdc[column + 8] = (-x * center[0]) / scale[0] - (y * center[1]) / scale[1];
  }
  let { eye } = camera;
  if (perspective) {
    matrix[14] = near;
  } else {
    // An orthographic view starts at its eye, so that goes to the near plane.
    eye = eye.map((value, axis) => value + forward[axis] * near) as Vec3;
    hostDepth[1] += hostDepth[0] * near;
  }
  const pixelSize = 2 / Math.max(scale[0] * size.width, scale[1] * size.height);
  const far = lens.far - (perspective ? 0 : near);
  return { eye, forward, perspective, far, clipFromRelative: matrix, planeFromNdc, pixelSize, hostDepth, reversed };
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
  return changeCamera(camera, {
    target,
    eye: vec3d.addScaled(target, forward, -distance),
    orthoHeight,
    projection: null,
  });
}
