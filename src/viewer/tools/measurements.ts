import type { Vec3 } from 'drawless';
import type { Overlay, Pen } from '../stage/overlay.js';
import type { Click, Stage } from '../stage/stage.js';
import { length } from '../ui/format.js';
import { Value } from '../ui/value.js';
import { distance, mix } from '../vectors.js';
import type { Pointer } from './pointer.js';

export type Measurement = readonly [from: Vec3, to: Vec3];

/** A corner this near, in CSS pixels, takes the click. */
const SNAP = matchMedia('(pointer: coarse)').matches ? 20 : 12;
const INK = '#d6246e';

/** Distances between points that are clicked. */
export class Measurements {
  readonly list = new Value<readonly Measurement[]>([]);
  /** The first point of the one that is being made. */
  readonly start = new Value<Vec3 | undefined>(undefined);
  private aim: { point: Vec3; isCorner: boolean } | undefined;

  constructor(
    private readonly stage: Stage,
    pointer: Pointer,
    overlay: Overlay,
  ) {
    pointer.clicked.measure.listen((click) => this.add(this.snap(click)?.point));
    pointer.hovered.listen((over) => {
      this.aim = over && pointer.tool.get() === 'measure' ? this.snap(over) : undefined;
      overlay.draw();
    });
    pointer.tool.listen(() => {
      this.aim = undefined;
      this.start.set(undefined);
      overlay.draw();
    });
    this.list.listen(() => overlay.draw());
    this.start.listen(() => overlay.draw());
    overlay.painters.push((pen) => this.paint(pen));
  }

  remove(measurement: Measurement): void {
    this.list.set(this.list.get().filter((each) => each !== measurement));
  }

  private add(point: Vec3 | undefined): void {
    const start = this.start.get();
    if (!point || (start && distance(start, point) === 0)) return;
    this.aim = undefined;
    this.start.set(start ? undefined : point);
    if (start) this.list.set([...this.list.get(), [start, point]]);
  }

  private snap({ view, x, y, hit }: Click): typeof this.aim {
    if (!hit) return undefined;
    let best = { point: hit.point, isCorner: false };
    let reach = SNAP * this.stage.pixelRatio;
    for (const point of hit.triangle ?? []) {
      const seen = view.project(point);
      const away = Math.hypot(seen.x - x, seen.y - y);
      if (seen.distance > 0 && away < reach) [best, reach] = [{ point, isCorner: true }, away];
    }
    return best;
  }

  private paint(pen: Pen): void {
    const { aim } = this;
    const start = this.start.get();
    const span = ([from, to]: Measurement) => {
      pen.line(from, to, '#fff', { 'stroke-width': 4, opacity: 0.8 });
      pen.line(from, to, INK, { 'stroke-width': 2 });
      for (const end of [from, to]) pen.circle(end, 4, INK, '#fff');
      pen.label(mix(from, to, 0.5), length(distance(from, to)), INK);
    };
    this.list.get().forEach(span);
    if (start && aim) span([start, aim.point]);
    else if (start) pen.circle(start, 4, INK, '#fff');
    if (aim) pen.circle(aim.point, aim.isCorner ? 8 : 3, aim.isCorner ? 'none' : '#fff', INK);
  }
}
