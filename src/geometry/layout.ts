// How a packed mesh lies in memory. Offsets are relative to its start, so that it can be placed anywhere.
//
//   a `Directory`
//   a `Cluster` for each cluster, level by level from the root
//   an `LodBounds` for each group, and then for each node of the tree over the clusters
//   each cluster's data: bit streams of triangles and of positions, then one for each of `STREAM_BITS` that it has
import { defineStruct } from '../gpu/struct.js';

export const TRIANGLE_BITS = 7;
export const MAX_CLUSTER_TRIANGLES = 1 << TRIANGLE_BITS;
export const CLUSTER_INDICES = MAX_CLUSTER_TRIANGLES * 3;
/** All that 8-bit indices allow, so that faceted meshes, which share few vertices, still fill their clusters. */
export const MAX_CLUSTER_VERTICES = 255;
/** Rasterisers take a cluster in runs of this many triangles, so that a box does not pay for 128. */
export const RUN_TRIANGLES = 16;
export const LEVEL_BITS = 5;
export const MAX_LEVELS = 1 << LEVEL_BITS;

/** The tree is implicit: a node of height 1 is a batch of clusters in a row, and each above it `TREE_FAN` nodes. */
export const BATCH_CLUSTERS = 8;
export const TREE_FAN = 32;
export const MAX_TREE_HEIGHT = 4;

export function clustersUnder(height: number): number {
  return BATCH_CLUSTERS * TREE_FAN ** (height - 1);
}

/** The height at which culling enters a mesh's tree at most. At 1 it needs no tree. */
export function treeHeight(clusterCount: number): number {
  let height = 1;
  while (height < MAX_TREE_HEIGHT && clusterCount > clustersUnder(height + 1)) height++;
  return height;
}

export const Attribute = {
  NORMAL: 1,
  TANGENT: 2,
  UV0: 4,
  UV1: 8,
  COLOR: 16,
  SKIN0: 32,
  SKIN1: 64,
  MORPH: 128,
} as const;
/**
 * Bits for each vertex: an octahedral vector, the same with a sign, two floats twice, and four unorm16. A skin has four
 * words, each a joint and a unorm16 weight. A morph has the place of the vertex's offsets; see deformation.ts.
 */
export const STREAM_BITS = {
  NORMAL: 24,
  TANGENT: 25,
  UV0: 64,
  UV1: 64,
  COLOR: 64,
  SKIN0: 128,
  SKIN1: 128,
  MORPH: 32,
} as const;
export type AttributeName = keyof typeof Attribute;

export const Directory = defineStruct('Directory', {
  /** For heights 1 to 3, the offset of the tree's nodes. */
  nodeOffsets: 'vec3u',
  /** If 1, each group's `LodBounds` is followed by a `Link`; see paged/pages.ts. */
  isPaged: 'u32',
});

/** A box around the vertices that a joint moves, or around a morph target's offsets. Empty if its extent is negative. */
export const Reach = defineStruct('Reach', { center: 'vec3f', extent: 'vec3f' });

/**
 * The level of a cluster that the GPU wrote. Its data is three words for each triangle: the offsets in words, from
 * that data, of its corners.
 */
export const RAW_LEVEL = 255;
export const RawVertex = defineStruct('RawVertex', { position: 'vec3f', normal: 'u32', uv: 'vec2u', color: 'vec2u' });

export const Cluster = defineStruct('Cluster', {
  /** A position is `origin` plus `step` times three integers. The sum is exact, so neighbours agree to the bit. */
  origin: 'vec3f',
  step: 'f32',
  /** In words. */
  dataOffset: 'u32',
  /** A byte each: vertices, triangles, bits of an index, and level, which is 0 for full detail. */
  counts: 'u32',
  /** A byte each: the bits of x, y and z, and the `Attribute` flags. */
  widths: 'u32',
  /** Ten bits for each axis: the size of the cluster's box, in 1,023rds of what the axis's bits can reach. */
  size: 'u32',
  /** Four snorm8: the mean normal, and the sine of the widest angle to it. A sine of 1 never culls. */
  cone: 'u32',
  /** The offsets of the bounds of the group that made this cluster, and of the group that replaces it. 0 is none. */
  source: 'u32',
  parent: 'u32',
  /** Of a sphere around the box's centre. */
  radius: 'f32',
});

/** A sphere, and how far what is in it strays from full detail. Radius and error are the high halves of floats. */
export const LodBounds = defineStruct('LodBounds', { center: 'vec3f', radiusAndError: 'u32' });

/** The page that holds the clusters which a group replaces, or 0 if they are always resident. */
export const Link = defineStruct('Link', { page: 'u32' });

/** What an instance needs to tell which levels it can use. Both errors fall from one level to the next finer. */
export const Level = defineStruct('Level', {
  firstCluster: 'u32',
  endCluster: 'u32',
  /** No cluster at this level or a coarser one has less. */
  leastError: 'f32',
  /** No group that replaces a cluster at this level or a finer one has more. */
  greatestParentError: 'f32',
});
