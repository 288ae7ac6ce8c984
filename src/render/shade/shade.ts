import srgb from '../../gpu/srgb.wgsl';
import { wgslConstants } from '../../gpu/struct.js';
import { Feature } from '../layout.js';
import { definePass, HARDWARE_TARGETS } from '../pass.js';
import nearest from '../raster/nearest.wgsl';
import { NO_DISPLACEMENT, triangleReads, triangleSources, VERTEX_FEATURES } from '../vertex/vertex.js';
import debug from './debug.wgsl';
import light from './light.wgsl';
import means from './means.wgsl';
import source from './shade.wgsl';
import surface from './surface.wgsl';
import toneMap from './tone-map.wgsl';

/** The hook of a pass that has no user's surface function. */
export const NO_SURFACE_CODE =
  'fn customise(surface: Surface, triangle: Triangle, weights: Weights, local: vec3f, pixel: vec2u) -> Surface { return surface; }\n';

export const shade = definePass({
  label: 'shade',
  reads: [...triangleReads, 'lists', 'lastMean', ...HARDWARE_TARGETS],
  writes: ['visibility', 'picture', 'nextMean'],
  features: Feature.TEXTURES | Feature.NORMAL_MAPS | VERTEX_FEATURES | Feature.DEBUG,
  hooks: wgslConstants({ SHADER: 0 }) + NO_DISPLACEMENT + NO_SURFACE_CODE,
  sources: [...triangleSources, nearest, srgb, means, surface, light, toneMap, debug, source],
});
