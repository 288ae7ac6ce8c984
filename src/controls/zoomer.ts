import { Grip } from './grip.js';
import { clamp } from './moves.js';
import { gap } from './pointers.js';
import type { Rig } from './rig.js';
import type { Point, WheelInput } from './stage.js';

/** A pause this long ends a scroll. */
const PAUSE_MS = 250;
/** In the target's pixels: a cursor that moves further is over something else. */
const SLOP = 3;
/** The logarithm of the zoom for a pixel of scrolling. A wheel's notch is about 100 of them. */
const ZOOM_PER_PIXEL = 0.002;
/** A trackpad's pinch comes as small steps of the wheel, with Ctrl. */
const ZOOM_PER_PINCH = 0.01;
const MOST_IN_A_STEP = 0.5;

/** Zooms in steps, as a wheel or a key does. One scroll stops before a surface, and the next goes through it. */
export class Zoomer {
  private grip: Grip | undefined;
  private lastTime = -Infinity;
  private isSpent = false;

  constructor(private readonly rig: Rig) {}

  wheel(input: WheelInput): void {
    const { rig } = this;
    const { delta, time } = input;
    const place = rig.placeOf(input);
    if (input.shift) {
      const to = rig.placeOf({ ...input, x: input.x - delta.x, y: input.y - delta.y });
      this.gripAt(place, time).use((anchor) => rig.pan(anchor, place, to));
    } else if (delta.y !== 0) {
      const amount = delta.y * (input.ctrl && Math.abs(delta.y) < 50 ? ZOOM_PER_PINCH : ZOOM_PER_PIXEL);
      this.step(place, clamp(amount, -MOST_IN_A_STEP, MOST_IN_A_STEP), time);
    }
  }

  /** `amount` is the logarithm of the zoom, and is below 0 inwards. */
  step(place: Point, amount: number, time: number): void {
    const { rig } = this;
    const factor = Math.exp(amount * rig.settings().zoomSpeed);
    if (rig.pose.orthoHeight) {
      rig.zoom({ point: rig.pose.target }, place, factor);
      return;
    }
    const mayPass = factor < 1 && time - this.lastTime > PAUSE_MS;
    const grip = this.gripAt(place, time);
    grip.use((anchor) => {
      if (!(mayPass && rig.isAtStop(anchor))) return rig.zoom(anchor, place, factor);
      rig.passThrough(anchor, place);
      grip.drop();
      this.isSpent = true;
    });
  }

  cancel(): void {
    this.grip?.drop();
    this.grip = undefined;
  }

  private gripAt(place: Point, time: number): Grip {
    const { grip } = this;
    const isSame = grip && !this.isSpent && time - this.lastTime <= PAUSE_MS && gap(place, grip.place) <= SLOP;
    this.lastTime = time;
    if (grip && (isSame || grip.isWaiting)) return grip;
    this.isSpent = false;
    this.grip = new Grip(this.rig, place);
    return this.grip;
  }
}
