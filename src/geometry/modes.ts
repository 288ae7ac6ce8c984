import type { Topology } from './mesh-data.js';

export interface Mode {
  name: string;
  topology: Topology;
  /** How many primitives `n` indices make. */
  count(n: number): number;
  /** Which indices primitive `i` takes, where that is not simply the next ones. */
  corners?(i: number, n: number): number[];
}

/** glTF's primitive modes, by their number. Indices that are left over are dropped, as a GPU does. */
export const MODES = [
  { name: 'points', topology: 'points', count: (n) => n },
  { name: 'lines', topology: 'lines', count: (n) => Math.floor(n / 2) },
  { name: 'line-loop', topology: 'lines', count: (n) => (n < 2 ? 0 : n), corners: (i, n) => [i, (i + 1) % n] },
  { name: 'line-strip', topology: 'lines', count: (n) => n - 1, corners: (i) => [i, i + 1] },
  { name: 'triangles', topology: 'triangles', count: (n) => Math.floor(n / 3) },
  {
    name: 'triangle-strip',
    topology: 'triangles',
    count: (n) => n - 2,
    corners: (i) => [i, i + 1 + (i % 2), i + 2 - (i % 2)],
  },
  { name: 'triangle-fan', topology: 'triangles', count: (n) => n - 2, corners: (i) => [i + 1, i + 2, 0] },
] as const satisfies Mode[];
