import type { BaseMesh } from '../base-mesh.js';
import { clustersOf, concatenate, cutIntoQuads } from '../clusters.js';
import { clusterOrder } from './partition.js';
import { clusterOf, enclose, type LodCluster, sphereAround } from './spheres.js';

const GROUP_CLUSTERS = 16;
const KEEP_EVERY = 4;
const INDICES_PER_POINT = 6;
/** Scattered points leave under 2% of pixels empty once they are, on average, half a pixel apart. */
const ERROR_PER_SPACING = 2;

/** Makes the next level of a cloud whose points follow a curve through space, and reorders this one by group. */
export function thinPoints({ vertices }: BaseMesh, level: LodCluster[]): LodCluster[] {
  const order = clusterOrder(
    level.map(({ indices }) => indices),
    vertices,
  );
  for (const [i, each] of Array.from(order, (index) => level[index]).entries()) level[i] = each;
  const next: LodCluster[] = [];
  for (let first = 0; first < level.length; first += GROUP_CLUSTERS) {
    const members = level.slice(first, first + GROUP_CLUSTERS);
    const all = concatenate(members.map(({ indices }) => indices));
    const kept = all.filter((_, i) => i % (INDICES_PER_POINT * KEEP_EVERY) === 0);
    const around = sphereAround(vertices, all);
    const spacing = around.radius * Math.sqrt(Math.PI / kept.length);
    const source = enclose([around, ...members.flatMap((each) => each.source ?? [])], spacing * ERROR_PER_SPACING);
    for (const each of members) each.parent = source;
    for (const indices of clustersOf(cutIntoQuads(kept, 1))) next.push(clusterOf(indices, source));
  }
  return next;
}
