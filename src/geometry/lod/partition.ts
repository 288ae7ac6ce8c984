import { curveOrder } from '../curve.js';
import type { Vertices } from '../vertices.js';

/** Larger groups lock less of their surface, but switch level in larger patches. */
const GROUP_CLUSTERS = 16;
const MAX_GROUP_CLUSTERS = 20;
/** Smaller groups are mostly border, so they are joined to the next in space even if they do not touch. */
const MIN_GROUP_CLUSTERS = 6;

interface Group {
  members: number[];
  /** How many places it shares with each neighbour. */
  shared: Map<Group, number>;
}

/**
 * Gathers clusters into groups with short borders, listed in an order that keeps neighbours near. Borders that were
 * locked at the last level have the most vertices, so they end up inside a group, and are simplified next.
 */
export function partition(clusters: readonly Uint32Array[], vertices: Vertices, places: Uint32Array): number[][] {
  if (clusters.length <= MAX_GROUP_CLUSTERS) return [[...clusters.keys()]];
  const linked = link(clusters, places);
  let groups = Array.from(clusterOrder(clusters, vertices), (i) => linked[i]);
  for (let size = 1; size < GROUP_CLUSTERS; size++) {
    for (const group of groups) if (group.members.length === size) joinBestNeighbour(group);
    groups = groups.filter(({ members }) => members.length > 0);
  }

  const result: number[][] = [];
  let loose: number[] = [];
  for (const { members } of groups) {
    const isLoose = members.length < MIN_GROUP_CLUSTERS;
    if (isLoose && loose.length > 0 && loose.length + members.length <= GROUP_CLUSTERS) loose.push(...members);
    else result.push(members);
    if (isLoose && result.at(-1) === members) loose = members;
  }
  return result;
}

/** The clusters' indices, along a curve through space. Any corner places a cluster well enough for that. */
export function clusterOrder(clusters: readonly Uint32Array[], { floats, stride }: Vertices): Uint32Array {
  const corners = Float32Array.from(
    { length: clusters.length * 3 },
    (_, i) => floats[clusters[Math.floor(i / 3)][0] * stride + (i % 3)],
  );
  return curveOrder(corners, 3);
}

function link(clusters: readonly Uint32Array[], places: Uint32Array): Group[] {
  const groups = clusters.map((_, i): Group => ({ members: [i], shared: new Map() }));
  const lastCluster = new Int32Array(places.length).fill(-1);
  clusters.forEach((indices, cluster) => {
    for (let i = 0; i < indices.length; i++) {
      const place = places[indices[i]];
      const other = lastCluster[place];
      if (other >= 0 && other !== cluster) share(groups[cluster], groups[other], 1);
      lastCluster[place] = cluster;
    }
  });
  return groups;
}

function share(a: Group, b: Group, count: number): void {
  const total = (a.shared.get(b) ?? 0) + count;
  a.shared.set(b, total);
  b.shared.set(a, total);
}

function joinBestNeighbour(group: Group): void {
  let best: Group | undefined;
  let bestScore = 0;
  for (const [other, count] of group.shared) {
    // A border grows as the root of the size, and this asks how much of it is shared.
    const score = count / Math.sqrt(other.members.length);
    if (score > bestScore && group.members.length + other.members.length <= MAX_GROUP_CLUSTERS)
      [best, bestScore] = [other, score];
  }
  if (!best) return;
  best.members.push(...group.members.splice(0));
  for (const [other, count] of group.shared) {
    other.shared.delete(group);
    if (other !== best) share(best, other, count);
  }
}
