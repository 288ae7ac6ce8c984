import type { Anchor, Rig } from './rig.js';
import type { KeyInput } from './stage.js';
import type { Zoomer } from './zoomer.js';

type Axis = 'across' | 'down' | 'zoom' | 'right' | 'up' | 'forward';
type Push = [axis: Axis, sign: number];

/** By what a key says. */
const KEYS: Record<string, Push> = {
  ArrowLeft: ['across', -1],
  ArrowRight: ['across', 1],
  ArrowUp: ['down', -1],
  ArrowDown: ['down', 1],
  '+': ['zoom', -1],
  '=': ['zoom', -1],
  '-': ['zoom', 1],
  _: ['zoom', 1],
};
/** By where a key is, whatever the layout. */
const FLYING_KEYS: Record<string, Push> = {
  KeyA: ['right', -1],
  KeyD: ['right', 1],
  KeyQ: ['up', -1],
  KeyE: ['up', 1],
  KeyS: ['forward', -1],
  KeyW: ['forward', 1],
};

/** In a second: radians of turning, heights of the view of panning, and the logarithm of the zoom. */
const [TURN_RATE, PAN_RATE, ZOOM_RATE] = [1.5, 0.8, 2];
const SPRINT = 4;
/** A tap moves as far as holding the key for this long. A frame that is late counts as no longer than `MOST_SECONDS`. */
const [TAP_SECONDS, MOST_SECONDS] = [0.05, 0.1];

/** Moves the camera for as long as keys are held. */
export class Keys {
  /** By code, with how long each has acted. */
  private readonly held = new Map<string, { push: Push; seconds: number }>();
  private shift = false;
  private request = 0;
  private anchor: Anchor | undefined;

  constructor(
    private readonly rig: Rig,
    private readonly zoomer: Zoomer,
  ) {}

  /** Whether it is a key that moves the camera, going down. */
  handle({ type, key, code, shift, ctrl, alt }: KeyInput): boolean {
    this.shift = shift;
    // While Command is down, a Mac does not say when other keys go up.
    if (ctrl || alt) this.cancel();
    const held = this.held.get(code);
    if (type === 'keyup') {
      this.held.delete(code);
      if (held && held.seconds < TAP_SECONDS) this.move([held.push], TAP_SECONDS - held.seconds);
      if (this.held.size === 0) this.cancel();
      return false;
    }
    const push = (this.rig.isFlying ? FLYING_KEYS[code] : undefined) ?? KEYS[key];
    if (!push || ctrl || alt) return false;
    if (this.held.size === 0) this.tickAfter(performance.now());
    if (!held) this.held.set(code, { push, seconds: 0 });
    return true;
  }

  cancel(): void {
    this.held.clear();
    this.anchor = undefined;
    cancelAnimationFrame(this.request);
  }

  private tickAfter(last: number): void {
    this.request = requestAnimationFrame(() => {
      const now = performance.now();
      const seconds = Math.min((now - last) / 1000, MOST_SECONDS);
      const pushes = [...this.held.values()].map((held) => {
        held.seconds += seconds;
        return held.push;
      });
      this.tickAfter(now);
      this.move(pushes, seconds);
    });
  }

  private move(pushes: Push[], seconds: number): void {
    const { rig, shift } = this;
    const { middle } = rig;
    const { lockRotation, rotateSpeed } = rig.settings();
    const by = { across: 0, down: 0, zoom: 0, right: 0, up: 0, forward: 0 };
    for (const [axis, sign] of pushes) by[axis] += sign * seconds;
    if (by.zoom) this.zoomer.step(middle, by.zoom * ZOOM_RATE, performance.now());
    if (by.right || by.up || by.forward) {
      const pace = shift ? SPRINT : 1;
      rig.fly(by.right * pace, by.up * pace, by.forward * pace);
    }
    if (!by.across && !by.down) return;
    this.anchor ??= rig.emptyAnchor;
    if (lockRotation || (shift && !rig.isFlying)) {
      const pixels = PAN_RATE * rig.view.area.height;
      rig.pan(this.anchor, middle, { x: middle.x - by.across * pixels, y: middle.y - by.down * pixels });
    } else {
      // In orbit the eye goes the arrow's way, and in flight the gaze does.
      const radians = TURN_RATE * rotateSpeed * (rig.isFlying ? -1 : 1);
      rig.turn(this.anchor.point, by.across * radians, by.down * radians);
    }
  }
}
