import type { Bounds } from '../geometry/bounds.js';
import { Mesh } from './layout.js';
import type { Anchor } from './spaces.js';

const { center: CENTER, extent: EXTENT } = Mesh.at;

/**
 * Grows `bounds` to hold the mesh whose record starts at `tables[mesh]`, placed within an anchor by the matrix at
 * `m[at]`. It runs for every instance of a scene, so it reads the records in place and makes no product of matrices.
 */
export function includeInstance(
  { min, max }: Bounds,
  { space, pivot }: Anchor,
  m: Float32Array,
  at: number,
  tables: Float32Array,
  mesh: number,
): void {
  const outer = space.worldFromLocal;
  const x = tables[mesh + CENTER];
  const y = tables[mesh + CENTER + 1];
  const z = tables[mesh + CENTER + 2];
  const width = tables[mesh + EXTENT];
  const height = tables[mesh + EXTENT + 1];
  const depth = tables[mesh + EXTENT + 2];
  const middleX = m[at] * x + m[at + 4] * y + m[at + 8] * z + m[at + 12] + pivot[0];
  const middleY = m[at + 1] * x + m[at + 5] * y + m[at + 9] * z + m[at + 13] + pivot[1];
  const middleZ = m[at + 2] * x + m[at + 6] * y + m[at + 10] * z + m[at + 14] + pivot[2];
  if (width < 0 || !Number.isFinite(middleX + middleY + middleZ)) return;

  let scale = 0;
  for (let row = 0; row < 3; row++) {
    const u = outer[row];
    const v = outer[row + 4];
    const w = outer[row + 8];
    const alongX = Math.abs(u * m[at] + v * m[at + 1] + w * m[at + 2]);
    const alongY = Math.abs(u * m[at + 4] + v * m[at + 5] + w * m[at + 6]);
    const alongZ = Math.abs(u * m[at + 8] + v * m[at + 9] + w * m[at + 10]);
    scale += alongX + alongY + alongZ;
    middle[row] = u * middleX + v * middleY + w * middleZ + outer[row + 12];
    reach[row] = alongX * width + alongY * height + alongZ * depth;
  }
  // A scale of zero is how files hide things.
  for (let row = 0; row < 3 && scale > 0; row++) {
    if (middle[row] - reach[row] < min[row]) min[row] = middle[row] - reach[row];
    if (middle[row] + reach[row] > max[row]) max[row] = middle[row] + reach[row];
  }
}

const middle = new Float64Array(3);
const reach = new Float64Array(3);
