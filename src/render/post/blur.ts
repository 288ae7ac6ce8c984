import { viewOf } from '../../gpu/bind-groups.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Size } from '../../gpu/sizes.js';
import { TextureUsage } from '../../gpu/usage.js';
import { MAX_STAGE_HEIGHT, Stage } from '../layout.js';
import type { Painting } from '../painting.js';
import { definePass } from '../pass.js';
import projection from '../projection.wgsl';
import source from './blur.wgsl';

/** The coarsest level is about this tall, so that a glow covers the same share of a picture of any size. */
const COARSEST_ROWS = 8;

export const blur = definePass({
  label: 'blur',
  reads: ['source', 'shaded', 'atlasSampler'],
  writes: ['nextShaded'],
  sources: [projection, source],
});

/** An image at several sizes, each half the last. */
export interface Chain {
  all: GPUTextureView;
  levels: (Size & { view: GPUTextureView })[];
}

export function borrowChain({ scratch }: Gpu, label: string, size: Size): Chain {
  const halvings = Math.floor(Math.log2(Math.min(size.width, size.height) / COARSEST_ROWS));
  const length = Math.min(Math.max(halvings, 0), MAX_STAGE_HEIGHT) + 1;
  const texture = scratch.texture(label, size, 'rgba16float', TextureUsage.STORAGE_BINDING, length);
  const levels = Array.from({ length }, (_, level) => ({
    width: size.width >> level,
    height: size.height >> level,
    view: viewOf(texture, level),
  }));
  return { all: viewOf(texture, 'all'), levels };
}

function blurDown(painting: Painting, from: GPUTextureView | undefined, { levels }: Chain, flag: number): void {
  for (const [i, level] of levels.entries())
    painting.overPixels(blur, flag + i * Stage.HEIGHT, level, {
      source: levels[i - 1]?.view ?? from,
      nextShaded: level.view,
    });
}

/** For glass to look through. */
export function blurBackdrop(painting: Painting): void {
  const { opaque, backdrop } = painting.targets;
  if (backdrop) blurDown(painting, opaque, backdrop, 0);
}

/** Returns the glow, if the view has bloom. */
export function bloom(painting: Painting): GPUTextureView | undefined {
  const [down, up] = painting.targets.bloom;
  if (!down) return undefined;
  blurDown(painting, painting.targets.shaded, down, Stage.LATE);
  let below = down.levels[down.levels.length - 1].view;
  for (let i = down.levels.length - 2; i >= 0; i--) {
    const own = { source: below, shaded: down.levels[i].view, nextShaded: up.levels[i].view };
    painting.overPixels(blur, Stage.LATE + Stage.AGAIN + i * Stage.HEIGHT, up.levels[i], own);
    below = own.nextShaded;
  }
  return below;
}
