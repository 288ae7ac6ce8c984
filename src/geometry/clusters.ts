import { MeshoptClusterizer } from 'meshoptimizer/clusterizer';
import { MAX_CLUSTER_TRIANGLES, MAX_CLUSTER_VERTICES } from './layout.js';

export const CLUSTER_INDICES = MAX_CLUSTER_TRIANGLES * 3;
/** How much clusters favour like normals over a compact shape. Facing culls more, and occlusion a little less. */
const CONE_WEIGHT = 0.25;

/** Cuts triangles into clusters that hold each once, with its winding. `positions` are `stride` numbers apart. */
export function cutIntoClusters(indices: Uint32Array, positions: Float32Array, stride: number): Uint32Array[] {
  const vertexCount = Math.min(positions.length / stride, indices.length);
  if (indices.length <= CLUSTER_INDICES && vertexCount <= MAX_CLUSTER_VERTICES) return [indices];
  const { meshlets, vertices, triangles, meshletCount } = MeshoptClusterizer.buildMeshlets(
    indices,
    positions,
    stride,
    MAX_CLUSTER_VERTICES,
    MAX_CLUSTER_TRIANGLES,
    CONE_WEIGHT,
  );
  const ordered = new Uint32Array(indices.length);
  const clusters: Uint32Array[] = [];
  for (let meshlet = 0, end = 0; meshlet < meshletCount; meshlet++) {
    const firstVertex = meshlets[meshlet * 4];
    const firstIndex = meshlets[meshlet * 4 + 1];
    const triangleCount = meshlets[meshlet * 4 + 3];
    const start = end;
    for (let i = 0; i < triangleCount * 3; i++) ordered[end++] = vertices[firstVertex + triangles[firstIndex + i]];
    clusters.push(ordered.subarray(start, end));
  }
  return clusters;
}

/** A line from a to b becomes the triangles aab and bba, which the vertex function widens. A point has a = b. */
export function cutIntoQuads(indices: Uint32Array, corners: number): Uint32Array[] {
  const quads = new Uint32Array((indices.length / corners) * 6);
  for (let from = 0, to = 0; from < indices.length; from += corners, to += 6) {
    quads.fill(indices[from], to, to + 6).fill(indices[from + corners - 1], to + 2, to + 5);
  }
  return Array.from({ length: Math.ceil(quads.length / CLUSTER_INDICES) }, (_, i) =>
    quads.subarray(i * CLUSTER_INDICES, (i + 1) * CLUSTER_INDICES),
  );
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
