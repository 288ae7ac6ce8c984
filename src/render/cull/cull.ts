import { Directory, Level, LodBounds } from '../../geometry/layout.js';
import { Anchor, Instance, Material, Mesh } from '../../scene/layout.js';
import { Feature } from '../layout.js';
import { definePass, GEOMETRY } from '../pass.js';
import projection from '../projection.wgsl';
import slots from '../slots.wgsl';
import { geometrySources } from '../vertex/vertex.js';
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
const tables = [Anchor, Mesh, Material, Level].map((record) => record.loaderFrom((at) => `tables[${at}]`));
const placing = [...common, Instance.loaderFrom((at) => `instances[${at}]`), ...tables, place];
const bounds = [Directory, LodBounds].map((record) => record.loaderFrom((at) => `geometryQuad(${at})`));
const descending = [...common, ...geometrySources, ...bounds, lodBounds, queues];

export const countInstances = definePass({
  label: 'count instances',
  reads: ['instances', 'tables'],
  writes: ['counters', 'lists', 'cells'],
  sources: [...placing, countInstancesSource],
});

export const selectInstances = definePass({
  label: 'cull instances',
  reads: ['instances', 'tables', 'cells', 'pyramid'],
  writes: ['counters', 'lists', 'objects'],
  sources: [...placing, scan, allocate, occlusion, queues, selectInstancesSource],
});

export const selectGroups = definePass({
  label: 'cull groups',
  reads: [...GEOMETRY, 'objects'],
  writes: ['counters', 'lists'],
  features: Feature.SPILL,
  sources: [...descending, selectGroupsSource],
});

export const selectClusters = definePass({
  label: 'cull clusters',
  reads: [...GEOMETRY, 'objects', 'pyramid'],
  writes: ['counters', 'lists'],
  features: Feature.SPILL,
  sources: [...descending, slots, allocate, occlusion, orderGroups, selectClustersSource],
});
