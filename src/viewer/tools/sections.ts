import type { Bounds, Vec3 } from 'drawless';
import type { Overlay, Pen } from '../stage/overlay.js';
import type { Stage } from '../stage/stage.js';
import { Value } from '../ui/value.js';
import { AXES, addScaled, cornersOf, distance, dot, edgesOf, isEmpty, mix, vector } from '../vectors.js';
import type { Pointer } from './pointer.js';

export const MAX_SECTIONS = 6;

export interface Section {
  name: string;
  /** The unit vector that it slides along. */
  axis: Vec3;
  /** How far along that it is, and between which ends it can be. */
  offset: Value<number>;
  range: [number, number];
  /** Whether what is before it on the axis is cut away, and not what is beyond. */
  isFlipped: Value<boolean>;
}

const CAPS = {
  own: { caps: true, capColor: null },
  red: { caps: true, capColor: [0.6, 0.04, 0.03] },
  open: { caps: false },
};

const INK = '#2f7df6';
/** A plane is put this share of the model's size behind a face that it is made from, so that the face goes. */
const CLEARANCE = 2e-4;

/** The planes that cut the model. */
export class Sections {
  readonly list = new Value<readonly Section[]>([]);
  /** Off, the planes are kept and cut nothing. Any change to them turns it on. */
  readonly isOn = new Value(false);
  readonly caps = new Value<keyof typeof CAPS>('own');
  /** The one whose place is drawn in the picture. */
  readonly active = new Value<Section | undefined>(undefined);

  constructor(
    private readonly stage: Stage,
    /** Of what is to be cut now. */
    private readonly subject: () => Bounds,
    private readonly whole: Bounds,
    pointer: Pointer,
    overlay: Overlay,
  ) {
    pointer.clicked.cut.listen(({ hit }) => {
      if (!hit) return;
      const { min, max } = this.subject();
      this.add('Face', hit.normal, dot(hit.point, hit.normal) - distance(min, max) * CLEARANCE, false);
      pointer.tool.set('select');
    });
    this.list.listen(() => this.noteChange());
    this.isOn.listen(() => this.apply());
    this.caps.listen((caps) => stage.configure(CAPS[caps]));
    this.active.listen(() => overlay.draw());
    overlay.painters.push((pen) => this.paint(pen));
  }

  /** Through the middle, and taking away the half that is nearer the eye. */
  addAcross(index: number): void {
    const { min, max } = this.subject();
    const middle = (min[index] + max[index]) / 2;
    const { eye, target } = this.stage.views[0].camera;
    this.add(
      AXES[index],
      vector((axis) => Number(axis === index)),
      middle,
      eye[index] < target[index],
    );
  }

  remove(section: Section): void {
    this.active.set(undefined);
    this.list.set(this.list.get().filter((each) => each !== section));
  }

  private add(name: string, axis: Vec3, offset: number, isFlipped: boolean): void {
    if (this.list.get().length === MAX_SECTIONS || isEmpty(this.whole)) return;
    const reach = cornersOf(this.whole).map((corner) => dot(corner, axis));
    const range: Section['range'] = [Math.min(...reach, offset), Math.max(...reach, offset)];
    const section = { name, axis, range, offset: new Value(offset), isFlipped: new Value(isFlipped) };
    section.offset.listen(() => this.noteChange());
    section.isFlipped.listen(() => this.noteChange());
    this.list.set([...this.list.get(), section]);
  }

  private noteChange(): void {
    this.isOn.set(this.list.get().length > 0);
    this.apply();
  }

  private apply(): void {
    const middle = mix(this.whole.min, this.whole.max, 0.5);
    const sections = this.list.get().map(({ axis, offset, isFlipped }) => ({
      point: addScaled(middle, axis, offset.get() - dot(middle, axis)),
      normal: vector((i) => (isFlipped.get() ? -axis[i] : axis[i])),
    }));
    this.stage.configure({ sections: this.isOn.get() ? sections : [] });
  }

  /** Where the plane crosses the model's box: a line across each face that it meets. */
  private paint(pen: Pen): void {
    const section = this.active.get();
    if (!section) return;
    const { min, max } = this.whole;
    const crossings = edgesOf(this.whole).flatMap(([a, b]) => {
      const [before, after] = [a, b].map((end) => dot(end, section.axis) - section.offset.get());
      return before * after <= 0 && before !== after ? [mix(a, b, before / (before - after))] : [];
    });
    crossings.forEach((a, i) => {
      const isOnFaceWith = (b: Vec3) =>
        a.some(
          (at, axis) => at === b[axis] && (at === min[axis] || at === max[axis]) && Math.abs(section.axis[axis]) < 1,
        );
      for (const b of crossings.slice(0, i).filter(isOnFaceWith)) pen.line(a, b, INK, { 'stroke-dasharray': '6 4' });
    });
  }
}
