// Between the world and a target's pixels, in doubles. Pixels count from the target's top left corner.
import { vec3d, vec4d } from 'wgpu-matrix';
import { checkNumber, checkNumbers } from '../check.js';
import type { Vec3 } from '../geometry/bounds.js';
import { type Camera, project } from './camera.js';
import type { Viewport } from './target/target.js';

export interface Ray {
  origin: Vec3;
  /** Of length 1. */
  direction: Vec3;
}

export interface ScreenPoint {
  x: number;
  y: number;
  /** Ahead of the eye. At 0 or less the point is behind it, and x and y mean nothing. */
  distance: number;
}

/** A hidden canvas has no pixels, and is taken to have one. */
function seenBy(camera: Camera, area: Viewport) {
  const size = { width: area.width || 1, height: area.height || 1 };
  return { ...project(camera, size, [0, 0]), ...size };
}

export function rayAt(camera: Camera, area: Viewport, x: number, y: number): Ray {
  const { eye, forward, perspective, planeFromNdc: plane, width, height } = seenBy(camera, area);
  const ndc = [((checkNumber('x', x) - area.x) / width) * 2 - 1, 1 - ((checkNumber('y', y) - area.y) / height) * 2];
  const offset = [0, 1, 2].map((axis) => plane[axis] * ndc[0] + plane[axis + 4] * ndc[1] + plane[axis + 8]);
  const origin = perspective ? eye : vec3d.add(eye, offset);
  const direction = perspective ? vec3d.normalize(vec3d.add(forward, offset)) : forward;
  return { origin: [...origin] as Vec3, direction: [...direction] as Vec3 };
}

export function toScreen(camera: Camera, area: Viewport, point: ArrayLike<number>): ScreenPoint {
  const { eye, forward, clipFromRelative, width, height } = seenBy(camera, area);
  const relative = vec3d.subtract(Array.from(checkNumbers('point', point, 3)), eye);
  const [x, y, , w] = vec4d.transformMat4([...relative, 1], clipFromRelative);
  return {
    x: area.x + ((1 + x / w) * width) / 2,
    y: area.y + ((1 - y / w) * height) / 2,
    distance: vec3d.dot(relative, forward),
  };
}
