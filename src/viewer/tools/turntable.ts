import type { Stage } from '../stage/stage.js';
import { Value } from '../ui/value.js';
import { subtract } from '../vectors.js';

const RADIANS_A_SECOND = 0.25;

/** A switch that turns the main camera about its target, so that frames keep coming. */
export function turntable({ ticked, views: [view] }: Stage): Value<boolean> {
  const isOn = new Value(false);
  ticked.listen((seconds) => {
    if (!isOn.get()) return;
    const { eye, target } = view.camera;
    const [x, , z] = subtract(eye, target);
    const [sin, cos] = [Math.sin(seconds * RADIANS_A_SECOND), Math.cos(seconds * RADIANS_A_SECOND)];
    view.setCamera({ eye: [target[0] + x * cos + z * sin, eye[1], target[2] + z * cos - x * sin] });
  });
  return isOn;
}
