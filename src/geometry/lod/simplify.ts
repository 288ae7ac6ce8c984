import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { surfaceArea } from '../triangles.js';
import { Hold, type Patch } from './patch.js';
import { thinOut } from './thin-out.js';

export interface Simplified {
  /** Into the patch's vertices. Never empty. */
  indices: Uint32Array;
  error: number;
  /** New positions for all of the patch's vertices, if any moved. */
  positions?: Float32Array;
}

/** An attempt that keeps more than this share of the triangles is stuck. */
const STUCK = 0.8;
/** Smoothing loses up to this share of the area in a level. More means that thin parts or islands are vanishing. */
const NORMAL_AREA_LOSS = 0.15;
/** Moving an open edge can open a crack to the next mesh, so it waits until the group is this many pixels in radius. */
const OPEN_EDGE_RADIUS_PIXELS = 12;
const [LOCK, PROTECT] = [1, 2];

/** Halves a patch, by the gentlest means that works. Vertices that other groups share never move. */
export function simplify(patch: Patch, radius: number): Simplified {
  const { indices, positions, holds } = patch;
  const target = Math.max(Math.floor(indices.length / 6), 1) * 3;
  const isProgress = (result: Simplified) =>
    result.indices.length > 0 && result.indices.length <= indices.length * STUCK;
  const area = surfaceArea(indices, positions, 3);
  // Quadrics do not see a rod that collapses onto its own axis, so area that is lost counts as error too.
  const lostArea = (result: Simplified) =>
    Math.max(area * (1 - NORMAL_AREA_LOSS) - surfaceArea(result.indices, positions, 3), 0);

  let result = collapse(patch, target, Hold.SHARED | Hold.OPEN, Hold.SEAM);
  let lost = lostArea(result);
  if (isProgress(result) && lost === 0) return result;
  const thinned = thinOut(patch, radius);
  if (thinned && isProgress(thinned)) return thinned;

  if (!isProgress(result)) {
    result = collapse(patch, target, Hold.SHARED | Hold.OPEN, 0);
    if (!isProgress(result)) {
      result = collapse(patch, target, Hold.SHARED, Hold.SEAM);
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
    lost = lostArea(result);
  }
  return { indices: result.indices, error: Math.max(result.error, Math.sqrt(lost) / 2) };
}

function collapse(patch: Patch, target: number, locked: number, protectedHolds: number): Simplified {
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
    1e30,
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
  const [kept, relativeError] = MeshoptSimplifier.simplifySloppy(indices, positions, stride, locks, target, 1e30);
  const size = MeshoptSimplifier.getScale(positions, stride);
  // It ignores attributes, so its error is doubled.
  return kept.length > 0
    ? { indices: kept, error: relativeError * size * 2 }
    : { indices: indices.slice(0, 3), error: size };
}
