import { checkNumbers, invalid } from '../check.js';

/** How a camera maps what is before it to NDC: `scale` times right and up, over w, plus `offset`. */
export interface Lens {
  perspective: boolean;
  scale: [number, number];
  offset: [number, number];
  near: number;
  /** It can be Infinity. */
  far: number;
  /** A host's depth is `(a * d + b) / (c * d + e)` of the distance ahead; these are a, b, c and e. */
  hostDepth: number[];
  /** Whether the host's depth falls with distance. */
  reversed: boolean;
}

const ZERO_ENTRIES = [1, 2, 3, 4, 6, 7];

/** Reads a WebGPU projection matrix, which may be off centre, reversed or without a far plane. */
export function lensOf(matrix: ArrayLike<number>): Lens {
  const given = Array.from(checkNumbers('projection', matrix, 16));
  const perspective = given[11] !== 0;
  const p = given.map((value) => value / (perspective ? -given[11] : given[15]));
  const reversed = p[14] * p[11] < p[10] * p[15];
  const distanceAt = (depth: number) => (p[14] - depth * p[15]) / (p[10] - depth * p[11]);
  const [near, end] = (reversed ? [1, 0] : [0, 1]).map(distanceAt);
  const far = end > near ? end : Infinity;
  const isPlain = [...ZERO_ENTRIES, ...(perspective ? [12, 13, 15] : [8, 9])].every((i) => p[i] === 0);
  if (!(isPlain && given[11] <= 0 && p[0] > 0 && p[5] > 0 && Number.isFinite(near) && (near > 0 || !perspective))) {
    throw invalid(
      'projection must be a column-major perspective or orthographic matrix that looks down -Z, ' +
        'with depth from 0 to 1, no flip and no oblique plane',
    );
  }
  const offset: [number, number] = perspective ? [-p[8], -p[9]] : [p[12], p[13]];
  return { perspective, scale: [p[0], p[5]], offset, near, far, hostDepth: [-p[10], p[14], -p[11], p[15]], reversed };
}
