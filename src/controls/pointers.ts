import type { Hit } from 'drawless';
import { Grip } from './grip.js';
import { clamp } from './moves.js';
import type { Rig } from './rig.js';
import type { Area, Placed, Point, PointerInput } from './stage.js';

/** In CSS pixels: how far a press can wander and still be a click. */
const SLOP = { mouse: 4, touch: 10 };
const DOUBLE_CLICK_MS = 400;
/** A drag waits this long to learn what it holds. */
const PATIENCE_MS = 100;
/** A pinch that begins where the last one stopped goes through the surface once it has spread by this factor. */
const PASSING_SPREAD = 1.3;

/** What gestures lead to, besides moving the camera. Places are in the target's pixels. */
export interface Outcomes {
  click(place: Point, hit: Promise<Hit | undefined>, input: PointerInput, isDouble: boolean): void;
  band(area: Area | undefined, input?: Placed): void;
  rectangle(area: Area, input: Placed): void;
}

interface Press {
  start: PointerInput;
  action: 'rotate' | 'pan' | 'rectangle';
  grip: Grip;
  isDragging: boolean;
  /** For a pinch: the fingers' span at which it goes through the surface that it holds. */
  passingSpan?: number;
}

interface Pinch {
  middle: Point;
  span: number;
}

export const gap = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
const slopOf = ({ isTouch }: PointerInput) => (isTouch ? SLOP.touch : SLOP.mouse);

/** Makes drags, pinches and clicks of pointers. */
export class Pointers {
  /** Where each was when it last moved the camera. */
  private readonly down = new Map<number, Point>();
  private press: Press | undefined;
  private lastClick: PointerInput | undefined;

  constructor(
    private readonly rig: Rig,
    private readonly outcomes: Outcomes,
  ) {}

  get isDragging(): boolean {
    return this.down.size > 0;
  }

  handle(input: PointerInput): void {
    const place = this.rig.placeOf(input);
    if (input.type === 'down') this.begin(input, place);
    else if (!this.down.has(input.id)) return;
    else if (input.type === 'move') this.move(input, place);
    else if (input.type === 'up') this.end(input, place);
    else this.cancel();
  }

  cancel(): void {
    if (this.press?.action === 'rectangle') this.outcomes.band(undefined);
    this.press?.grip.drop();
    this.press = undefined;
    this.down.clear();
  }

  private begin(input: PointerInput, place: Point): void {
    if (this.down.size === 2) return;
    this.down.set(input.id, place);
    if (this.down.size === 1) {
      const grip = new Grip(this.rig, place, PATIENCE_MS);
      this.press = { start: input, action: this.actionOf(input), grip, isDragging: false };
      return;
    }
    if (this.press?.action === 'rectangle') this.outcomes.band(undefined);
    // A pinch waits for its answer, or it could go through a surface. The finger that outlasts it pans.
    this.press = { start: input, action: 'pan', grip: new Grip(this.rig, this.pinch.middle), isDragging: true };
  }

  private actionOf({ button, shift, ctrl, alt }: PointerInput): Press['action'] {
    const { drag, lockRotation } = this.rig.settings();
    if (button !== 0 || alt) return 'pan';
    if (shift || ctrl) return 'rectangle';
    return drag === 'rotate' && lockRotation ? 'pan' : drag;
  }

  private move(input: PointerInput, place: Point): void {
    const { rig, down } = this;
    const press = this.press as Press;
    press.isDragging ||= gap(input, press.start) > slopOf(input);
    if (!press.isDragging) return;
    const from = down.get(input.id) as Point;
    const before = down.size === 2 && this.pinch;
    down.set(input.id, place);
    if (before) {
      this.squeeze(press, before, this.pinch);
    } else if (press.action === 'rectangle') {
      this.outcomes.band(this.areaBetween(press.grip.place, place), input);
    } else if (press.action === 'pan') {
      press.grip.use((anchor) => rig.pan(anchor, from, place));
    } else {
      // Across the view's height is half a turn in orbit, and a quarter in flight.
      const radians = ((rig.isFlying ? 0.5 : 1) * Math.PI * rig.settings().rotateSpeed) / rig.view.area.height;
      press.grip.use(({ point }) => rig.turn(point, (from.x - place.x) * radians, (from.y - place.y) * radians));
    }
  }

  private squeeze(press: Press, before: Pinch, after: Pinch): void {
    const { rig } = this;
    press.grip.use((anchor) => {
      press.passingSpan ??= rig.isAtStop(anchor) ? before.span * PASSING_SPREAD : Infinity;
      if (after.span > press.passingSpan) {
        rig.passThrough(anchor, after.middle);
        press.grip.drop();
        press.grip = new Grip(rig, after.middle);
        press.passingSpan = Infinity;
      } else {
        rig.pan(anchor, before.middle, after.middle);
        rig.zoom(anchor, after.middle, before.span / after.span);
      }
    });
  }

  private end(input: PointerInput, place: Point): void {
    const { start, action, grip, isDragging } = this.press as Press;
    this.down.delete(input.id);
    if (isDragging && action === 'rectangle') {
      this.outcomes.band(undefined);
      this.outcomes.rectangle(this.areaBetween(grip.place, place), start);
    }
    if (isDragging || start.button !== 0) return;
    const last = this.lastClick;
    const isQuick = last && input.time - last.time < DOUBLE_CLICK_MS && gap(input, last) <= 2 * slopOf(input);
    const isDouble = Boolean(isQuick) && !start.shift && !start.ctrl;
    this.lastClick = isDouble || start.shift || start.ctrl ? undefined : input;
    this.outcomes.click(grip.place, grip.hit, start, isDouble);
  }

  private get pinch(): Pinch {
    const [a, b] = this.down.values();
    return { middle: { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 }, span: Math.max(gap(a, b), 1) };
  }

  /** In whole pixels, at least one each way, and within the view. `from` is within it. */
  private areaBetween(from: Point, to: Point): Area {
    const { area } = this.rig.view;
    const span = (axis: 'x' | 'y', length: number) => {
      const ends = [from[axis], clamp(to[axis], area[axis], area[axis] + length - 1)].map(Math.floor);
      return [Math.min(...ends), Math.abs(ends[0] - ends[1]) + 1];
    };
    const [[x, width], [y, height]] = [span('x', area.width), span('y', area.height)];
    return { x, y, width, height };
  }
}
