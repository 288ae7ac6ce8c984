import { MeshoptClusterizer } from 'meshoptimizer/clusterizer';
import { MAX_CLUSTER_TRIANGLES, MAX_CLUSTER_VERTICES } from './layout.js';
import { type CheckedMesh, cornersOf } from './mesh-data.js';

export interface ClusterIndices {
  /** Indices into the mesh's vertices. */
  vertices: ArrayLike<number>;
  /** Three indices into `vertices` for each triangle. */
  triangles: ArrayLike<number>;
}

/** How much clusters favour like normals over a compact shape. Facing culls more, and occlusion a little less. */
const CONE_WEIGHT = 0.25;

/** Must have resolved before `cutIntoClusters` is called. */
export const clusterizerReady: Promise<void> = MeshoptClusterizer.ready;

/** Cuts a mesh into clusters that hold each of its primitives once, with the winding kept. */
export function cutIntoClusters({ positions, indices, topology }: CheckedMesh): ClusterIndices[] {
  if (topology !== 'triangles') return cutIntoQuads(indices, cornersOf(topology));
  const vertexCount = positions.length / 3;
  if (indices.length <= MAX_CLUSTER_TRIANGLES * 3 && vertexCount <= MAX_CLUSTER_VERTICES) return [localise(indices)];
  const meshlets = MeshoptClusterizer.buildMeshlets(
    indices,
    positions,
    3,
    MAX_CLUSTER_VERTICES,
    MAX_CLUSTER_TRIANGLES,
    CONE_WEIGHT,
  );
  return Array.from({ length: meshlets.meshletCount }, (_, i) => MeshoptClusterizer.extractMeshlet(meshlets, i));
}

/** A line from a to b becomes the triangles aab and bba, which the vertex function widens. A point has a = b. */
function cutIntoQuads(indices: Uint32Array, corners: number): ClusterIndices[] {
  const clusters: ClusterIndices[] = [];
  const stride = (MAX_CLUSTER_TRIANGLES / 2) * corners;
  for (let first = 0; first < indices.length; first += stride) {
    const triangles: number[] = [];
    for (let i = first; i < Math.min(first + stride, indices.length); i += corners) {
      const a = indices[i];
      const b = indices[i + corners - 1];
      triangles.push(a, a, b, b, b, a);
    }
    clusters.push(localise(triangles));
  }
  return clusters;
}

/** One cluster of the given triangles, with only the vertices that they use. */
function localise(indices: ArrayLike<number>): ClusterIndices {
  const local = new Map<number, number>();
  const triangles = new Uint8Array(indices.length);
  for (let i = 0; i < indices.length; i++) {
    triangles[i] = local.get(indices[i]) ?? local.size;
    local.set(indices[i], triangles[i]);
  }
  return { vertices: [...local.keys()], triangles };
}
