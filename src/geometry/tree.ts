// The tree over a packed mesh's clusters. A node holds the parents of its clusters, and has the greatest of their errors.
import { Cluster, clustersUnder, Directory, LodBounds, TREE_FAN, treeHeight } from './layout.js';
import { enclose, type LodSphere } from './lod/spheres.js';
import { fromHighHalf, highHalfAbove } from './quantize.js';

/** Two views of the memory that a mesh is in. */
export interface Words {
  u32: Uint32Array;
  f32: Float32Array;
}

const NOTHING: LodSphere = { center: [0, 0, 0], radius: 0, error: 0, page: 0 };

/** For each height from 1 that culling tests. */
function nodeCounts(clusters: number): number[] {
  return Array.from({ length: treeHeight(clusters) - 1 }, (_, i) => Math.ceil(clusters / clustersUnder(i + 1)));
}

export function treeQuads(clusters: number): number {
  if (treeHeight(clusters) === 1) return 0;
  return nodeCounts(clusters).reduce((sum, count) => sum + count, 0) * LodBounds.quads;
}

/** Notes in the directory of the mesh at `address` that its nodes start `offset` quads on. */
export function placeTree({ u32 }: Words, address: number, clusters: number, offset: number): void {
  let next = offset;
  for (const [i, count] of nodeCounts(clusters).entries()) {
    u32[address * 4 + Directory.at.nodeOffsets + i] = next;
    next += count;
  }
}

/** Writes the nodes above the clusters from `first` to `end`. A cluster of zeros is not there, and counts for nothing. */
export function fitTree(
  words: Words,
  address: number,
  clusters: number,
  [first, end]: number[],
  onWritten?: (address: number, quads: number) => void,
): void {
  const counts = nodeCounts(clusters);
  const nodesAt = (i: number) => address + words.u32[address * 4 + Directory.at.nodeOffsets + i];
  for (let i = 0; i < counts.length; i++) {
    const size = clustersUnder(i + 1);
    const [from, to] = [Math.floor(first / size), Math.ceil(end / size)];
    for (let node = from; node < to; node++) {
      const below =
        i === 0
          ? parentsOf(words, address, node * size, Math.min((node + 1) * size, clusters))
          : readRow(words, nodesAt(i - 1) + node * TREE_FAN, Math.min(counts[i - 1] - node * TREE_FAN, TREE_FAN));
      writeBounds(words, nodesAt(i) + node, below.length > 0 ? enclose(below, 0) : NOTHING);
    }
    onWritten?.(nodesAt(i) + from, to - from);
  }
}

export function writeBounds({ u32, f32 }: Words, address: number, { center, radius, error }: LodSphere): void {
  f32.set(center, address * 4 + LodBounds.at.center);
  u32[address * 4 + LodBounds.at.radiusAndError] = highHalfAbove(radius) | (highHalfAbove(error) << 16);
}

function readBounds({ u32, f32 }: Words, address: number): LodSphere {
  const at = address * 4 + LodBounds.at.center;
  const both = u32[address * 4 + LodBounds.at.radiusAndError];
  const center: LodSphere['center'] = [f32[at], f32[at + 1], f32[at + 2]];
  return { center, radius: fromHighHalf(both & 0xffff), error: fromHighHalf(both >>> 16), page: 0 };
}

function readRow(words: Words, address: number, count: number): LodSphere[] {
  return Array.from({ length: count }, (_, i) => readBounds(words, address + i)).filter(({ error }) => error > 0);
}

function parentsOf(words: Words, address: number, first: number, end: number): LodSphere[] {
  const spheres: LodSphere[] = [];
  for (let cluster = first, last = 0; cluster < end; cluster++) {
    const at = address * 4 + Directory.words + cluster * Cluster.words;
    const parent = words.u32[at + Cluster.at.parent];
    const offset = parent || words.u32[at + Cluster.at.source];
    if (offset === 0 || (parent === last && parent !== 0)) continue;
    const sphere = readBounds(words, (address + offset) >>> 0);
    // Nothing can stand in for the root.
    if (parent === 0) sphere.error = Infinity;
    spheres.push(sphere);
    last = parent;
  }
  return spheres;
}
