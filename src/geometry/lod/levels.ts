// Builds a mesh's levels of detail: clusters are gathered into groups, each group is halved with its shared border
// held still and is cut into clusters again, up to one root (Karis et al., "Nanite: A Deep Dive", 2021).
import type { BaseMesh } from '../base-mesh.js';

import { clustersOf, concatenate, cutIntoClusters } from '../clusters.js';
import { snap } from '../grid.js';
import { CLUSTER_INDICES, MAX_CLUSTER_VERTICES, MAX_LEVELS } from '../layout.js';
import { openPlaces } from '../triangles.js';
import { columnsOf, copyVertex, placesOf } from '../vertices.js';
import { partition } from './partition.js';
import { extractPatch, Hold, type Patch, type Surface } from './patch.js';
import { cluster, simplify } from './simplify.js';
import { clusterOf, enclose, type LodCluster, type LodSphere, sphereAround } from './spheres.js';
import { thinPoints } from './thin-points.js';

/** Levels go on until there are this few triangles, so that a distant instance costs next to nothing. */
const ROOT_TRIANGLES = 16;
/** A mesh past either of these goes straight to a quarter, which saves a quarter of its memory and building time. */
const DENSE_CLUSTERS = 128;
const CREASED_VERTICES_PER_TRIANGLE = 0.6;
/** A level that keeps more than this share of the triangles would cost memory, and save nothing. */
const MIN_PROGRESS = 0.9;

/** The clusters of each level, from full detail to a single root. Moved vertices are added to the mesh's. */
export function buildLevels(mesh: BaseMesh): LodCluster[][] {
  return withRoot(mesh, addLevels(mesh, [fullDetail(mesh)], MAX_LEVELS - 1));
}

/** Full detail under a rough root, which is all that a frame needs to stay within its lists. */
export function quickLevels(mesh: BaseMesh): LodCluster[][] {
  return withRoot(mesh, [fullDetail(mesh)]);
}

/** Adds to one level until there are `most`, or no more is gained. Open vertices for which `isBorder` holds never move. */
export function addLevels(
  mesh: BaseMesh,
  levels: LodCluster[][],
  most: number,
  isBorder?: (vertex: number) => boolean,
): LodCluster[][] {
  const isHeavy =
    !levels[0][0].source &&
    (levels[0].length > DENSE_CLUSTERS ||
      mesh.vertices.count > (mesh.indices.length / 3) * CREASED_VERTICES_PER_TRIANGLE);
  let surface = mesh.topology === 'triangles' && surveySurface(mesh, mesh.indices, isBorder);
  for (
    let level = levels[0];
    mesh.topology !== 'lines' && indexCount(level) > ROOT_TRIANGLES * 3 && levels.length < most;
  ) {
    const next = surface
      ? reduce(mesh, surface, level, levels.length === 1 && isHeavy ? 1 / 4 : 1 / 2)
      : thinPoints(mesh, level);
    if (indexCount(next) > indexCount(level) * MIN_PROGRESS) {
      for (const each of level) each.parent = undefined;
      break;
    }
    if (surface && mesh.vertices.count > surface.places.length) {
      surface = surveySurface(mesh, concatenate(next.map(({ indices }) => indices)), isBorder);
    }
    levels.push(next);
    level = next;
  }
  return levels;
}

export function fullDetail(mesh: BaseMesh): LodCluster[] {
  return clustersOf(mesh).map((indices) => clusterOf(indices));
}

export function indexCount(level: LodCluster[]): number {
  return level.reduce((sum, { indices }) => sum + indices.length, 0);
}

/** Puts one cluster above the last level, if that has several. */
export function withRoot(mesh: BaseMesh, levels: LodCluster[][]): LodCluster[][] {
  const top = levels[levels.length - 1];
  return top.length === 1 ? levels : [...levels, [roughRoot(mesh, top)]];
}

export function roughRoot(mesh: BaseMesh, top: LodCluster[]): LodCluster {
  const { vertices, topology } = mesh;
  const isFull = !top[0].source;
  const all = isFull ? mesh.indices : concatenate(top.map(({ indices }) => indices));
  const around = sphereAround(vertices, isFull ? undefined : all);
  const indices =
    topology === 'triangles'
      ? cluster(
          all,
          vertices.floats.subarray(0, vertices.count * vertices.stride),
          vertices.stride,
          Math.min(MAX_CLUSTER_VERTICES, all.length),
          null,
        ).indices
      : Uint32Array.from(
          { length: CLUSTER_INDICES },
          (_, i) => all[Math.floor((Math.floor(i / 6) * all.length) / CLUSTER_INDICES) * 6 + (i % 6)],
        );
  // Nothing vouches for its looks, so it shows only as a speck, or when a frame's lists are full.
  const source = enclose([around, ...top.flatMap((each) => each.source ?? [])], around.radius);
  for (const each of top) each.parent = source;
  return clusterOf(indices, source);
}

