import { type Bounds, boundsOf } from '../bounds.js';
import { sequence } from '../mesh-data.js';

/** Space, cut by planes into boxes that each hold at most a given number of some points. */
export class Regions {
  readonly boxes: Bounds[] = [];
  /** For each cut its axis, its place, and what lies below and above it: another cut, or the complement of a box's index. */
  private readonly cuts: number[] = [];
  private readonly root: number;

  /** Each cut leaves `share` of the points below it. Regions with different shares seldom have a border in common. */
  constructor(
    private readonly points: Float32Array,
    private readonly most: number,
    private readonly share: number,
  ) {
    const all: Bounds = { min: [-Infinity, -Infinity, -Infinity], max: [Infinity, Infinity, Infinity] };
    this.root = this.cut(sequence(points.length / 3), all);
  }

  /** The index of the box that holds the position that starts at `at`. */
  find(positions: Float32Array, at: number): number {
    const { cuts } = this;
    let next = this.root;
    while (next >= 0) next = cuts[next + (positions[at + cuts[next]] < cuts[next + 1] ? 2 : 3)];
    return ~next;
  }

  private cut(listed: Uint32Array, box: Bounds): number {
    const { points, cuts } = this;
    const { min, max } = boundsOf(points, 3, listed);
    const sides = max.map((high, axis) => high - min[axis]);
    const axis = sides.indexOf(Math.max(...sides));
    if (listed.length <= this.most || sides[axis] === 0) return ~(this.boxes.push(box) - 1);
    const values = new Float32Array(listed.length);
    for (let i = 0; i < listed.length; i++) values[i] = points[listed[i] * 3 + axis];
    const sorted = values.toSorted();
    // Some point must lie on either side.
    const place = sorted.find((value, i) => i >= sorted.length * this.share && value > min[axis]) ?? max[axis];
    const at = cuts.push(axis, place, 0, 0) - 4;
    const side = (isAbove: boolean) => listed.filter((_, i) => values[i] >= place === isAbove);
    cuts[at + 2] = this.cut(side(false), { min: [...box.min], max: box.max.with(axis, place) as Bounds['max'] });
    cuts[at + 3] = this.cut(side(true), { min: box.min.with(axis, place) as Bounds['min'], max: [...box.max] });
    return at;
  }
}

/**
 * Where each box overlaps the others, once all are grown by `margin`, as six numbers for each overlap. Parts of a mesh that
 * lie within these boxes can share a vertex only there.
 */
export function overlapsOf(boxes: readonly Bounds[], index: number, margin: number): Float64Array {
  const { min, max } = boxes[index];
  const found: number[] = [];
  for (const [i, other] of boxes.entries()) {
    if (i === index || min.some((low, axis) => low > other.max[axis] || other.min[axis] > max[axis])) continue;
    found.push(...other.min.map((low) => low - margin), ...other.max.map((high) => high + margin));
  }
  return Float64Array.from(found);
}

export function isInOverlap(overlaps: Float64Array, positions: Float32Array, at: number): boolean {
  for (let box = 0; box < overlaps.length; box += 6) {
    let axis = 0;
    while (axis < 3 && positions[at + axis] >= overlaps[box + axis] && positions[at + axis] <= overlaps[box + 3 + axis])
      axis++;
    if (axis === 3) return true;
  }
  return false;
}
