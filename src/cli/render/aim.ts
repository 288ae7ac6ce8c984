// Where the camera is for each picture.
import { vec3d } from 'wgpu-matrix';
import { type Bounds, boxAround, includePoint, type Vec3 } from '../../geometry/bounds.js';
import type { Camera } from '../../render/camera.js';
import type { Renderer } from '../../render/renderer.js';
import { NO_EFFECTS } from '../../render/settings.js';
import type { View } from '../../render/view.js';
import type { Model } from '../../scene/model.js';
import type { RenderOptions } from './options.js';

const MOTION_STEPS = 16;

/** Grows `bounds` to hold the whole animation, so that the camera is the same at every time. */
export async function includeMotion(
  bounds: Bounds,
  renderer: Renderer,
  { scene, settings }: View,
  { animations }: Model,
): Promise<void> {
  const duration = animations.reduce((longest, each) => Math.max(longest, each.duration), 0);
  const view = renderer.createView({ ...settings, ...NO_EFFECTS, scene, target: { width: 1, height: 1 } });
  for (let step = 0; step <= MOTION_STEPS; step++) {
    scene.time = (duration * step) / MOTION_STEPS;
    await renderer.render(view);
    const { min, max } = await view.readBounds();
    for (const corner of min[0] <= max[0] ? [min, max] : []) includePoint(bounds, corner, 0);
  }
  view.dispose();
}

export function aim(
  view: View,
  { eye, target, fov, ortho, turntable }: RenderOptions,
  bounds: Bounds,
  needsFraming: boolean,
): void {
  view.setCamera({ fov, orthoHeight: ortho });

  const isEmpty = bounds.min[0] > bounds.max[0];
  const middle: Vec3 = isEmpty ? [0, 0, 0] : boxAround(bounds).center;
  if (eye) {
    // From the very middle, look down -Z as a glTF camera does.
    const ahead = String(eye) === String(middle) ? [eye[0], eye[1], eye[2] - 1] : middle;
    view.setCamera({ eye, target: target ?? ahead });
  } else if (target && !isEmpty) {
    // Frame a box that has the target in its middle and still holds the model.
    const reach = target.map((value, axis) => Math.max(value - bounds.min[axis], bounds.max[axis] - value));
    const corner = (sign: number) => target.map((value, axis) => value + sign * reach[axis]) as Vec3;
    frameAllRound(view, { min: corner(-1), max: corner(1) }, turntable);
  } else if (needsFraming) {
    frameAllRound(view, bounds, turntable);
  }
  view.setCamera({ orthoHeight: ortho });
}

/** The eye in one of `count` frames, which go round the vertical through the target, counter-clockwise from above. */
export function turnedEye({ eye, target }: Camera, frame: number, count: number): Vec3 {
  return [...(frame === 0 ? eye : vec3d.rotateY(eye, target, (frame / count) * 2 * Math.PI))] as Vec3;
}

/** From the one distance at which the bounds fit each of `count` frames. */
function frameAllRound(view: View, bounds: Bounds, count = 1): void {
  view.frame(bounds);
  const first = view.camera;
  const distanceOf = ({ eye, target }: Camera) => vec3d.distance(eye, target);
  let farthest = distanceOf(first);
  for (let frame = 1; frame < count; frame++) {
    view.setCamera({ eye: turnedEye(first, frame, count) });
    view.frame(bounds);
    farthest = Math.max(farthest, distanceOf(view.camera));
  }
  if (count > 1) view.setCamera({ eye: vec3d.lerp(first.target, first.eye, farthest / distanceOf(first)) });
}
