import { type BaseMesh, buildBaseMesh } from './base-mesh.js';
import { type Box, boxAround, radiusOf, type Vec3 } from './bounds.js';
import { type Deformation, type DeformationData, packDeformation } from './deformation.js';
import { Cluster, clustersUnder, Directory, Level, LodBounds, RUN_TRIANGLES, TREE_FAN, treeHeight } from './layout.js';
import { buildLevels, quickLevels } from './lod/levels.js';
import { smoothed } from './lod/smooth.js';
import { enclose, type LodCluster, type LodSphere } from './lod/spheres.js';
import { checkMesh, type MeshData, type Topology } from './mesh-data.js';
import { FAR_FOR_DOUBLES, recenter } from './origin.js';
import { ClusterPacker } from './pack-cluster.js';
import { highHalfAbove } from './quantize.js';
import { scratch } from './scratch.js';
import { openMesh, type StoredMesh, storeMesh } from './stored-mesh.js';

/** A mesh this small would gain less from levels than they cost to build. */
const MAX_PLAIN_TRIANGLES = 32;

const headScratch = scratch(Uint32Array);

export interface Counts {
  clusters: number;
  runs: number;
  /** A line or a point counts as the two triangles that it is drawn with. */
  triangles: number;
}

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
  /** Over all levels. */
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
}

/** Checks a mesh, and packs its full detail under a rough root. One that is `far` out gets an origin, unless it deforms. */
export function packMesh(
  data: MeshData,
  deforming?: DeformationData,
  far = data?.positions instanceof Float32Array ? Infinity : FAR_FOR_DOUBLES,
): FirstMesh {
  const { origin, positions } = (deforming ? undefined : recenter(data?.positions, far)) ?? {};
  const mesh = checkMesh(positions ? { ...data, positions } : data);
  const { deformation, columns } = deforming ? packDeformation(mesh.positions, deforming) : {};
  const base = buildBaseMesh(mesh, columns);
  const worthLevels = base.topology === 'triangles' && base.indices.length > MAX_PLAIN_TRIANGLES * 3;
  return {
    packed: pack(base, quickLevels(base)),
    base: worthLevels ? storeMesh(base) : undefined,
    deformation,
    origin,
  };
}

export function packWithLevels(stored: StoredMesh): PackedMesh {
  const base = smoothed(openMesh(stored));
  return pack(base, buildLevels(base));
}

/** `fromFull` holds the clusters of each level, from full detail to the root. */
function pack(mesh: BaseMesh, fromFull: LodCluster[][]): PackedMesh {
  const levels = fromFull.toReversed();
  const clusters = ([] as LodCluster[]).concat(...levels);

  const tree = buildTree(clusters);
  const groupsAt = Directory.quads + clusters.length * Cluster.quads;
  const offsetOf = new Map<LodSphere, number>();
  for (const { parent } of clusters)
    if (parent && !offsetOf.has(parent)) offsetOf.set(parent, groupsAt + offsetOf.size);
  const groups = [...offsetOf.keys()];
  const spheres = groups.concat(...tree);
  const head = headScratch((groupsAt + spheres.length * LodBounds.quads) * 4);
  const floats = new Float32Array(head.buffer);

  for (let height = 0, offset = groupsAt + groups.length; height < tree.length; offset += tree[height++].length) {
    head[Directory.at.nodeOffsets + height] = offset;
  }
  spheres.forEach(({ center, radius, error }, i) => {
    const at = (groupsAt + i) * LodBounds.words;
    floats.set(center, at + LodBounds.at.center);
    head[at + LodBounds.at.radiusAndError] = highHalfAbove(radius) | (highHalfAbove(error) << 16);
  });

  const packer = new ClusterPacker(mesh, head, floats);
  let at = Directory.words;
  for (const [fromRoot, level] of levels.entries()) {
    for (const { indices, source, parent } of level) {
      packer.pack(indices, levels.length - 1 - fromRoot, at);
      head[at + Cluster.at.source] = (source && offsetOf.get(source)) ?? 0;
      head[at + Cluster.at.parent] = (parent && offsetOf.get(parent)) ?? 0;
      at += Cluster.words;
    }
  }

  const data = packer.data.finish();
  const meshAt = levels.length * Level.words;
  const words = new Uint32Array(meshAt + head.length + Math.ceil(data.length / 4) * 4);
  writeLevels(levels, words);
  words.set(head, meshAt);
  words.set(data, meshAt + head.length);
  const { center, radius } = groups.length > 0 ? enclose(groups, 0) : { center: [0, 0, 0], radius: 0 };
  const box = boxAround(mesh.bounds);
  const summary = {
    center: box.center,
    extent: box.extent,
    radius: radiusOf(box.center, mesh.vertices.floats, mesh.vertices.stride, mesh.vertices.count),
    topology: mesh.topology,
    closed: mesh.closed,
    lodSphere: [...center, radius],
    full: countsOf(fromFull[0]),
    all: countsOf(clusters),
    levelCount: levels.length,
  };
  return { summary, words };
}

/** The nodes of each height from 1 that culling tests. A node holds the parents of its clusters. */
function buildTree(clusters: LodCluster[]): LodSphere[][] {
  const tree: LodSphere[][] = [];
  for (let height = 1; height < treeHeight(clusters.length); height++) {
    const below =
      tree.at(-1) ?? clusters.map(({ parent, source }) => parent ?? { ...(source as LodSphere), error: Infinity });
    const fan = height > 1 ? TREE_FAN : clustersUnder(1);
    const nodes = Array.from({ length: Math.ceil(below.length / fan) }, (_, i) => below.slice(i * fan, (i + 1) * fan));
    tree.push(nodes.map((children) => enclose(children, 0)));
  }
  return tree;
}

function writeLevels(levels: LodCluster[][], words: Uint32Array): void {
  const floats = new Float32Array(words.buffer);
  let end = 0;
  let least = Infinity;
  for (const [i, level] of levels.entries()) {
    for (const { source } of level) least = Math.min(least, source?.error ?? 0);
    words[i * Level.words + Level.at.firstCluster] = end;
    end += level.length;
    words[i * Level.words + Level.at.endCluster] = end;
    floats[i * Level.words + Level.at.leastError] = least;
  }
  for (let i = levels.length - 1, greatest = 0; i > 0; i--) {
    for (const { parent } of levels[i]) greatest = Math.max(greatest, parent?.error ?? 0);
    floats[i * Level.words + Level.at.greatestParentError] = greatest;
  }
}

function countsOf(clusters: LodCluster[]): Counts {
  const counts = { clusters: clusters.length, runs: 0, triangles: 0 };
  for (const { indices } of clusters) {
    counts.runs += Math.ceil(indices.length / 3 / RUN_TRIANGLES);
    counts.triangles += indices.length / 3;
  }
  return counts;
}
