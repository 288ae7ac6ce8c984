// The frame of a mesh whose clusters the GPU writes: one level, and a tree that lets every cluster through to its own test.
import { type Bounds, boxAround } from './bounds.js';
import {
  Cluster,
  clustersUnder,
  Directory,
  Level,
  LodBounds,
  MAX_CLUSTER_TRIANGLES,
  RawVertex,
  RUN_TRIANGLES,
  treeHeight,
} from './layout.js';
import type { Topology } from './mesh-data.js';
import type { PackedMesh } from './pack.js';
import { highHalfAbove } from './quantize.js';

/** Larger than any scene, and small enough to square. */
const EVERYWHERE = 1e18;

export type RawLayout = ReturnType<typeof layOutRawMesh>;

/** Offsets are in quads. */
export function layOutRawMesh(topology: Topology, primitives: number, vertices: number) {
  const triangles = primitives * (topology === 'triangles' ? 1 : 2);
  const clusters = Math.ceil(triangles / MAX_CLUSTER_TRIANGLES);
  const nodesAt = Directory.quads + clusters * Cluster.quads;
  // All heights share the nodes of the lowest, which are alike.
  const trianglesAt =
    nodesAt + (treeHeight(clusters) > 1 ? Math.ceil(clusters / clustersUnder(1)) * LodBounds.quads : 0);
  const verticesAt = trianglesAt + (clusters * MAX_CLUSTER_TRIANGLES * 3) / 4;
  return {
    topology,
    triangles,
    clusters,
    nodesAt,
    trianglesAt,
    verticesAt,
    quads: verticesAt + vertices * RawVertex.quads,
  };
}

/** Its clusters are empty, and its radius is negative. So is its extent, without bounds. */
export function packRawMesh(
  layout: RawLayout,
  closed: boolean,
  bounds: Bounds = { min: [1, 1, 1], max: [-1, -1, -1] },
): PackedMesh {
  const { topology, triangles, clusters, nodesAt, trianglesAt, quads } = layout;
  const words = new Uint32Array(Level.words + trianglesAt * 4);
  const mesh = words.subarray(Level.words);
  words[Level.at.endCluster] = clusters;
  mesh.fill(nodesAt, Directory.at.nodeOffsets, Directory.at.nodeOffsets + 3);
  for (let at = nodesAt * 4; at < mesh.length; at += LodBounds.words)
    mesh[at + LodBounds.at.radiusAndError] = highHalfAbove(EVERYWHERE) | (highHalfAbove(Infinity) << 16);
  const counts = { clusters, runs: Math.ceil(triangles / RUN_TRIANGLES), triangles };
  const summary = {
    ...boxAround(bounds),
    topology,
    closed,
    radius: -1,
    lodSphere: [0, 0, 0, 0],
    full: counts,
    all: counts,
    levelCount: 1,
  };
  return { summary, words, unwrittenQuads: quads - trianglesAt };
}
