import { ClusterGrower } from './grower.js';
import { CLUSTER_INDICES, MAX_CLUSTER_VERTICES } from './layout.js';

/** Triangles in the order of their clusters. */
export interface Cut {
  indices: Uint32Array;
  /** Where each cluster's indices end. */
  clusterEnds: number[];
}

export function clustersOf({ indices, clusterEnds }: Cut): Uint32Array[] {
  return clusterEnds.map((end, i) => indices.subarray(i > 0 ? clusterEnds[i - 1] : 0, end));
}

/** Reorders triangles, in place, into clusters. `places` gives vertices at one position one number. */
export function cutIntoClusters(
  indices: Uint32Array,
  positions: Float32Array,
  stride: number,
  places: Uint32Array,
): Cut {
  if (indices.length <= CLUSTER_INDICES && Math.min(places.length, indices.length) <= MAX_CLUSTER_VERTICES)
    return { indices, clusterEnds: [indices.length] };
  const grower = new ClusterGrower(indices, positions, stride, places);
  const clusterEnds: number[] = [];
  for (let end = 0; end < indices.length; clusterEnds.push(end)) end = grower.grow();
  return { indices, clusterEnds };
}

/** A line from a to b becomes the triangles aab and bba, which the vertex function widens. A point has a = b. */
export function cutIntoQuads(indices: Uint32Array, corners: number): Cut {
  const quads = new Uint32Array((indices.length / corners) * 6);
  for (let from = 0, to = 0; from < indices.length; from += corners, to += 6) {
    quads.fill(indices[from], to, to + 6).fill(indices[from + corners - 1], to + 2, to + 5);
  }
  const length = Math.ceil(quads.length / CLUSTER_INDICES);
  return {
    indices: quads,
    clusterEnds: Array.from({ length }, (_, i) => Math.min((i + 1) * CLUSTER_INDICES, quads.length)),
  };
}

export function concatenate(lists: readonly Uint32Array[]): Uint32Array {
  const joined = new Uint32Array(lists.reduce((sum, list) => sum + list.length, 0));
  let at = 0;
  for (const list of lists) {
    joined.set(list, at);
    at += list.length;
  }
  return joined;
}
