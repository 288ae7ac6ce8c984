import { type BaseMesh, buildBaseMesh, dropFacetNormals } from './base-mesh.js';
import { type Box, boxAround, radiusOf, type Vec3 } from './bounds.js';
import { type Deformation, type DeformationColumns, type DeformationData, packDeformation } from './deformation.js';
import { Cluster, Directory, Level, Link, LodBounds } from './layout.js';
import { buildLevels, indexCount, quickLevels } from './lod/levels.js';
import { smoothed } from './lod/smooth.js';
import { enclose, type LodCluster, type LodSphere } from './lod/spheres.js';
import { type Counts, type LevelSummary, sumCounts, summariseLevel, writeLevels } from './lod/summary.js';
import { type CheckedMesh, checkMesh, type MeshData, type Topology } from './mesh-data.js';
import { FAR_FOR_DOUBLES, recenter } from './origin.js';
import { ClusterPacker } from './pack-cluster.js';
import { scratch } from './scratch.js';
import { openMesh, type StoredMesh, storeMesh } from './stored-mesh.js';
import { fitTree, placeTree, treeQuads, writeBounds } from './tree.js';

/** A mesh this small would gain less from levels than they cost to build. */
const MAX_PLAIN_TRIANGLES = 32;

const headScratch = scratch(Uint32Array);

/** What a mesh holds, apart from its words. */
export interface MeshSummary extends Box {
  topology: Topology;
  /** Whether it bounds a solid. */
  closed: boolean;
  radius: number;
  /** Holds the spheres of all groups. */
  lodSphere: number[];
  /** At full detail, which is the last level. */
  full: Counts;
  /** Over all the levels that it has, which in a paged mesh may not reach full detail. */
  all: Counts;
  levelCount: number;
}

/** A mesh as the GPU reads it; see layout.ts. */
export interface PackedMesh {
  summary: MeshSummary;
  /** A `Level` for each level from the root, and then the mesh itself. */
  words: Uint32Array;
  /** Room after the words, for the GPU to fill. */
  unwrittenQuads?: number;
}

/** A mesh that can be drawn at once and, if it is worth it, what `packWithLevels` makes a better one from. */
export interface FirstMesh {
  packed: PackedMesh;
  base?: StoredMesh;
  deformation?: Deformation;
  /** What its stored positions are relative to; see origin.ts. */
  origin?: Vec3;
  /** If `packed` is only the top of a paged mesh: a `Level` for each of all its levels. */
  pagedLevels?: Uint32Array;
}

export type PreparedMesh = Pick<FirstMesh, 'deformation' | 'origin'> & {
  mesh: CheckedMesh;
  columns?: DeformationColumns;
};

/** Checks a mesh. One that is `far` out gets an origin, unless it deforms. */
export function prepareMesh(
  data: MeshData,
  deforming?: DeformationData,
  far = data?.positions instanceof Float32Array ? Infinity : FAR_FOR_DOUBLES,
): PreparedMesh {
  const { origin, positions } = (deforming ? undefined : recenter(data?.positions, far)) ?? {};
  const mesh = checkMesh(positions ? { ...data, positions } : data);
  if (deforming) return { mesh, ...packDeformation(mesh.positions, deforming) };
  dropFacetNormals(mesh);
  return { mesh, origin };
}

export function packMesh(...given: Parameters<typeof prepareMesh>): FirstMesh {
  return packPrepared(prepareMesh(...given));
}

/** Packs a mesh's full detail under a rough root. */
export function packPrepared({ mesh, columns, deformation, origin }: PreparedMesh): FirstMesh {
  const base = buildBaseMesh(mesh, columns);
  return {
    packed: packLevels(base, quickLevels(base).toReversed()),
    base: isWorthLevels(base) ? storeMesh(base) : undefined,
    deformation,
    origin,
  };
}

export function packWithLevels(stored: StoredMesh): PackedMesh {
  return packLevels(...finalLevels(openMesh(stored)));
}

