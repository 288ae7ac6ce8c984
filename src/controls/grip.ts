import type { Hit } from 'drawless';
import type { Anchor, Rig } from './rig.js';
import type { Point } from './stage.js';

/** What is under a place of the picture. The GPU takes a frame or so to say, and moves wait for it. */
export class Grip {
  readonly hit: Promise<Hit | undefined>;
  private anchor: Anchor | undefined;
  private waiting: ((anchor: Anchor) => void)[] | undefined = [];
  private isDropped = false;

  /**
   * After `patienceMs`, moves go ahead as over empty space. Each is a step from where the camera is, so it does not jump
   * when the answer comes.
   */
  constructor(
    private readonly rig: Rig,
    readonly place: Point,
    patienceMs?: number,
  ) {
    const timer = patienceMs === undefined ? undefined : setTimeout(() => this.release(), patienceMs);
    this.hit = rig.pick(place).then((hit) => {
      clearTimeout(timer);
      this.anchor = (hit && rig.anchorOn(hit)) ?? this.anchor;
      this.release();
      return hit;
    });
  }

  get isWaiting(): boolean {
    return this.waiting !== undefined;
  }

  use(move: (anchor: Anchor) => void): void {
    if (this.isDropped || !this.rig.settings().enabled) return;
    if (this.waiting) {
      this.waiting.push(move);
      return;
    }
    this.anchor ??= this.rig.emptyAnchor;
    move(this.anchor);
  }

  /** Forgets the moves that wait. */
  drop(): void {
    this.isDropped = true;
  }

  private release(): void {
    const { waiting = [] } = this;
    this.waiting = undefined;
    for (const move of waiting) this.use(move);
  }
}
