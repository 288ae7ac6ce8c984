// Leaves, rods and other small islands cannot be simplified, only dropped. Dropping every other one and widening the
// rest keeps the area that they cover (after Cook et al., "Stochastic Simplification of Aggregate Detail", 2007).

import { vec3d } from 'wgpu-matrix';

import { concatenate } from '../clusters.js';
import { curveOrder } from '../curve.js';

import { findIslands, listIslands, widen } from './islands.js';
import { Hold, type Patch } from './patch.js';
import type { Simplified } from './simplify.js';

const MIN_ISLANDS = 8;

/** Undefined if the patch has too few islands, or they have more than `maxTriangles` each on average. */
export function thinOut(patch: Patch, maxTriangles: number): Simplified | undefined {
  const { roots, freeIslands, freeTriangles } = findIslands(patch);
  if (freeIslands < MIN_ISLANDS || freeTriangles > freeIslands * maxTriangles) return undefined;
  const { free, held } = listIslands(patch.indices, patch.positions, roots);
  const centers = Float32Array.from(free.flatMap(({ center }) => center));
  const islands = Array.from(curveOrder(centers, 3), (i) => free[i]);

  const positions = patch.positions.slice();
  const kept = [held];
  const errors: number[] = [];
  for (let i = 0; i < islands.length; i += 2) {
    // Of two neighbours the larger stands for both, so none is widened more than twice.
    const [larger, smaller] = islands.slice(i, i + 2).sort((a, b) => b.area - a.area);
    kept.push(larger.indices);
    if (!smaller || larger.area === 0) continue;
    const moved = widen(larger, 1 + smaller.area / larger.area, patch.positions, positions);
    // Half of the pair's area has moved by the distance between the two.
    errors.push(Math.max(moved, vec3d.distance(larger.center, smaller.center) / 2));
  }
  // The curve jumps now and then, and a mass of leaves is judged as a whole: so the median, and not the worst.
  return { indices: concatenate(kept), error: errors.sort((a, b) => a - b)[errors.length >> 1] ?? 0, positions };
}

/**
 * A rod that loses sides gets thinner, and a mass of rods paler. This widens each closed island back to its area,
 * where that moves it no farther than the error that `result` already has.
 */
export function regainArea(patch: Patch, result: Simplified): Simplified {
  const { roots, freeIslands } = findIslands(patch);
  if (freeIslands < MIN_ISLANDS) return result;
  const areas = new Map(listIslands(patch.indices, patch.positions, roots).free.map(({ root, area }) => [root, area]));
  const positions = patch.positions.slice();
  for (const island of listIslands(result.indices, patch.positions, roots).free) {
    const factor = (areas.get(island.root) as number) / island.area;
    if (!(factor > 1 && factor < 2) || island.indices.some((vertex) => patch.holds[vertex] & Hold.OPEN)) continue;
    if (widen(island, factor, patch.positions, positions) > result.error) widen(island, 1, patch.positions, positions);
  }
  return { ...result, positions };
}
