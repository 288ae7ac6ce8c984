import srgb from '../../gpu/srgb.wgsl';
import { Feature } from '../layout.js';
import { definePass, HARDWARE_TARGETS } from '../pass.js';
import nearest from '../raster/nearest.wgsl';
import { triangleReads, triangleSources } from '../vertex/vertex.js';
import debug from './debug.wgsl';
import light from './light.wgsl';
import means from './means.wgsl';
import source from './shade.wgsl';
import surface from './surface.wgsl';
import toneMap from './tone-map.wgsl';

export const shade = definePass({
  label: 'shade',
  reads: [...triangleReads, 'lists', 'lastMean', ...HARDWARE_TARGETS],
  writes: ['visibility', 'picture', 'nextMean'],
  features: Feature.TEXTURES | Feature.WIDENING | Feature.SPILL | Feature.DEBUG,
  sources: [...triangleSources, nearest, srgb, means, surface, light, toneMap, debug, source],
});
