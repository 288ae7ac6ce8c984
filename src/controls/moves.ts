// The camera's moves, as functions of doubles. They work on differences of points, so the origin can be far away.
import type { Bounds, Camera, Ray, Vec3 } from 'drawless';
import { mat4d, vec3d } from 'wgpu-matrix';

export type Pose = Pick<Camera, 'eye' | 'target' | 'up' | 'orthoHeight'>;

/** Short of the pole, where `up` would no longer say which way the picture is turned. */
const MAX_PITCH = Math.PI / 2 - 1e-4;

/** `point`, plus `by` times `step`. */
export const along = (point: Vec3, step: Vec3, by = 1) => [...vec3d.addScaled(point, step, by)] as Vec3;
export const between = (from: Vec3, to: Vec3) => along(to, from, -1);
export const unit = (vector: Vec3) => along([0, 0, 0], vector, 1 / vec3d.length(vector));
export const forwardOf = ({ eye, target }: Pose) => unit(between(eye, target));
export const distanceOf = ({ eye, target }: Pose) => vec3d.distance(eye, target);
export const clamp = (value: number, min: number, max: number) => Math.min(Math.max(value, min), max);
export const nearestIn = ({ min, max }: Bounds, point: Vec3) =>
  point.map((value, axis) => clamp(value, min[axis], max[axis])) as Vec3;

/** How far ahead of the eye a point is. */
export function depthOf(pose: Pose, point: Vec3): number {
  return vec3d.dot(between(pose.eye, point), forwardOf(pose));
}

/** The point of a ray that is `depth` ahead of the eye. */
export function pointAt(pose: Pose, { origin, direction }: Ray, depth: number): Vec3 {
  return along(origin, direction, (depth - depthOf(pose, origin)) / vec3d.dot(direction, forwardOf(pose)));
}

export function shift(pose: Pose, step: Vec3, by = 1): Pose {
  return { ...pose, eye: along(pose.eye, step, by), target: along(pose.target, step, by) };
}

/** The same picture, with the target at another distance. */
export function focus(pose: Pose, distance: number): Pose {
  return { ...pose, target: along(pose.eye, forwardOf(pose), distance) };
}

/** Slides the camera so that what was on the ray `from`, at `depth`, is on the ray `to`. */
export function pan(pose: Pose, from: Ray, to: Ray, depth: number): Pose {
  return shift(pose, between(pointAt(pose, to, depth), pointAt(pose, from, depth)));
}

/** Scales the picture about `anchor` by one over `factor`. With perspective the target ends at the anchor's depth. */
export function zoom(pose: Pose, anchor: Vec3, factor: number): Pose {
  const depth = depthOf(pose, anchor);
  const toAnchor = between(pose.eye, anchor);
  if (!pose.orthoHeight) return shift(focus(pose, depth * factor), toAnchor, 1 - factor);
  const sideways = along(toAnchor, forwardOf(pose), -depth);
  return { ...shift(pose, sideways, 1 - factor), orthoHeight: pose.orthoHeight * factor };
}

/**
 * Turns the camera about `pivot`, as on a turntable whose axis is the unit vector `up`: the line of sight goes `yaw`
 * radians to the left and `pitch` up, but not over a pole. `right` is the camera's own, which counts at a pole.
 */
export function turn(
  pose: Pose,
  pivot: Vec3,
  { up, right }: { up: Vec3; right: Vec3 },
  yaw: number,
  pitch: number,
): Pose {
  const forward = forwardOf(pose);
  const level = vec3d.cross(forward, up);
  const length = vec3d.length(level);
  const now = Math.atan2(vec3d.dot(forward, up), length);
  const axis = length > 1e-6 ? vec3d.divScalar(level, length) : right;
  const rotation = mat4d.axisRotate(mat4d.axisRotation(up, yaw), axis, clamp(now + pitch, -MAX_PITCH, MAX_PITCH) - now);
  const turned = (point: Vec3) => along(pivot, [...vec3d.transformMat4(between(pivot, point), rotation)] as Vec3);
  return { ...pose, eye: turned(pose.eye), target: turned(pose.target), up };
}

/** An orthographic view starts at its eye. This draws the eye back, if it must, so that `point` is `depth` ahead. */
export function backOff(pose: Pose, point: Vec3, depth: number): Pose {
  return { ...pose, eye: along(pose.eye, forwardOf(pose), Math.min(depthOf(pose, point) - depth, 0)) };
}

/** Between two poses that look the same way. The scale changes at a steady rate, and the picture moves in step with it. */
export function blend(from: Pose, to: Pose, t: number): Pose {
  const [start, end] = [from, to].map((pose) => pose.orthoHeight ?? distanceOf(pose));
  const scale = start * (end / start) ** t;
  const share = Math.abs(Math.log(end / start)) < 1e-6 ? t : (scale - start) / (end - start);
  const mix = (name: 'eye' | 'target') => along(from[name], between(from[name], to[name]), share);
  return { ...to, eye: mix('eye'), target: mix('target'), orthoHeight: to.orthoHeight && scale };
}
