import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { surfaceArea } from '../triangles.js';
import { Hold, type Patch } from './patch.js';
import { regainArea, thinOut } from './thin-out.js';

export interface Simplified {
  /** Into the patch's vertices. Never empty. */
  indices: Uint32Array;
  error: number;
  /** New positions for all of the patch's vertices, if any moved. */
  positions?: Float32Array;
}

/** An attempt that keeps more than this share of the triangles is stuck. */
const STUCK = 0.7;
const SHORT_OF_TARGET = 1.1;
const SIMILAR_ERROR = 1.25;
/** Smoothing loses up to this share of the area in a level. More means that thin parts or islands are vanishing. */
const NORMAL_AREA_LOSS = 0.15;
/** Islands this simple, such as rods, shrink with each collapse. Past a slight loss they are thinned out instead. */
const BARE_ISLAND_TRIANGLES = 16;
const SLIGHT_AREA_LOSS = 0.03;
/** Moving an open edge can open a crack to the next mesh, so it waits until the group is this many pixels in radius. */
const OPEN_EDGE_RADIUS_PIXELS = 11;
const [LOCK, PROTECT] = [1, 2];
const NO_LIMIT = 1e30;

/** Keeps `share` of a patch's triangles, by the gentlest means that works. What other groups share never moves. */
export function simplify(patch: Patch, share: number): Simplified {
  const { indices, positions, holds, radius } = patch;
  const target = Math.max(Math.floor((indices.length / 3) * share), 1) * 3;
  const isProgress = (result: Simplified) =>
    result.indices.length > 0 && result.indices.length <= indices.length * STUCK;
  const area = surfaceArea(indices, positions, 3);
  const thin = (maxTriangles: number) => {
    const thinned = thinOut(patch, maxTriangles);
    return thinned && isProgress(thinned) ? thinned : undefined;
  };
  const present = holds.reduce((all, hold) => all | hold, 0);
  // Holding edges and seams at any price would wreck what lies between them, so it goes only as far as this error.
  const price = present & (Hold.OPEN | Hold.SEAM) ? radius / OPEN_EDGE_RADIUS_PIXELS : NO_LIMIT;

  let result = collapse(patch, target, price, Hold.SHARED | Hold.OPEN, Hold.SEAM);
  // An attempt that stopped short at that price has paid for letting go of the edges, and memory gains by it.
  if (isProgress(result) && result.indices.length > target * SHORT_OF_TARGET) {
    const freed = collapse(patch, target, NO_LIMIT, Hold.SHARED, Hold.SEAM);
    freed.error = Math.max(freed.error, price);
    if (isProgress(freed) && freed.error < result.error * SIMILAR_ERROR) result = freed;
  }
  if (isProgress(result)) {
    const kept = surfaceArea(result.indices, positions, 3);
    if (kept >= area * (1 - SLIGHT_AREA_LOSS)) return result;
    if (kept >= area * (1 - NORMAL_AREA_LOSS)) return thin(BARE_ISLAND_TRIANGLES) ?? regainArea(patch, result);
  }
  if (share < 1 / 2) return simplify(patch, 1 / 2);
  const thinned = thin(Infinity);
  if (thinned) return thinned;
  if (!isProgress(result)) {
    result = collapse(patch, target, NO_LIMIT, Hold.SHARED, 0);
    if (!isProgress(result))
      result = cluster(
        indices,
        positions,
        3,
        target,
        holds.map((hold) => hold & Hold.SHARED),
      );
    result.error = Math.max(result.error, radius / OPEN_EDGE_RADIUS_PIXELS);
  }
  // Quadrics do not see a rod that collapses onto its own axis, so area that is lost counts as error too.
  const lost = Math.max(area * (1 - NORMAL_AREA_LOSS) - surfaceArea(result.indices, positions, 3), 0);
  return { indices: result.indices, error: Math.max(result.error, Math.sqrt(lost) / 2) };
}

function collapse(patch: Patch, target: number, maxError: number, locked: number, protectedHolds: number): Simplified {
  const { positions, attributes, weights, holds } = patch;
  const locks = holds.map((hold) => (hold & locked ? LOCK : 0) | (hold & protectedHolds ? PROTECT : 0));
  const [indices, error] = MeshoptSimplifier.simplifyWithAttributes(
    patch.indices,
    positions,
    3,
    attributes,
    weights.length,
    weights,
    locks,
    target,
    maxError,
    ['ErrorAbsolute', 'ErrorClamped', 'Permissive'],
  );
  return { indices, error };
}

/** Merges vertices by the cells of a grid, whatever the topology. It always gives a triangle. */
export function cluster(
  indices: Uint32Array,
  positions: Float32Array,
  stride: number,
  target: number,
  locks: Uint8Array | null,
): Simplified {
  const [kept, relativeError] = MeshoptSimplifier.simplifySloppy(indices, positions, stride, locks, target, NO_LIMIT);
  const size = MeshoptSimplifier.getScale(positions, stride);
  // It ignores attributes, so its error is doubled.
  return kept.length > 0
    ? { indices: kept, error: relativeError * size * 2 }
    : { indices: indices.slice(0, 3), error: size };
}
