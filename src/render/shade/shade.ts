import srgb from '../../gpu/srgb.wgsl';
import { wgslConstants } from '../../gpu/struct.js';
import { environmentLayout } from '../../scene/environment/maps.js';
import { layerLayout } from '../layers/layout.js';
import layers from '../layers/shade.wgsl';
import { Feature } from '../layout.js';
import { placedLightSources } from '../lights/lights.js';
import marks from '../marks/marks.wgsl';
import horizon from '../occlusion/horizon.wgsl';
import { type BindingName, definePass } from '../pass.js';
import develop from '../post/develop.wgsl';
import picture from '../post/picture.wgsl';
import toneMap from '../post/tone-map.wgsl';
import { shownReads, shownSources } from '../raster/shown.js';
import lookUp from '../shadows/look-up.wgsl';
import visibility from '../shadows/visibility.wgsl';
import askNow from '../vertex/ask-now.wgsl';
import { NO_DISPLACEMENT, triangleReads, triangleSources, VERTEX_FEATURES } from '../vertex/vertex.js';
import { MIN_SHEEN_ALPHA } from './albedos.js';
import ambient from './ambient.wgsl';
import brdf from './brdf.wgsl';
import cap from './cap.wgsl';
import debug from './debug.wgsl';
import film from './film.wgsl';
import finish from './finish.wgsl';
import light from './light.wgsl';
import source from './shade.wgsl';
import state from './state.wgsl';
import surface from './surface.wgsl';

/** The hook of a pass that has no user's surface function. */
export const NO_SURFACE_CODE =
  'fn customise(surface: Surface, triangle: Triangle, weights: Weights, local: vec3f, pixel: vec2u) -> Surface { return surface; }\n';

const hooks = wgslConstants({ SHADER: 0 }) + NO_DISPLACEMENT + NO_SURFACE_CODE;

const reads: BindingName[] = [
  ...triangleReads,
  ...(['lists', 'albedos', 'environment', 'panorama', 'smoothSampler', 'placedLights', 'openness', 'bounce'] as const),
  ...(['sunMaps', 'sunShadows', 'lampMaps', 'lampShadows'] as const),
];

const sources = [
  `const MIN_SHEEN_ALPHA = ${MIN_SHEEN_ALPHA};`,
  ...triangleSources,
  ...placedLightSources,
  ...[
    environmentLayout,
    lookUp,
    visibility,
    toneMap,
    develop,
    marks,
    state,
    surface,
    finish,
    film,
    brdf,
    ambient,
    light,
  ],
];

const features =
  VERTEX_FEATURES |
  Feature.TEXTURES |
  Feature.NORMAL_MAPS |
  Feature.SPECULAR |
  Feature.CLEARCOAT |
  Feature.SHEEN |
  Feature.IRIDESCENCE |
  Feature.ANISOTROPY |
  Feature.ENVIRONMENT |
  Feature.OCCLUSION |
  Feature.LIGHTS |
  Feature.SUN_SHADOWS |
  Feature.LAMP_SHADOWS;

export const shade = definePass({
  label: 'shade',
  reads: [...reads, ...shownReads],
  writes: ['visibility', 'picture', 'nextShaded', 'nextMarks'],
  features: features | Feature.DEBUG | Feature.POST | Feature.SECTIONS,
  asking: askNow,
  hooks,
  sources: [...sources, ...shownSources, cap, srgb, picture, debug, source],
});

export const shadeLayers = definePass({
  label: 'shade',
  reads: [...reads, 'source', 'backdropSampler', 'horizons'],
  writes: ['fragments', 'nextShaded', 'nextMarks'],
  features: features | Feature.TRANSMISSION,
  asking: askNow,
  hooks,
  sources: [...sources, layerLayout, horizon, layers],
});
