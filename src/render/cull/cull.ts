import sortable from '../../scene/sortable.wgsl';
import { Feature } from '../layout.js';
import { definePass, GEOMETRY } from '../pass.js';
import projection from '../projection.wgsl';
import slots from '../slots.wgsl';
import { geometrySources, instanceLoader, tableLoaders } from '../vertex/vertex.js';
import allocate from './allocate.wgsl';
import countInstancesSource from './count-instances.wgsl';
import footprint from './footprint.wgsl';
import lod from './lod.wgsl';
import lodBounds from './lod-bounds.wgsl';
import occlusion from './occlusion.wgsl';
import orderGroups from './order-groups.wgsl';
import place from './place.wgsl';
import queues from './queues.wgsl';
import scan from './scan.wgsl';
import selectClustersSource from './select-clusters.wgsl';
import selectGroupsSource from './select-groups.wgsl';
import selectInstancesSource from './select-instances.wgsl';

const common = [projection, footprint, lod];
const placing = [...common, instanceLoader, tableLoaders, place];

const descending = [...common, ...geometrySources, lodBounds, queues];

export const countInstances = definePass({
  label: 'count instances',
  reads: ['instances', 'tables'],
  writes: ['counters', 'lists', 'cells'],
  features: Feature.POSES,
  sources: [...placing, sortable, countInstancesSource],
});

export const selectInstances = definePass({
  label: 'cull instances',
  reads: ['instances', 'tables', 'cells', 'pyramid'],
  writes: ['counters', 'lists', 'objects'],
  features: Feature.POSES,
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
  writes: ['counters', 'lists'],
  features: Feature.SPILL | Feature.POSES | Feature.RAW,
  sources: [...descending, slots, allocate, occlusion, orderGroups, selectClustersSource],
});