/** The mesh as its levels need it, and those from the root. */
export function finalLevels(base: BaseMesh): [BaseMesh, LodCluster[][]] {
  if (!isWorthLevels(base)) return [base, quickLevels(base).toReversed()];
  const mesh = smoothed(base);
  return [mesh, buildLevels(mesh).toReversed()];
}

function isWorthLevels({ topology, indices }: BaseMesh): boolean {
  return topology === 'triangles' && indices.length > MAX_PLAIN_TRIANGLES * 3;
}

/** `levels` start at the root. With `finer` ones below them, the result is the top of a paged mesh. */
export function packLevels(mesh: BaseMesh, levels: LodCluster[][], finer: LevelSummary[] = []): PackedMesh {
  const own = levels.map(summariseLevel);
  const words = packClusters(mesh, levels, {
    level: levels.length + finer.length - 1,
    isPaged: finer.length > 0,
    leadWords: levels.length * Level.words,
  });
  writeLevels(own, words);
  // The root's source holds every other group.
  const { source } = levels[0][0];
  const { center, radius } = source ? enclose([source], 0) : { center: [0, 0, 0], radius: 0 };
  const box = boxAround(mesh.bounds);
  const summary = {
    center: box.center,
    extent: box.extent,
    radius: radiusOf(box.center, mesh.vertices.floats, mesh.vertices.stride, mesh.vertices.count),
    topology: mesh.topology,
    closed: mesh.closed,
    lodSphere: [...center, radius],
    full: sumCounts([finer.at(-1) ?? own[own.length - 1]]),
    all: sumCounts(own),
    levelCount: levels.length,
  };
  return { summary, words };
}

/** Lays clusters out as layout.ts has it, after `leadWords` of zeros. `level` is the first's. Only what is not paged gets a tree. */
export function packClusters(
  mesh: BaseMesh,
  levels: LodCluster[][],
  { level, isPaged, leadWords }: { level: number; isPaged: boolean; leadWords: number },
): Uint32Array {
  const clusters = ([] as LodCluster[]).concat(...levels);
  const offsetOf = new Map<LodSphere | undefined, number>([[undefined, 0]]);
  let end = Directory.quads + clusters.length * Cluster.quads;
  const place = (group: LodSphere | undefined) => {
    if (offsetOf.has(group)) return;
    offsetOf.set(group, end);
    end += LodBounds.quads + (isPaged ? Link.quads : 0);
  };
  for (const { parent } of clusters) place(parent);
  for (const { source } of clusters) place(source);
  const u32 = headScratch((end + (isPaged ? 0 : treeQuads(clusters.length))) * 4);
  const head = { u32, f32: new Float32Array(u32.buffer) };
  u32[Directory.at.isPaged] = Number(isPaged);
  for (const [group, offset] of offsetOf) {
    if (group) writeBounds(head, offset, group);
    if (group && isPaged) u32[(offset + LodBounds.quads) * 4 + Link.at.page] = group.page;
  }

  const packer = new ClusterPacker(mesh, u32, head.f32, indexCount(clusters));
  let at = Directory.words;
  for (const [depth, own] of levels.entries()) {
    for (const { indices, source, parent } of own) {
      packer.pack(indices, level - depth, at);
      u32[at + Cluster.at.source] = offsetOf.get(source) as number;
      u32[at + Cluster.at.parent] = offsetOf.get(parent) as number;
      at += Cluster.words;
    }
  }
  if (!isPaged && u32.length > end * 4) {
    placeTree(head, 0, clusters.length, end);
    fitTree(head, 0, clusters.length, [0, clusters.length]);
  }

  const data = packer.data.finish();
  const words = new Uint32Array(leadWords + u32.length + Math.ceil(data.length / 4) * 4);
  words.set(u32, leadWords);
  words.set(data, leadWords + u32.length);
  return words;
}
