// The lists of a view share one buffer, and serve one chunk of instances at a time. All follow from the number of
// slots, which the GPU counts before it fills any, so none can overflow.
//
//   instances    a word for each; see cull/instance-word.wgsl
//   cell totals  four words for each cell of instances: its slots at each coarsening
//   slots        a word for each cluster that an instance in view can use; see slots.wgsl
//   queues       one for each height of the tree, of three words for each item; see cull/queues.wgsl
//   runs         a word for each run of triangles to rasterise
//   shares       two words for each: a large triangle's id, and the first of the threads that draw this share
//   bins         the lights of each tile; see lights/bins.wgsl
import { DrawlessError } from '../errors.js';
import {
  BATCH_CLUSTERS,
  clustersUnder,
  MAX_CLUSTER_TRIANGLES,
  MAX_TREE_HEIGHT,
  RUN_TRIANGLES,
  TREE_FAN,
  TRIANGLE_BITS,
} from '../geometry/layout.js';
import { mebibytes, type Size } from '../gpu/sizes.js';
import { CELL_INSTANCES, CHUNK_INSTANCES } from '../scene/layout.js';
import type { SceneStore } from '../scene/store.js';
import { Feature, GROUP_SIZE, ORDER_GROUPS, VisibleObject } from './layout.js';
import { binWords } from './lights/lights.js';
import type { Plan } from './plan.js';

/** More than this at full detail could hold a GPU for long enough that the system resets it. */
const MAX_TRIANGLES = 1e9;
const MAX_CPU_ENCODED_TRIANGLES = 200e6;
/** Until their levels arrive, meshes are drawn in full or as rough roots. This keeps those frames quick. */
const MAX_ROUGH_CLUSTERS = 2 ** 18;
/** These take 8 and 24 MiB. Any more triangles are drawn unculled and without indices, at about half the rate. */
const MAX_FILTERED_RUNS = 2 ** 20;
const MAX_INDEXED_TRIANGLES = 2 ** 21;
const MIN_SHARES = 2 ** 16;
const MAX_SHARES = 2 ** 21;
const ITEM_WORDS = 3;
const RUNS_PER_SLOT = MAX_CLUSTER_TRIANGLES / RUN_TRIANGLES;
/** Half of what every device binds. */
const MANY_RUNS = 2 ** 24;
/** A corner's number has 31 bits. */
const MAX_SLOTS = Math.floor(2 ** (31 - TRIANGLE_BITS) / 3) - 1;

export type Lists = ReturnType<typeof layOutLists>;

