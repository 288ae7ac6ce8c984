// The connected parts of a patch that no other group holds on to.
import { vec3d } from 'wgpu-matrix';
import { boundsOf, boxAround, type Vec3 } from '../bounds.js';
import { scratch } from '../scratch.js';
import { surfaceArea } from '../triangles.js';
import { Hold, type Patch } from './patch.js';

export interface Island {
  /** Names the island, in a patch and in what is simplified from it. */
  root: number;
  indices: Uint32Array;
  center: Vec3;
  area: number;
}

const HELD = -1;
const [linkScratch, rootScratch] = [0, 1].map(() => scratch(Int32Array));
const heldScratch = scratch(Uint8Array);

/** For each vertex, one vertex of its connected part; or `HELD`, if another group holds on to that part. */
export function findIslands({ indices, places, holds }: Patch) {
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

export function listIslands(
  indices: Uint32Array,
  positions: Float32Array,
  roots: Int32Array,
): { free: Island[]; held: Uint32Array } {
  const held: number[] = [];
  const lists = new Map<number, number[]>();
  for (const vertex of indices) {
    const root = roots[vertex];
    if (root !== HELD && !lists.has(root)) lists.set(root, []);
    (lists.get(root) ?? held).push(vertex);
  }
  const free = [...lists].map(([root, list]) => {
    const own = Uint32Array.from(list);
    return {
      root,
      indices: own,
      center: boxAround(boundsOf(positions, 3, own)).center,
      area: surfaceArea(own, positions, 3),
    };
  });
  return { free, held: Uint32Array.from(held) };
}

/** Scales an island across its longest axis, and returns the farthest that a vertex moved. */
export function widen({ indices }: Island, factor: number, from: Float32Array, to: Float32Array): number {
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
