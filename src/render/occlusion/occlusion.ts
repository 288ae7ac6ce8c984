import { vec3d } from 'wgpu-matrix';
import { alignUp, dividedBy, type Size } from '../../gpu/sizes.js';
import { environmentLayout } from '../../scene/environment/maps.js';
import { directionsOf } from '../../scene/lighting.js';
import { Stage } from '../layout.js';
import type { Painting } from '../painting.js';
import { definePass } from '../pass.js';
import pixels from '../pixels.wgsl';
import { blur } from '../post/blur.js';
import type { Sample } from '../progress.js';
import projection from '../projection.wgsl';
import lookUp from '../shadows/look-up.wgsl';
import type { ShadowMaps } from '../shadows/shadow-maps.js';
import { fitAndDraw, measureView } from '../shadows/shadows.js';
import blocks from './blocks.wgsl';
import bounce from './bounce.wgsl';
import combine from './combine.wgsl';
import enclosure from './enclosure.wgsl';
import gather from './gather.wgsl';
import gathered from './gathered.wgsl';
import horizon from './horizon.wgsl';
import horizons from './horizons.wgsl';
import plane from './plane.wgsl';

/** Each step of gathering draws this many directions, and this many cascades from each. */
export const GATHER_DIRECTIONS = 4;
export const GATHER_CASCADES = 2;
/** A larger view gathers at every second pixel or fewer, which is still finer than the maps. */
const MAX_GATHERED_PIXELS = 2 ** 20;

/** About half this many then fall within the mirror's lobe. */
const DIRECTIONS_PER_SHARPNESS = 16;

const common = [environmentLayout, projection, pixels, plane, horizon, blocks];

export const findHorizons = definePass({
  label: 'horizons',
  reads: ['visibility', 'horizons'],
  writes: ['nextHorizons'],
  sources: [...common, horizons],
});

export const combineOcclusion = definePass({
  label: 'occlusion',
  reads: ['visibility', 'horizons', 'gathered', 'source'],
  writes: ['nextOpenness', 'nextShaded'],
  sources: [...common, gathered, combine],
});

export const traceBounce = definePass({
  label: 'bounce',
  reads: ['visibility', 'horizons', 'source'],
  writes: ['nextShaded'],
  sources: [...common, bounce],
});

export const gatherOcclusion = definePass({
  label: 'gather',
  reads: ['visibility', 'horizons', 'job', 'maps', 'shadows', 'shaded'],
  writes: ['gathered'],
  sources: [...common, gathered, lookUp, gather],
});

export const measureEnclosure = definePass({
  label: 'enclosure',
  reads: [],
  writes: ['gathered'],
  sources: [projection, gathered, enclosure],
});

export function gatherStride({ width, height }: Size): number {
  return Math.ceil(Math.sqrt((width * height) / MAX_GATHERED_PIXELS));
}

export function gatherSide({ width, height }: Size): number {
  return Math.min(Math.max(alignUp(Math.max(width, height) / 2, 32), 256), 512);
}

/** Writes `openness`, from the view's depths and from what has been gathered, and at rest `bounce` too. */
export function findOcclusion(painting: Painting): void {
  const { size, targets, sample } = painting;
  const { bindings } = targets;
  const half = dividedBy(size, 2);
  const [raw, horizons] = targets.horizons;
  const [lastLight, rays, bounced] = targets.bounces;
  painting.overPixels(findHorizons, 0, half, { nextHorizons: raw });
  painting.overPixels(findHorizons, Stage.AGAIN, half, { horizons: raw, nextHorizons: horizons });
  if (hasBounce(sample)) {
    painting.overPixels(traceBounce, 0, half, { horizons, source: lastLight, nextShaded: rays });
    painting.overPixels(traceBounce, Stage.AGAIN, half, { horizons, source: rays, nextShaded: bounced });
  }
  const own = { horizons, source: bounced, nextOpenness: bindings.openness, nextShaded: bindings.bounce };
  painting.overPixels(combineOcclusion, 0, size, own);
}

/** Whether a sample has one before it, whose light it can bounce. */
export function hasBounce({ refined, gathered, seed }: Sample): boolean {
  return refined > 0 && gathered > 0 && seed > 0;
}

/** Call after a sample is shaded. */
export function keepLight(painting: Painting): void {
  const { size, targets, sample } = painting;
  const own = { source: targets.shaded, nextShaded: targets.bounces[0] };
  if (sample.refined > 1 && sample.gathered > 0) painting.overPixels(blur, Stage.IDS, dividedBy(size, 2), own);
}

function overGathered(painting: Painting, maps: ShadowMaps, stage: number): void {
  const size = dividedBy(painting.size, gatherStride(painting.size));
  painting.overPixels(gatherOcclusion, stage, size, {
    job: maps.job,
    maps: maps.records,
    shadows: maps.view,
    shaded: painting.targets.unlined,
  });
}

/** Call once a survey has left the depth and the normal at each pixel's centre. */
export function startGathering(painting: Painting, maps: ShadowMaps): void {
  measureView(painting);
  overGathered(painting, maps, 0);
}

/** Adds the directions of one of `steps`. */
export function gatherStep(painting: Painting, maps: ShadowMaps, step: number, steps: number): void {
  const { lighting } = painting.shots[0];
  const chosen = directionsOf(painting.store, lighting);
  const directions = Array.from({ length: GATHER_DIRECTIONS }, (_, i) => {
    const [x, y, z, weight] = chosen.at(step * GATHER_DIRECTIONS + i, steps * GATHER_DIRECTIONS);
    return [...vec3d.rotateY([x, y, z], [0, 0, 0], (lighting.environmentRotation * Math.PI) / 180), weight];
  }).flat();
  const sharpness = (steps * GATHER_DIRECTIONS) / DIRECTIONS_PER_SHARPNESS;
  maps.startJob({
    directions,
    cascades: GATHER_CASCADES,
    lodError: painting.plan.lodError,
    keeps: 0,
    isStale: 1,
    sharpness,
  });
  fitAndDraw(painting, maps, Stage.AGAIN);
  overGathered(painting, maps, Stage.AGAIN);
  painting.dispatch(measureEnclosure, 0, 1);
}
