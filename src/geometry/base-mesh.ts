import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { type Bounds, boundsOf } from './bounds.js';
import { isClosed } from './closed.js';
import { type Cut, cutIntoClusters, cutIntoQuads } from './clusters.js';
import type { DeformationColumns } from './deformation.js';
import { finestStep, snapToGrid } from './grid.js';
import { type CheckedMesh, cornersOf, type Topology } from './mesh-data.js';
import { isFaceted, openPlaces } from './triangles.js';
import { interleave, placesOf, type Vertices, weld } from './vertices.js';

/** A mesh at full detail: welded, on its grid and in clusters. Its levels of detail are built from this. */
export interface BaseMesh extends Cut {
  topology: Topology;
  vertices: Vertices;
  bounds: Bounds;
  /** Whether it bounds a solid. */
  closed: boolean;
  /** Every position is a multiple of it. */
  gridStep: number;
  /** Only where full detail is shaded flat, and the normals are for coarser levels: their error at each vertex. */
  facetErrors?: Float32Array;
}

/** Must have resolved before a mesh is built. */
export const geometryReady: Promise<unknown> = MeshoptSimplifier.ready;

/**
 * Flat shading gives the same picture, and without its normals a faceted mesh welds and simplifies. A plane gains nothing
 * by that, and it and a deformed mesh need their normals once they bend.
 */
export function dropFacetNormals(mesh: CheckedMesh): void {
  const { topology, positions, normals, tangents } = mesh;
  const mayDrop =
    topology === 'triangles' && normals && !tangents && normals.some((value, i) => value !== normals[i % 3]);
  if (mayDrop && isFaceted(mesh.indices, positions, normals)) mesh.normals = undefined;
}

/** The result is in scratch memory, and good until the next call. A tile's grid follows from the box of the `whole`. */
export function buildBaseMesh(mesh: CheckedMesh, columns?: DeformationColumns, whole?: Bounds): BaseMesh {
  const { topology } = mesh;
  const { vertices, indices: welded } = weld(interleave(mesh, columns), mesh.indices);
  const { floats, stride } = vertices;
  const unsnapped = whole ?? boundsOf(floats, stride);
  const places = topology === 'triangles' ? placesOf(vertices) : undefined;
  const open = places && openPlaces(welded, places);
  const closed = !whole && !!places && !!open && isClosed(vertices, unsnapped, welded, places, open);
  snapToGrid(vertices, unsnapped, welded, places, open);
  const { indices, clusterEnds } = places
    ? cutIntoClusters(welded, floats, stride, places)
    : cutIntoQuads(welded, cornersOf(topology));
  return {
    topology,
    vertices,
    indices,
    clusterEnds,
    bounds: boundsOf(floats, stride),
    closed,
    gridStep: finestStep(unsnapped),
  };
}