/** Also gives the workgroups of each dispatch over a list. Refuses a scene that is too large to draw. */
export function layOutLists(store: SceneStore, plan: Plan, size: Size) {
  const pixels = size.width * size.height;
  const instances = Math.min(store.instances.end, CHUNK_INSTANCES);
  // Each instance's root always has room.
  const hasCut = plan.lodError > 0 || !store.pages.pager.isComplete;
  const { clusters, runs: mostRuns } = hasCut ? store.totals.all : store.totals.full;
  const room = Math.min(plan.maxClusters, clusters - store.totals.roughClusters + MAX_ROUGH_CLUSTERS);
  // A missing cluster has a slot and no runs, so it need not crowd out others unless instances multiply the runs.
  const roomy = Math.min(
    room + store.pages.emptyClusters,
    mostRuns > MANY_RUNS ? MANY_RUNS / RUNS_PER_SLOT : MAX_SLOTS,
  );
  const slots = hasCut ? Math.min(clusters, Math.max(room, roomy, instances)) : clusters;
  const runs = Math.min(mostRuns, slots * RUNS_PER_SLOT);
  // A range of n clusters makes n / size items and at most two more, and reaches a height only if n is past its size.
  const itemsAt = (height: number) =>
    height > plan.treeHeight
      ? 0
      : Math.ceil(height > 1 ? (3 * slots) / clustersUnder(height) : slots / (BATCH_CLUSTERS - 1) + instances);

  const slotsAt = instances + Math.ceil(instances / CELL_INSTANCES + 1) * 4;
  const queuesAt: number[] = [];
  let runsAt = slotsAt + slots + 1;
  for (let height = 1; height <= MAX_TREE_HEIGHT; height++) {
    queuesAt.push(runsAt);
    runsAt += itemsAt(height) * ITEM_WORDS;
  }
  const groupsFor = (threads: number, most = plan.maxGroups) =>
    Math.min(Math.ceil(Math.max(threads, 1) / GROUP_SIZE), most);
  const groups = {
    nodes: groupsFor(itemsAt(2) * TREE_FAN),
    clusters: groupsFor(itemsAt(1) * BATCH_CLUSTERS),
    // These have barriers, which a software driver pays dearly for.
    order: groupsFor(slots, Math.min(ORDER_GROUPS, plan.maxGroups / 16)),
    runs: groupsFor(runs * RUN_TRIANGLES),
    // Runs differ much in cost, and more workgroups even that out. The late phase, or a batch, has too few to repay them.
    manyRuns: groupsFor(runs * RUN_TRIANGLES, plan.maxGroups * 4),
    shares: groupsFor(pixels / 4),
  };
  const sharesAt = runsAt + runs;
  const shareCapacity = plan.compute
    ? Math.min(Math.max(Math.ceil(pixels / (plan.output === 'depth' ? 8 : 2)), MIN_SHARES), MAX_SHARES)
    : 0;
  const binsAt = sharesAt + shareCapacity * 2;
  const words =
    binsAt + (plan.output === 'ids' && plan.features & Feature.LIGHTS ? binWords(size, store.lights.end) : 0);
  checkLimits(store, plan, slots, words * 4);

  const filteredRuns =
    plan.hardware && (plan.encode === 'gpu' || plan.features & Feature.LAYERS || plan.caps)
      ? Math.min(runs, MAX_FILTERED_RUNS)
      : 0;
  const indexedTriangles = Math.min(filteredRuns * RUN_TRIANGLES, MAX_INDEXED_TRIANGLES);
  return {
    instancesAt: 0,
    cellTotalsAt: instances,
    slotsAt,
    queuesAt,
    runsAt,
    sharesAt,
    binsAt,
    filteredRuns,
    indexedTriangles,
    slotCount: slots + 1,
    shareCapacity,
    objectCount: instances,
    words,
    /** Of the larger of a view's two buffers. */
    bytes: Math.max(words, instances * VisibleObject.words) * 4,
    groups,
  };
}

function checkLimits({ totals, instances, gpu }: SceneStore, plan: Plan, slots: number, listBytes: number): void {
  const byCpu = plan.encode !== 'gpu';
  const refuseAbove = (limit: number, count: number, what: string) => {
    if (count <= limit) return;
    const [found, most] = [count, Math.floor(limit)].map((value) => value.toLocaleString('en'));
    const setting = byCpu ? `encode '${plan.encode}'` : `lodError ${plan.lodError}`;
    throw new DrawlessError('limit', `The scene has ${found} ${what}, and ${setting} draws at most ${most}`);
  };
  if (plan.lodError === 0)
    refuseAbove(byCpu ? MAX_CPU_ENCODED_TRIANGLES : MAX_TRIANGLES, totals.full.triangles, 'triangles');
  if (byCpu) refuseAbove(CHUNK_INSTANCES, instances.end, 'instances');
  refuseAbove(MAX_SLOTS, slots, 'clusters');
  if (listBytes > gpu.maxBindingBytes) {
    const [needed, most] = [listBytes, gpu.maxBindingBytes].map(mebibytes);
    throw new DrawlessError(
      'limit',
      `Culling this scene takes ${needed} of lists, and this device binds at most ${most}`,
    );
  }
}
