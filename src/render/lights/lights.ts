import { dividedBy, type Size } from '../../gpu/sizes.js';
import { numbered, wgslConstants } from '../../gpu/struct.js';
import { environmentLayout } from '../../scene/environment/maps.js';
import { Anchor, inTables } from '../../scene/layout.js';
import { LIGHT_TYPES, Light, MAX_LIGHTS, NO_FACE } from '../../scene/lights/layout.js';
import anchors from '../anchors.wgsl';
import { Feature, GROUP_SIZE } from '../layout.js';
import type { Painting } from '../painting.js';
import { definePass } from '../pass.js';
import pixels from '../pixels.wgsl';
import projection from '../projection.wgsl';
import bin from './bin.wgsl';
import bins from './bins.wgsl';
import place from './place.wgsl';

const LIGHT_TILE = 16;
const LIGHT_ROW_QUADS = 1024;

const layout = [
  wgslConstants({ LIGHT_TILE, LIGHT_ROW_QUADS, MAX_LIGHTS, NO_FACE, QUADS_OF_LIGHT: Light.quads }),
  wgslConstants(numbered(LIGHT_TYPES), 'LIGHT_'),
  bins,
];

export const placedLightSources = [
  ...layout,
  Light.loaderFrom((at) => `textureLoad(placedLights, lightTexel(${at}), 0)`),
];

export const placeLights = definePass({
  label: 'place lights',
  reads: ['tables', 'lights'],
  writes: ['nextLights'],
  features: Feature.POSES,
  sources: [
    ...layout,
    Light.loaderFrom((at) => `lights[${at}]`),
    Light.storerTo((at) => `quads[${at}]`),
    Anchor.loaderFrom(inTables),
    ...[environmentLayout, projection, anchors, place],
  ],
});

export const binLights = definePass({
  label: 'bin lights',
  reads: ['visibility', 'placedLights'],
  writes: ['lists'],
  sources: [...placedLightSources, projection, pixels, bin],
});

export function placedLightsSize(lights: number): Size {
  return { width: LIGHT_ROW_QUADS, height: Math.ceil((lights * Light.quads) / LIGHT_ROW_QUADS) };
}

/** See bins.wgsl. */
export function binWords(size: Size, lights: number): number {
  const { width, height } = dividedBy(size, LIGHT_TILE);
  return width * height * (Math.ceil(lights / 32) + Math.ceil(lights / 1024));
}

export function placeAllLights(painting: Painting): void {
  painting.dispatch(placeLights, 0, Math.ceil(painting.store.lights.end / GROUP_SIZE));
}

export function fillBins(painting: Painting, stage: number): void {
  const { width, height } = dividedBy(painting.size, LIGHT_TILE);
  painting.dispatch(binLights, stage, width, height);
}
