// The levels of a large mesh are built in stages. In each, every job makes a few levels of its own part with the borders
// to other parts held still, and hands on the coarsest. The last stage is one job, and goes up to the root.
import { type BaseMesh, buildBaseMesh } from '../base-mesh.js';
import { type Bounds, boundsOf, boxAround, radiusOf, type Vec3 } from '../bounds.js';
import { isClosed } from '../closed.js';
import { curveOrder } from '../curve.js';
import { finestStep } from '../grid.js';
import { MAX_LEVELS } from '../layout.js';
import { addLevels, fullDetail, indexCount, roughRoot, withRoot } from '../lod/levels.js';
import { smoothed, smoothedAgain } from '../lod/smooth.js';
import type { LodCluster } from '../lod/spheres.js';
import { type LevelSummary, summariseLevel } from '../lod/summary.js';
import { checkMesh, type Topology } from '../mesh-data.js';
import type { FirstMesh } from '../pack.js';
import { openPlaces } from '../triangles.js';
import { placesOf } from '../vertices.js';
import { join, type LooseCluster, loosen } from './loose.js';
import type { PageBuilder } from './pages.js';
import { isInOverlap } from './regions.js';
import type { Tile } from './split.js';

/** After more, a held border would take most of the triangles of the groups along it. */
export const LEVELS_PER_STAGE = 3;
/** A job that keeps more than this share hands on a rough root, so that the stages end. */
const MAX_KEPT = 0.6;

/** What all jobs of a mesh are told. */
export interface Whole {
  /** The mesh's index in its model. */
  index: number;
  topology: Topology;
  bounds: Bounds;
}

/** What a job leaves besides its pages, whose tiers are the indices of its levels, and whose pieces count from its own first. */
export interface Part {
  /** From the finest. */
  levels: LevelSummary[];
  coarsest: LooseCluster[];
  /** How far its vertices are from the middle of the whole, along each axis and in all. */
  extent: Vec3;
  radius: number;
}

export function buildTile(pages: PageBuilder, whole: Whole, { data, overlaps }: Tile): Part {
  const checked = checkMesh(data);
  if (whole.topology === 'points') checked.indices = curveOrder(checked.positions, 3);
  const base = buildBaseMesh(checked, undefined, whole.bounds);
  const mesh = whole.topology === 'triangles' ? smoothed(base) : base;
  return buildPart(pages, whole, mesh, fullDetail(mesh), overlaps, 0);
}

export function buildGroup(
  pages: PageBuilder,
  whole: Whole,
  loose: LooseCluster[],
  overlaps: Float64Array,
  stage: number,
): Part {
  const { mesh, clusters } = joined(whole, loose);
  return buildPart(pages, whole, mesh, clusters, overlaps, stage * LEVELS_PER_STAGE);
}

/** `finer` are the levels of all earlier stages, from the coarsest, and `parts` all that their jobs left. */
export function buildTop(
  pages: PageBuilder,
  whole: Whole,
  loose: LooseCluster[],
  finer: LevelSummary[],
  reach: Pick<Part, 'extent' | 'radius'>,
): FirstMesh {
  const { mesh, clusters } = joined(whole, loose);
  if (whole.topology === 'triangles') {
    const places = placesOf(mesh.vertices);
    mesh.closed = isClosed(mesh.vertices, mesh.bounds, mesh.indices, places, openPlaces(mesh.indices, places));
  }
  const levels = withRoot(mesh, addLevels(mesh, [clusters], MAX_LEVELS - 1 - finer.length));
  const top = pages.addMesh(whole.index, mesh, levels.toReversed(), finer);
  const { center } = boxAround(whole.bounds);
  Object.assign(top.packed.summary, { center }, farthestOf([reach, reachOf(whole, mesh)]));
  return top;
}

export function farthestOf(parts: readonly Pick<Part, 'extent' | 'radius'>[]): Pick<Part, 'extent' | 'radius'> {
  return {
    extent: [0, 1, 2].map((axis) => Math.max(...parts.map(({ extent }) => extent[axis]))) as Vec3,
    radius: Math.max(...parts.map(({ radius }) => radius)),
  };
}

function joined({ topology, bounds: whole }: Whole, loose: LooseCluster[]): { mesh: BaseMesh; clusters: LodCluster[] } {
  const { clusters, normals, ...cut } = join(loose);
  const bounds = boundsOf(cut.vertices.floats, cut.vertices.stride);
  const mesh = { ...cut, topology, bounds, closed: false, gridStep: finestStep(whole) };
  return { mesh: normals ? smoothedAgain(mesh, normals) : mesh, clusters };
}

function buildPart(
  pages: PageBuilder,
  whole: Whole,
  mesh: BaseMesh,
  finest: LodCluster[],
  overlaps: Float64Array,
  firstLevel: number,
): Part {
  const isBorder = (vertex: number) => isInOverlap(overlaps, mesh.vertices.floats, vertex * mesh.vertices.stride);
  const levels = addLevels(mesh, [finest], LEVELS_PER_STAGE + 1, isBorder);
  if (indexCount(levels[levels.length - 1]) > indexCount(finest) * MAX_KEPT) {
    levels.length = Math.min(levels.length, LEVELS_PER_STAGE);
    levels.push([roughRoot(mesh, levels[levels.length - 1])]);
  }
  const coarsest = levels.pop() as LodCluster[];
  for (const [tier, level] of levels.entries())
    pages.addTier(whole.index, mesh, [level], { tier, first: 0, level: firstLevel + tier });
  return {
    levels: levels.map(summariseLevel),
    coarsest: coarsest.map((cluster) => loosen(mesh, cluster)),
    ...reachOf(whole, mesh),
  };
}

function reachOf(whole: Whole, { bounds: { min, max }, vertices }: BaseMesh): Pick<Part, 'extent' | 'radius'> {
  const { center } = boxAround(whole.bounds);
  return {
    extent: center.map((middle, axis) => Math.max(middle - min[axis], max[axis] - middle)) as Vec3,
    radius: radiusOf(center, vertices.floats, vertices.stride, vertices.count),
  };
}
