import sortable from '../../scene/sortable.wgsl';
import anchors from '../anchors.wgsl';
import type { Drawing } from '../drawing.js';
import { COUNTER_WORDS, Feature, Stage } from '../layout.js';
import { definePass, GEOMETRY } from '../pass.js';
import projection from '../projection.wgsl';
import sectionBox from '../sections/box.wgsl';
import planes from '../sections/planes.wgsl';
import slots from '../slots.wgsl';
import states from '../states.wgsl';
import { geometrySources, instanceLoader, tableLoaders } from '../vertex/vertex.js';
import allocate from './allocate.wgsl';
import countInstancesSource from './count-instances.wgsl';
import footprint from './footprint.wgsl';
import instanceWord from './instance-word.wgsl';
import lod from './lod.wgsl';
import lodBounds from './lod-bounds.wgsl';
import occlusion from './occlusion.wgsl';
import orderGroups from './order-groups.wgsl';
import pages from './pages.wgsl';
import place from './place.wgsl';
import queues from './queues.wgsl';
import scan from './scan.wgsl';
import selectClustersSource from './select-clusters.wgsl';
import selectGroupsSource from './select-groups.wgsl';
import selectInstancesSource from './select-instances.wgsl';

const common = [projection, planes, footprint, sectionBox, lod];
const placing = [...common, instanceLoader, tableLoaders, states, anchors, place, instanceWord];

const descending = [...common, ...geometrySources, lodBounds, queues];

export const countInstances = definePass({
  label: 'count instances',
  reads: ['instances', 'tables'],
  writes: ['counters', 'lists', 'cells'],
  features: Feature.POSES | Feature.SECTIONS,
  sources: [...placing, sortable, countInstancesSource],
});

export const selectInstances = definePass({
  label: 'cull instances',
  reads: ['instances', 'tables', 'cells', 'pyramid'],
  writes: ['counters', 'lists', 'objects'],
  features: Feature.POSES | Feature.SECTIONS,
  sources: [...placing, scan, allocate, occlusion, queues, selectInstancesSource],
});

export const selectGroups = definePass({
  label: 'cull groups',
  reads: ['tables', ...GEOMETRY, 'objects'],
  writes: ['counters', 'lists'],
  features: Feature.SPILL | Feature.POSES,
  sources: [...descending, selectGroupsSource],
});

export const selectClusters = definePass({
  label: 'cull clusters',
  reads: ['tables', ...GEOMETRY, 'objects', 'pyramid'],
  writes: ['counters', 'lists', 'pages'],
  features: Feature.SPILL | Feature.POSES | Feature.RAW | Feature.SECTIONS | Feature.PAGES,
  sources: [...descending, slots, allocate, occlusion, orderGroups, pages, selectClustersSource],
});

/** Starts on a chunk, with the counters from `clearFrom` on at zero. */
export function countChunk(drawing: Drawing, chunk: number, clearFrom: number): void {
  const { gpu, plan, lists, bindings, memory } = drawing;
  drawing.chunk = chunk;
  drawing.uploadViews();
  const { encoder } = gpu.recorder;
  encoder.clearBuffer(memory.counters, clearFrom * 4, (drawing.count * COUNTER_WORDS - clearFrom) * 4);
  // Encoding draws reads every slot, also those that culling skipped.
  if (plan.hardware) encoder.clearBuffer(bindings.lists, lists.slotsAt * 4, lists.slotCount * 4);
  drawing.dispatch(countInstances, 0, drawing.cellCount);
}

/** Queues a phase's triangles for the rasterisers. */
export function cull(drawing: Drawing, stage: number): void {
  const { plan, lists } = drawing;
  drawing.dispatch(selectInstances, stage, drawing.cellCount);
  for (let height = plan.treeHeight; height > 1; height--) {
    drawing.dispatch(selectGroups, stage + height * Stage.HEIGHT, lists.groups.nodes);
  }
  drawing.dispatch(selectClusters, stage, lists.groups.clusters);
}
