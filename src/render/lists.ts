// The lists of a view share one buffer. All but the last are sized for the whole scene in view, so none can overflow.
//
//   instances     a word for each: its first slot, or NONE once it is culled or drawn
//   group totals  the slots that each workgroup of instances takes
//   slots         a word for each cluster of an instance in view; see slots.wgsl
//   batches       two words for each: an object, and the last of its clusters in the batch
//   runs          a word for each run of triangles to rasterise
//   shares        two words for each: a large triangle's id, and the first of the threads that draw this share
import { DrawlessError } from '../errors.js';
import { MAX_CLUSTER_TRIANGLES, RUN_TRIANGLES, TRIANGLE_BITS } from '../geometry/layout.js';
import { alignUp, mebibytes } from '../gpu/sizes.js';
import { BATCH_CLUSTERS } from '../scene/layout.js';
import type { SceneStore } from '../scene/store.js';
import { GROUP_SIZE, MAX_GROUPS, OBJECT_BITS, ORDER_GROUPS } from './layout.js';
import type { Plan } from './plan.js';

/** More than this in one frame could hold a GPU for long enough that the system resets it. */
export const MAX_TRIANGLES = 1e9;
export const MAX_CPU_ENCODED_TRIANGLES = 200e6;
const MIN_SHARES = 2 ** 16;

export type Lists = ReturnType<typeof layOutLists>;

/** Also gives the workgroups of each dispatch over a list. Refuses a scene that is too large to draw. */
export function layOutLists(store: SceneStore, plan: Plan, pixels: number) {
  const { clusters, batches, runs } = store.totals;
  const instanceCount = store.instances.end;
  const groupsFor = (threads: number, most = MAX_GROUPS) =>
    Math.min(Math.ceil(Math.max(threads, 1) / GROUP_SIZE), most);
  const groups = {
    instances: groupsFor(instanceCount),
    clusters: groupsFor(batches * BATCH_CLUSTERS),
    order: groupsFor(clusters, ORDER_GROUPS),
    runs: groupsFor(runs * RUN_TRIANGLES),
    shares: groupsFor(pixels / 4),
  };
  const slotsAt = instanceCount + groups.instances;
  const batchesAt = slotsAt + clusters;
  const runsAt = batchesAt + batches * 2;
  const uniforms = {
    instanceCount,
    blocksPerGroup: Math.ceil(instanceCount / (groups.instances * GROUP_SIZE)),
    slotCount: clusters,
    slotsPerOrderGroup: alignUp(Math.max(clusters, 1) / groups.order, GROUP_SIZE),
    groupTotalsAt: instanceCount,
    slotsAt,
    batchesAt,
    runsAt,
    sharesAt: runsAt + runs,
    shareCapacity: plan.compute ? Math.max(Math.ceil(pixels / 4), MIN_SHARES) : 0,
  };
  const bytes = (uniforms.sharesAt + uniforms.shareCapacity * 2) * 4;
  checkLimits(store, plan, bytes);
  return { uniforms, groups, bytes };
}

function checkLimits({ totals, gpu }: SceneStore, { encode }: Plan, listBytes: number): void {
  const byCpu = encode !== 'gpu';
  // Ids and vertex indices have 32 bits.
  const limits = [
    ['triangles', totals.triangles, byCpu ? MAX_CPU_ENCODED_TRIANGLES : MAX_TRIANGLES],
    ['instances', totals.instances, 2 ** OBJECT_BITS],
    ['clusters', totals.clusters, byCpu ? 2 ** 32 / (MAX_CLUSTER_TRIANGLES * 3) : 2 ** (32 - TRIANGLE_BITS)],
    ['runs of triangles', totals.runs, 2 ** 32 / (RUN_TRIANGLES * 3)],
  ] as const;
  for (const [what, count, limit] of limits) {
    if (count <= limit) continue;
    const most = Math.floor(limit).toLocaleString('en');
    throw new DrawlessError(
      'limit',
      `The scene has ${count.toLocaleString('en')} ${what}, and encode '${encode}' draws at most ${most}`,
    );
  }
  if (listBytes > gpu.maxBindingBytes) {
    const [needed, most] = [listBytes, gpu.maxBindingBytes].map(mebibytes);
    throw new DrawlessError(
      'limit',
      `Culling this scene takes ${needed} of lists, and this device binds at most ${most}`,
    );
  }
}
