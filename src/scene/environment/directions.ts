import { directionAt } from '../../formats/panorama.js';
import type { RadianceImage } from '../../formats/radiance.js';

const [COLUMNS, ROWS] = [128, 64];
/** The share of directions that is spread evenly, for the surfaces that face away from all that is bright. */
const EVEN_SHARE = 0.35;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

function luminance(rgb: ArrayLike<number>, at = 0): number {
  return 0.2126 * rgb[at] + 0.7152 * rgb[at + 1] + 0.0722 * rgb[at + 2];
}

/** The index whose weight holds a share of the total, plus how far into that weight it is. */
function invert(weights: number[], share: number): number {
  let left = share * weights.reduce((sum, weight) => sum + weight);
  let index = 0;
  while (index < weights.length - 1 && left >= weights[index]) left -= weights[index++];
  return index + Math.min(left / weights[index], 0.999);
}

/** Chooses directions mostly by the light that comes from them. */
export class Directions {
  /** The mean luminance over all directions. */
  readonly mean: number;
  private readonly lights: number[][];
  private readonly chances: number[][];
  private readonly rowChances: number[];

  constructor({ width, height, data }: RadianceImage) {
    const texel = (x: number, y: number) => Math.floor((y * height) / ROWS) * width + Math.floor((x * width) / COLUMNS);
    this.lights = Array.from({ length: ROWS }, (_, y) =>
      Array.from({ length: COLUMNS }, (_, x) => luminance(data, texel(x + 0.5, y + 0.5) * 3)),
    );
    const shareOf = (y: number) =>
      (Math.cos((y / ROWS) * Math.PI) - Math.cos(((y + 1) / ROWS) * Math.PI)) / 2 / COLUMNS;
    const total = (rows: number[][], y: number) => rows[y].reduce((sum, value) => sum + value) * shareOf(y);
    this.mean = this.lights.reduce((sum, _, y) => sum + total(this.lights, y), 0);
    this.chances = this.lights.map((row) =>
      row.map((light) => EVEN_SHARE + (1 - EVEN_SHARE) * (light / this.mean || 0)),
    );
    this.rowChances = this.chances.map((_, y) => total(this.chances, y));
  }

  /**
   * One of `count` directions, then the light that it stands for, of which all come to about 1. They are a Fibonacci
   * lattice, in an order that keeps every first few spread out.
   */
  at(order: number, count: number): number[] {
    const index = (order * latticeStep(count)) % count;
    const v = invert(this.rowChances, (index + 0.5) / count);
    const y = Math.floor(v);
    const u = invert(this.chances[y], (index * GOLDEN) % 1);
    const weight = (this.lights[y][Math.floor(u)] / this.mean || 0) / this.chances[y][Math.floor(u)];
    return [...directionAt(u / COLUMNS, v / ROWS), weight / count];
  }
}

/** A step that visits all of `count` places. Near the golden section, it spreads them most evenly. */
export function latticeStep(count: number): number {
  const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));
  let step = Math.round(count * 0.382);
  while (greatestDivisor(step, count) !== 1) step++;
  return step;
}
