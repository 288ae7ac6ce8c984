import { MeshoptClusterizer } from 'meshoptimizer/clusterizer';
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { type Bounds, boundsOf } from './bounds.js';
import { concatenate, cutIntoClusters, cutIntoQuads } from './clusters.js';
import { finestStep, snapToGrid } from './grid.js';
import { checkMesh, cornersOf, type MeshData, type Topology } from './mesh-data.js';
import { isFaceted } from './triangles.js';
import { interleave, type Vertices, weld } from './vertices.js';

/** A mesh at full detail: welded, on its grid and in clusters. Its levels of detail are built from this. */
export interface BaseMesh {
  topology: Topology;
  vertices: Vertices;
  /** The clusters' triangles, one after the other. */
  indices: Uint32Array;
  /** How many of the indices each cluster has. */
  clusterSizes: number[];
  bounds: Bounds;
  /** Every position is a multiple of it. */
  gridStep: number;
}

/** Must have resolved before a mesh is built. */
export const geometryReady: Promise<unknown> = Promise.all([MeshoptClusterizer.ready, MeshoptSimplifier.ready]);

export function buildBaseMesh(data: MeshData): BaseMesh {
  const mesh = checkMesh(data);
  const { topology, positions, normals, tangents } = mesh;
  const isSurface = topology === 'triangles';
  // Flat shading gives the same picture, and without its normals a faceted mesh welds and simplifies.
  if (isSurface && normals && !tangents && isFaceted(mesh.indices, positions, normals)) mesh.normals = undefined;
  const { vertices, indices } = weld(interleave(mesh), mesh.indices);
  const unsnapped = boundsOf(vertices.floats, vertices.stride);
  snapToGrid(vertices, isSurface ? indices : undefined, unsnapped);
  const clusters = isSurface
    ? cutIntoClusters(indices, vertices.floats, vertices.stride)
    : cutIntoQuads(indices, cornersOf(topology));
  return {
    topology,
    vertices,
    indices: clusters.length > 1 ? concatenate(clusters) : clusters[0],
    clusterSizes: clusters.map((cluster) => cluster.length),
    bounds: boundsOf(vertices.floats, vertices.stride),
    gridStep: finestStep(unsnapped),
  };
}
