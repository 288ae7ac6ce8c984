import { defineStruct, wgslConstants } from '../../gpu/struct.js';
import { Feature } from '../layout.js';
import { definePass } from '../pass.js';
import { shownReads, shownSources } from '../raster/shown.js';
import { NO_DISPLACEMENT, triangleReads, triangleSources, VERTEX_FEATURES } from '../vertex/vertex.js';
import source from './pick.wgsl';

/** Points are relative to the eye. */
export const HitRecord = defineStruct('Hit', {
  point: 'vec3f',
  isCap: 'u32',
  normal: 'vec3f',
  a: 'vec3f',
  b: 'vec3f',
  c: 'vec3f',
});

export const pickPixels = definePass({
  label: 'pick',
  reads: [...triangleReads, 'lists', ...shownReads],
  writes: ['visibility', 'picked'],
  features: VERTEX_FEATURES | Feature.SECTIONS,
  hooks: NO_DISPLACEMENT,
  sources: [
    ...triangleSources,
    ...shownSources,
    wgslConstants({ QUADS_OF_HIT: HitRecord.quads }),
    HitRecord.wgsl,
    HitRecord.storerTo((at) => `hitQuads[${at}]`),
    source,
  ],
});
