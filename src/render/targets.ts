// What a view has for each of its pixels, as far as its plan needs it.
import { viewOf } from '../gpu/bind-groups.js';
import type { Gpu } from '../gpu/gpu.js';
import type { Resource } from '../gpu/resources.js';
import { dividedBy, type Size } from '../gpu/sizes.js';
import { BufferUsage, TextureUsage } from '../gpu/usage.js';
import type { Job } from './batch.js';
import { LAYER_BYTES } from './layers/layout.js';
import { Feature, NEEDS_DEPTHS } from './layout.js';
import { placedLightsSize } from './lights/lights.js';
import { GATHER_CASCADES, GATHER_DIRECTIONS, gatherSide, gatherStride } from './occlusion/occlusion.js';
import type { Bindings } from './pass.js';
import { HitRecord } from './picking/pass.js';
import { borrowChain, type Chain } from './post/blur.js';
import { CASCADES, RECEIVER_WORDS } from './shadows/layout.js';
import { ShadowMaps } from './shadows/shadow-maps.js';
import { cascadeSide, LAMP_SIDE } from './shadows/shadows.js';

/** Shadow views and transparent layers take turns with one buffer of at most this size. */
const MAX_FRAGMENT_BYTES = 34 * 2 ** 20;

type View = GPUTextureView | undefined;

/** `bindings` are the same for all passes. The rest change roles, and are bound by each pass as its own. */
export interface Targets {
  bindings: Bindings & { visibility: GPUBuffer };
  sun?: ShadowMaps;
  lamps?: ShadowMaps;
  sky?: ShadowMaps;
  /** What shading writes. Without edges it is `opaque`. */
  unlined?: View;
  opaque?: View;
  /** With the transparent layers. */
  shaded?: View;
  means: View[];
  motion?: View;
  horizons: View[];
  /** The last sample's light, then what rays find of it, and their average. */
  bounces: View[];
  backdrop?: Chain;
  bloom: Chain[];
}

function owning<T extends Resource>(gpu: Gpu, resources: T[]) {
  for (const resource of resources) gpu.resources.target(resource);
  const dispose = () => {
    for (const resource of resources) gpu.frames.retire(resource);
  };
  return { resources, dispose };
}

/** What lasts from frame to frame. Gathering gets its memory when the view first rests. */
function keptFor({ store, memory, plan, shot, steps }: Job) {
  const { area } = shot;
  const has = (feature: number) => (plan.features & feature) !== 0;
  const sizeKey = area.width * 2 ** 16 + area.height;
  const maps = (label: string, isUsed: boolean, side: number, count: number) =>
    memory.keep(label, isUsed && side * 2 ** 16 + count, (gpu) => new ShadowMaps(gpu, label, side, count));
  const buffer = (label: string, size: number | false) =>
    memory.keep(label, size, (gpu) =>
      owning(gpu, [
        gpu.resources.buffer({ label, size: Number(size), usage: BufferUsage.STORAGE | BufferUsage.COPY_DST }),
      ]),
    )?.resources[0];
  const textures = (label: string, isUsed: boolean, format: GPUTextureFormat, sizes: Size[]) =>
    memory
      .keep(label, isUsed && sizeKey, (gpu) => {
        const usage = TextureUsage.TEXTURE_BINDING | TextureUsage.STORAGE_BINDING;
        if (label === 'means') memory.history.last = undefined;
        return owning(
          gpu,
          sizes.map(({ width, height }) => gpu.resources.texture({ label, size: [width, height], format, usage })),
        );
      })
      ?.resources.map((texture) => viewOf(texture));
  memory.hasRested ||= steps.some(({ kind }) => kind === 'survey');
  const gathers = plan.gathers && memory.hasRested;
  const gathered = dividedBy(area, gatherStride(area));
  return {
    means: textures('means', plan.keepsHistory, 'rgba32uint', [area, area]),
    lastLight: textures('last light', gathers, 'rgba16float', [dividedBy(area, 2)])?.[0],
    sun: maps('sun shadows', has(Feature.SUN_SHADOWS), cascadeSide(area), CASCADES),
    lamps: maps('lamp shadows', has(Feature.LAMP_SHADOWS), LAMP_SIDE, store.lights.faces.length),
    sky: maps('sky shadows', gathers, gatherSide(area), GATHER_DIRECTIONS * GATHER_CASCADES),
    gathered: buffer('gathered', gathers && (gathered.width * gathered.height + 1) * 16),
    receivers: buffer('receivers', (gathers || has(Feature.SUN_SHADOWS)) && RECEIVER_WORDS * 4),
  };
}

