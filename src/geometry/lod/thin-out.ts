// Leaves, rods and other small islands cannot be simplified, only dropped. Dropping every other one and widening the
// rest keeps the area that they cover (after Cook et al., "Stochastic Simplification of Aggregate Detail", 2007).

import { vec3d } from 'wgpu-matrix';
import { boundsOf, boxAround, type Vec3 } from '../bounds.js';
import { concatenate } from '../clusters.js';
import { curveOrder } from '../curve.js';
import { scratch } from '../scratch.js';
import { surfaceArea } from '../triangles.js';
import { Hold, type Patch } from './patch.js';
import type { Simplified } from './simplify.js';

const MIN_ISLANDS = 8;

interface Island {
  indices: Uint32Array;
  center: Vec3;
  area: number;
}

/** Undefined if the patch has too few islands, or they have more than `maxTriangles` each on average. */
export function thinOut(patch: Patch, maxTriangles: number): Simplified | undefined {
  const { roots, freeIslands, freeTriangles } = findIslands(patch);
  if (freeIslands < MIN_ISLANDS || freeTriangles > freeIslands * maxTriangles) return undefined;
  const { free, held } = listIslands(patch, roots);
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

const HELD = -1;
const [linkScratch, rootScratch] = [0, 1].map(() => scratch(Int32Array));
const heldScratch = scratch(Uint8Array);

/** For each vertex, one vertex of its connected part; or `HELD`, if another group holds on to that part. */
function findIslands({ indices, places, holds }: Patch) {
  const links = linkScratch(places.length);
  links.set(places);
  for (let i = 0; i < indices.length; i += 3) {
    const root = rootOf(links, indices[i]);
    links[rootOf(links, indices[i + 1])] = root;
    links[rootOf(links, indices[i + 2])] = root;
  }
  const isHeld = heldScratch(places.length);
  for (let vertex = 0; vertex < places.length; vertex++) isHeld[rootOf(links, vertex)] |= holds[vertex] & Hold.SHARED;
  const roots = rootScratch(places.length);
  let freeIslands = 0;
  for (let vertex = 0; vertex < places.length; vertex++) {
    const root = rootOf(links, vertex);
    roots[vertex] = isHeld[root] ? HELD : root;
    if (roots[vertex] === vertex) freeIslands++;
  }
  let freeTriangles = 0;
  for (let i = 0; i < indices.length; i += 3) if (roots[indices[i]] !== HELD) freeTriangles++;
  return { roots, freeIslands, freeTriangles };
}

function rootOf(links: Int32Array, start: number): number {
  let vertex = start;
  for (; links[vertex] !== vertex; vertex = links[vertex]) links[vertex] = links[links[vertex]];
  return vertex;
}

function listIslands({ indices, positions }: Patch, roots: Int32Array): { free: Island[]; held: Uint32Array } {
  const held: number[] = [];
  const lists = new Map<number, number[]>();
  for (const vertex of indices) {
    const root = roots[vertex];
    if (root !== HELD && !lists.has(root)) lists.set(root, []);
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
  const read = (vertex: number, out: Float64Array) =>
    vec3d.set(from[vertex * 3], from[vertex * 3 + 1], from[vertex * 3 + 2], out);
  // The mean lies in a flat island's plane, so the island stays flat.
  vec3d.zero(mean);
  for (const vertex of indices) vec3d.addScaled(mean, read(vertex, point), 1 / indices.length, mean);
  vec3d.zero(axis);
  for (const vertex of indices) {
    vec3d.subtract(read(vertex, point), mean, offset);
    if (vec3d.lengthSq(offset) > vec3d.lengthSq(axis)) vec3d.copy(offset, axis);
  }
  let moved = 0;
  for (const vertex of indices) {
    vec3d.subtract(read(vertex, point), mean, offset);
    vec3d.addScaled(offset, axis, -vec3d.dot(offset, axis) / vec3d.lengthSq(axis), offset);
    to.set(vec3d.addScaled(point, offset, factor - 1, point), vertex * 3);
    moved = Math.max(moved, vec3d.length(offset) * (factor - 1));
  }
  return moved;
}

const [mean, axis, point, offset] = [0, 1, 2, 3].map(() => vec3d.create());