function surveySurface(
  { vertices, facetErrors }: BaseMesh,
  indices: Uint32Array,
  isBorder?: (vertex: number) => boolean,
): Surface {
  const { words, count, stride, attributes } = vertices;
  const places = placesOf(vertices);
  const holds = new Uint8Array(count);
  const open = openPlaces(indices, places);
  const firstPainted = columnsOf(attributes).find(({ name }) => name !== 'NORMAL' && name !== 'TANGENT')?.at ?? stride;
  for (let vertex = 0; vertex < count; vertex++) {
    if (open[vertex] !== 0) holds[vertex] |= isBorder?.(vertex) ? Hold.BORDER | Hold.SHARED : Hold.OPEN;
    for (let i = firstPainted; i < stride; i++) {
      if (words[vertex * stride + i] !== words[places[vertex] * stride + i]) holds[places[vertex]] |= Hold.SEAM;
    }
  }
  return { vertices, hasRelief: facetErrors !== undefined, places, holds, numbers: new Uint32Array(count) };
}

/** Makes the next level. It reorders this one by group, so that neighbours in memory are neighbours in space. */
function reduce(mesh: BaseMesh, surface: Surface, level: LodCluster[], share: number): LodCluster[] {
  const groups = partition(
    level.map(({ indices }) => indices),
    mesh.vertices,
    surface.places,
  ).map((members) => members.map((i) => level[i]));
  const joined = groups.map((members) => concatenate(members.map(({ indices }) => indices)));
  holdSharedPlaces(surface, joined);
  for (const [i, each] of groups.flat().entries()) level[i] = each;

  return groups.flatMap((members, group) => {
    const patch = extractPatch(surface, joined[group]);
    const { indices, error, positions } = simplify(patch, share);
    const sources = positions ? moveVertices(mesh, patch, indices, positions) : patch.sources;
    const clusters = clustersOf(cutIntoClusters(indices, positions ?? patch.positions, 3, patch.places));
    for (const each of clusters) for (let i = 0; i < each.length; i++) each[i] = sources[each[i]];
    // Clusters that were simplified lie within their sources' spheres, unless their vertices move.
    const spheres = members.flatMap((each) => each.source ?? []);
    if (spheres.length === 0) spheres.push(fullDetailSphere(mesh, patch.sources));
    if (positions) spheres.push(sphereAround(mesh.vertices, concatenate(clusters)));
    const source = enclose(spheres, error);
    for (const each of members) each.parent = source;
    return clusters.map((each) => clusterOf(each, source));
  });
}

function fullDetailSphere({ vertices, facetErrors }: BaseMesh, used: Uint32Array): LodSphere {
  const sphere = sphereAround(vertices, used);
  for (let i = 0; facetErrors && i < used.length; i++) sphere.error = Math.max(sphere.error, facetErrors[used[i]]);
  return sphere;
}

function holdSharedPlaces({ places, holds }: Surface, groups: Uint32Array[]): void {
  const owners = new Int32Array(places.length).fill(-1);
  groups.forEach((indices, group) => {
    for (let i = 0; i < indices.length; i++) {
      const place = places[indices[i]];
      if (owners[place] < 0 && !(holds[place] & Hold.BORDER)) holds[place] &= ~Hold.SHARED;
      else if (owners[place] !== group) holds[place] |= Hold.SHARED;
      owners[place] = group;
    }
  });
}

/** Adds a vertex for each that moved, on the mesh's grid and within its box. Returns the patch's new sources. */
function moveVertices(
  { vertices, bounds, gridStep }: BaseMesh,
  patch: Patch,
  used: Uint32Array,
  positions: Float32Array,
) {
  const sources = patch.sources.slice();
  for (const vertex of new Set(used)) {
    if ([0, 1, 2].every((axis) => positions[vertex * 3 + axis] === patch.positions[vertex * 3 + axis])) continue;
    sources[vertex] = copyVertex(vertices, sources[vertex]);
    for (let axis = 0; axis < 3; axis++) {
      const snapped = snap(positions[vertex * 3 + axis], gridStep);
      vertices.floats[sources[vertex] * vertices.stride + axis] = Math.min(
        Math.max(snapped, bounds.min[axis]),
        bounds.max[axis],
      );
    }
  }
  return sources;
}