export function targetsFor(job: Job, views: number, hasMotion: boolean): Targets {
  const { store, memory, plan, shot } = job;
  const visibility = store.gpu.scratch.pixels('visibility', shot.area.width * shot.area.height * 8 * views);
  const hasEffects = plan.features & (NEEDS_DEPTHS | Feature.POST) || plan.caps || memory.keepsAnything;
  const targets: Targets = hasEffects
    ? withEffects(job, visibility, hasMotion)
    : { bindings: { visibility }, means: [], horizons: [], bounces: [], bloom: [] };
  if (shot.whole) {
    const bytes = (HitRecord.words + shot.area.width * shot.area.height) * 4;
    targets.bindings.picked = store.gpu.scratch.buffer('picked', bytes, BufferUsage.STORAGE | BufferUsage.COPY_SRC);
  }
  return targets;
}

function withEffects(job: Job, visibility: GPUBuffer, hasMotion: boolean): Targets {
  const { store, plan, shot } = job;
  const { gpu } = store;
  const { area, settings, surface } = shot;
  const has = (feature: number) => (plan.features & feature) !== 0;
  const texture = (isUsed: boolean, label: string, format: GPUTextureFormat, size: Size = area) =>
    isUsed ? viewOf(gpu.scratch.texture(label, size, format, TextureUsage.STORAGE_BINDING)) : undefined;
  const pixels = area.width * area.height;
  const half = dividedBy(area, 2);

  const { means, lastLight, sun, lamps, sky, gathered, receivers } = keptFor(job);
  const mean = (i: number) =>
    means?.[i] ?? texture(settings.samples > 1 || (i === 1 && !!surface.composite), 'mean', 'rgba32uint');
  const shadowBytes = [sun, lamps, sky].map((maps) =>
    maps ? 4 * maps.side ** 2 * (plan.hardware ? 1 : maps.count) : 0,
  );
  const fragmentBytes = Math.max(...shadowBytes, has(Feature.LAYERS) || plan.caps ? pixels * LAYER_BYTES : 0);
  const opaque = texture(has(Feature.POST), 'shaded', 'rgba16float');
  // The bounced light is spent by the time that a band's layers are composed over it.
  const second = texture(has(Feature.LAYERS) || !!lastLight, 'shaded', 'rgba16float');
  const placedLights = texture(has(Feature.LIGHTS), 'placed lights', 'rgba32uint', placedLightsSize(store.lights.end));
  const unlined = texture(plan.edges, 'shaded', 'rgba16float') ?? opaque;
  const marks = texture(plan.edges || plan.outline, 'marks', 'r32uint');
  const bindings = {
    visibility,
    // Each pass that uses it leaves it zeroed.
    fragments:
      fragmentBytes > 0 ? gpu.scratch.pixels('fragments', Math.min(fragmentBytes, MAX_FRAGMENT_BYTES)) : undefined,
    nextShaded: unlined,
    marks,
    nextMarks: marks,
    caps: texture(plan.caps, 'caps', 'rg32uint'),
    openness: texture(has(Feature.OCCLUSION), 'openness', 'rgba8unorm'),
    bounce: second,
    lights: placedLights && store.lights.flush(),
    placedLights,
    nextLights: placedLights,
    sunMaps: sun?.records,
    sunShadows: sun?.view,
    lampMaps: lamps?.records,
    lampShadows: lamps?.view,
    gathered,
    receivers,
  } satisfies Bindings;
  return {
    bindings,
    sun,
    lamps,
    sky,
    unlined,
    opaque,
    shaded: has(Feature.LAYERS) ? second : opaque,
    means: [mean(0), mean(1)],
    motion: texture(hasMotion, 'motion', 'r32uint'),
    horizons: [0, 1].map(() => texture(has(Feature.OCCLUSION), 'horizons', 'r32uint', half)),
    bounces: [lastLight, ...[0, 1].map(() => texture(!!lastLight, 'bounce', 'rgba16float', half))],
    backdrop: has(Feature.TRANSMISSION) ? borrowChain(gpu, 'backdrop', area) : undefined,
    bloom: plan.bloom ? [borrowChain(gpu, 'bloom', half), borrowChain(gpu, 'bloom', half)] : [],
  };
}

/** All that passes bind as their own. */
export function ownedOf({
  sky,
  opaque,
  shaded,
  means,
  motion,
  horizons,
  bounces,
  backdrop,
  bloom,
}: Targets): unknown[] {
  return [
    sky,
    opaque,
    shaded,
    ...means,
    motion,
    ...horizons,
    ...bounces,
    backdrop?.all,
    ...bloom.map(({ all }) => all),
  ];
}
