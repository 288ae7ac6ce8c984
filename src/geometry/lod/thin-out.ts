// Leaves, rods and other small islands cannot be simplified, only dropped. Dropping every other one and widening the
// rest keeps the area that they cover (after Cook et al., "Stochastic Simplification of Aggregate Detail", 2007).
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { boundsOf, boxAround, type Vec3 } from '../bounds.js';
import { concatenate } from '../clusters.js';
import { surfaceArea } from '../triangles.js';
import { curveRanks } from './partition.js';
import { Hold, type Patch } from './patch.js';
import type { Simplified } from './simplify.js';

const MIN_ISLANDS = 8;

interface Island {
  indices: Uint32Array;
  center: Vec3;
  area: number;
}

/** Undefined if the patch has too few islands. */
export function thinOut(patch: Patch): Simplified | undefined {
  const { free, held } = findIslands(patch);
  if (free.length < MIN_ISLANDS) return undefined;
  const ranks = curveRanks(free.map(({ center }) => center));
  const islands = [...free.keys()].sort((a, b) => ranks[a] - ranks[b]).map((i) => free[i]);

  const positions = patch.positions.slice();
  const kept = [held];
  let error = 0;
  for (let i = 0; i < islands.length; i += 2) {
    // Of two neighbours the larger stands for both, so none is widened more than twice.
    const [larger, smaller] = islands.slice(i, i + 2).sort((a, b) => b.area - a.area);
    kept.push(larger.indices);
    if (smaller && larger.area > 0)
      error = Math.max(error, widen(larger, 1 + smaller.area / larger.area, patch.positions, positions));
  }
  // What is dropped is off by about the distance between islands, were they spread over the patch's outline.
  const spacing = (patch.radius * 2) / Math.sqrt(kept.length);
  return { indices: concatenate(kept), error: Math.max(error, spacing), positions };
}

/** The connected parts that no other group holds on to, and all other triangles. */
function findIslands({ indices, positions, holds }: Patch): { free: Island[]; held: Uint32Array } {
  const links = MeshoptSimplifier.generatePositionRemap(positions, 3);
  const rootOf = (start: number) => {
    let vertex = start;
    for (; links[vertex] !== vertex; vertex = links[vertex]) links[vertex] = links[links[vertex]];
    return vertex;
  };
  for (let i = 0; i < indices.length; i++) links[rootOf(indices[i])] = rootOf(indices[i - (i % 3)]);
  const heldRoots = new Set([...holds.keys()].filter((vertex) => holds[vertex] & Hold.SHARED).map(rootOf));

  const held: number[] = [];
  const lists = new Map<number, number[]>();
  for (const vertex of indices) {
    const root = rootOf(vertex);
    if (!heldRoots.has(root) && !lists.has(root)) lists.set(root, []);
    (lists.get(root) ?? held).push(vertex);
  }
  const free = [...lists.values()].map((list) => {
    const own = Uint32Array.from(list);
    return {
      indices: own,
      center: boxAround(boundsOf(positions, 3, own)).center,
      area: surfaceArea(own, positions, 3),
    };
  });
  return { free, held: Uint32Array.from(held) };
}

/** Scales an island across its longest axis, and returns the farthest that a vertex moved. */
function widen({ indices }: Island, factor: number, from: Float32Array, to: Float32Array): number {
  const points = [...new Set(indices)].map((vertex) => ({
    vertex,
    at: [...from.subarray(vertex * 3, vertex * 3 + 3)],
  }));
  const minus = (a: number[], b: number[]) => a.map((value, axis) => value - b[axis]);
  const dot = (a: number[], b: number[]) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  const farthestFrom = (origin: number[]) =>
    points
      .map(({ at }) => minus(at, origin))
      .reduce((best, offset) => (dot(offset, offset) > dot(best, best) ? offset : best));
  // The mean lies in a flat island's plane, so the island stays flat.
  const mean = [0, 1, 2].map((axis) => points.reduce((sum, { at }) => sum + at[axis], 0) / points.length);
  const along = farthestFrom(mean);
  let moved = 0;
  for (const { vertex, at } of points) {
    const offset = minus(at, mean);
    const share = dot(offset, along) / dot(along, along);
    const push = offset.map((value, axis) => (value - along[axis] * share) * (factor - 1));
    to.set(
      at.map((value, axis) => value + push[axis]),
      vertex * 3,
    );
    moved = Math.max(moved, Math.sqrt(dot(push, push)));
  }
  return moved;
}
