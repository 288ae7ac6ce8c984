import type { View } from 'drawless';
import { backOff, blend, depthOf } from './moves.js';
import type { Rig } from './rig.js';

export type Subject = NonNullable<Parameters<View['frame']>[0]>;

/** Takes the camera to where it shows all of a subject. Returns what stops it; so does any other change of the camera. */
export function glideTo(rig: Rig, subject: Subject, seconds: number): () => void {
  const { view, pose: from } = rig;
  view.frame(subject);
  const framed = rig.pose;
  // An orthographic eye that came closer would cut away what is behind it.
  const to = from.orthoHeight ? backOff(framed, framed.target, depthOf(from, framed.target)) : framed;
  if (seconds === 0) {
    rig.pose = to;
    return () => {};
  }
  view.setCamera(from);
  const start = performance.now();
  let { camera } = view;
  let request = requestAnimationFrame(function tick() {
    if (view.camera !== camera) return;
    const t = (performance.now() - start) / 1000 / seconds;
    if (t < 1) request = requestAnimationFrame(tick);
    rig.pose = t < 1 ? blend(from, to, t * t * (3 - 2 * t)) : to;
    ({ camera } = view);
  });
  return () => cancelAnimationFrame(request);
}
