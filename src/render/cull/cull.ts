import { Cluster } from '../../geometry/layout.js';
import { Anchor, Instance, Material, Mesh } from '../../scene/layout.js';
import { definePass } from '../pass.js';
import projection from '../projection.wgsl';
import slots from '../slots.wgsl';
import countInstancesSource from './count-instances.wgsl';
import footprint from './footprint.wgsl';
import occlusion from './occlusion.wgsl';
import place from './place.wgsl';
import scan from './scan.wgsl';
import selectClustersSource from './select-clusters.wgsl';
import selectInstancesSource from './select-instances.wgsl';

const placing = [
  Instance.loaderFrom('instances'),
  ...[Anchor, Mesh, Material].map((record) => record.loaderFrom('tables')),
  projection,
  footprint,
  place,
  scan,
];

export const countInstances = definePass({
  label: 'count instances',
  reads: ['instances', 'tables'],
  writes: ['counters', 'lists'],
  sources: [...placing, countInstancesSource],
});

export const selectInstances = definePass({
  label: 'cull instances',
  reads: ['instances', 'tables', 'pyramid'],
  writes: ['counters', 'lists', 'objects'],
  sources: [...placing, occlusion, selectInstancesSource],
});

export const selectClusters = definePass({
  label: 'cull clusters',
  reads: ['geometry', 'objects', 'pyramid'],
  writes: ['counters', 'lists'],
  sources: [Cluster.loaderFrom('geometry'), projection, slots, footprint, occlusion, selectClustersSource],
});
