// Decides what each kind of shadow map needs in this frame: nothing, a new fit, or drawing again.
import { vec3d } from 'wgpu-matrix';
import { alignUp, dividedBy, type Size } from '../../gpu/sizes.js';
import { environmentLayout } from '../../scene/environment/maps.js';
import sortable from '../../scene/sortable.wgsl';
import { Feature, GROUP_SIZE, Stage } from '../layout.js';
import { placedLightSources } from '../lights/lights.js';
import type { Painting } from '../painting.js';
import { definePass } from '../pass.js';
import pixels from '../pixels.wgsl';
import projection from '../projection.wgsl';
import aim from './aim.wgsl';
import aimLampsSource from './aim-lamps.wgsl';
import fitSource from './fit.wgsl';
import { CASCADES } from './layout.js';
import lookUp from './look-up.wgsl';
import measure from './measure.wgsl';
import receivers from './receivers.wgsl';
import type { ShadowMaps } from './shadow-maps.js';

export const LAMP_SIDE = 512;

export const measureReceivers = definePass({
  label: 'measure receivers',
  reads: ['visibility', 'cells'],
  writes: ['receivers'],
  features: Feature.LAYERS,
  sources: [projection, pixels, sortable, receivers, measure],
});

export const fitShadows = definePass({
  label: 'fit shadows',
  reads: ['job'],
  writes: ['receivers', 'nextMaps'],
  features: Feature.LAYERS,
  sources: [projection, environmentLayout, sortable, receivers, lookUp, aim, fitSource],
});

export const aimLamps = definePass({
  label: 'aim lamps',
  reads: ['job', 'placedLights'],
  writes: ['nextMaps'],
  sources: [projection, environmentLayout, ...placedLightSources, aim, aimLampsSource],
});

/** 768 for a thumbnail, 1,408 at 1080p and 2,048 at 4K. */
export function cascadeSide({ width, height }: Size): number {
  return Math.min(alignUp(32 * Math.sqrt(Math.max(width, height)), 128), 2048);
}

/** Call once the view's depths are whole. */
export function measureView(painting: Painting): void {
  const { width, height } = dividedBy(painting.size, 32);
  painting.gpu.recorder.encoder.clearBuffer(painting.targets.bindings.receivers as GPUBuffer);
  for (const stage of [0, Stage.AGAIN]) painting.dispatch(measureReceivers, stage, width, height);
  const { chunk: current } = painting;
  for (const chunk of painting.chunks.keys()) {
    painting.chunk = chunk;
    if (painting.chunks.length > 1) painting.uploadViews();
    painting.dispatch(measureReceivers, Stage.LATE, Math.ceil(painting.cellCount / 64));
  }
  painting.chunk = current;
}

/** Fits the maps to what `measureView` found, from the directions of their job, and draws those that need it. */
export function fitAndDraw(painting: Painting, maps: ShadowMaps, use: number): void {
  painting.dispatch(fitShadows, use, 1, 1, { job: maps.job, nextMaps: maps.records });
  painting.casting(maps).draw();
}

function hasSceneChanged({ gpu, store, plan, shapingTime, shots, sample }: Painting, maps: ShadowMaps): boolean {
  const { code, lodError, splitPixels } = plan;
  const sections = JSON.stringify(shots[0].settings.sections);
  // What a map asked for is forgotten as the camera moves, so it asks again at rest.
  const asksIn = store.streaming.isActive && !sample.moves && store.streaming.epoch;
  return maps.stamps.scene.renew(gpu, [
    asksIn,
    store.heaps.version,
    code.displacements,
    shapingTime,
    lodError,
    splitPixels,
    sections,
  ]);
}

/** `isFinal` fits them anew and tightly, so that the picture owes nothing to earlier frames. */
export function updateSunShadows(painting: Painting, maps: ShadowMaps, isFinal: boolean): void {
  const { gpu, plan, shots, size } = painting;
  const { lighting, camera } = shots[0];
  const isTurned = maps.stamps.light.renew(gpu, [...Array.from(lighting.sunDirection), plan.lodError, isFinal]);
  const isStale = hasSceneChanged(painting, maps);
  const hasMoved = maps.stamps.camera.renew(gpu, [JSON.stringify(camera), size.width, size.height]);
  if (!isTurned && !isStale && !hasMoved) return;
  if (isTurned) maps.forget();
  const toSun = Array.from(lighting.sunDirection);
  const directions = vec3d.divScalar(toSun, Math.hypot(...toSun));
  const { lodError } = plan;
  maps.startJob({ directions, cascades: CASCADES, lodError, keeps: Number(!isFinal), isStale: Number(isStale) });
  measureView(painting);
  fitAndDraw(painting, maps, 0);
}

/** Call after the lights are placed. */
export function updateLampShadows(painting: Painting, maps: ShadowMaps): void {
  const { gpu, store, plan } = painting;
  const isChanged = maps.stamps.light.renew(gpu, [store.lights.shadowVersion]);
  if (!hasSceneChanged(painting, maps) && !isChanged) return;
  maps.forget();
  maps.startJob({ lodError: plan.lodError });
  const groups = Math.ceil(store.lights.end / GROUP_SIZE);
  painting.dispatch(aimLamps, 0, groups, 1, { job: maps.job, nextMaps: maps.records });
  painting.casting(maps).draw();
}
