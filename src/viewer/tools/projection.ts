import type { Stage } from '../stage/stage.js';
import { Value } from '../ui/value.js';
import { distance, mix } from '../vectors.js';

/** A switch for the main view's projection. What is at the camera's target keeps its size. */
export function isOrthographic({ views: [view], drawn }: Stage): Value<boolean> {
  const isOn = new Value(false);
  // One of the file's cameras can change it too.
  drawn.listen(() => isOn.set(view.camera.orthoHeight !== null));
  isOn.listen((on) => {
    const { eye, target, fov, orthoHeight } = view.camera;
    const heightInPerspective = 2 * distance(eye, target) * Math.tan((fov * Math.PI) / 360);
    if (on) view.setCamera({ orthoHeight: orthoHeight ?? heightInPerspective });
    else if (orthoHeight)
      view.setCamera({ orthoHeight: null, eye: mix(target, eye, orthoHeight / heightInPerspective) });
  });
  return isOn;
}
