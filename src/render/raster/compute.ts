import type { Gpu } from '../../gpu/gpu.js';
import type { Drawing } from '../drawing.js';
import { layerLayout } from '../layers/layout.js';
import writeLayers from '../layers/write.wgsl';
import { Feature, Stage } from '../layout.js';
import { definePass, type Pass, type PassDescriptor } from '../pass.js';
import type { Passes } from '../plan.js';
import writeDepth from '../shadows/write.wgsl';

import askNow from '../vertex/ask-now.wgsl';
import { NO_DISPLACEMENT, triangleReads, triangleSources, VERTEX_FEATURES } from '../vertex/vertex.js';
import source from './compute.wgsl';
import mask from './mask.wgsl';
import setUp from './set-up.wgsl';
import setUpUnbounded from './set-up-unbounded.wgsl';
import snap from './snap.wgsl';
import write32 from './write-32.wgsl';
import write64 from './write-64.wgsl';

function defineRaster(
  target: 'visibility' | 'fragments',
  word: string,
  write: string[],
  more: Partial<PassDescriptor> = {},
) {
  return definePass({
    label: 'compute raster',
    reads: triangleReads,
    writes: ['counters', 'lists', target],
    types: { [target]: `array<atomic<${word}>>` },
    features: Feature.TEXTURES | Feature.MASKS | Feature.LAYERS | Feature.SECTIONS | VERTEX_FEATURES | Feature.SOFTWARE,
    asking: askNow,
    hooks: NO_DISPLACEMENT,
    sources: [...triangleSources, snap, mask, setUp, setUpUnbounded, ...write, source],
    ...more,
  });
}

const onePass = defineRaster('visibility', 'vec2u', [write64], { directives: 'enable atomic_vec2u_min_max;' });
const twoPasses = defineRaster('visibility', 'u32', [write32]);
const depthAlone = defineRaster('fragments', 'u32', [writeDepth]);
const layers = defineRaster('fragments', 'u32', [layerLayout, writeLayers], {
  reads: [...triangleReads, 'visibility'],
});

export function computeRasterFor({ hasAtomics64 }: Gpu, { output, counting }: Passes): Pass {
  if (output !== 'ids') return output === 'depth' ? depthAlone : layers;
  return hasAtomics64 && !counting ? onePass : twoPasses;
}

/** Draws the runs that cluster culling queued in this phase. */
export function rasteriseInCompute(drawing: Drawing, stage: number): void {
  const { gpu, plan, count } = drawing;
  const pass = plan.code.displacements.into(computeRasterFor(gpu, plan));
  const { runs, manyRuns, shares } = drawing.lists.groups;
  drawing.dispatch(pass, stage, stage === Stage.LATE || count > 1 || plan.output !== 'ids' ? runs : manyRuns);
  drawing.dispatch(pass, stage | Stage.AGAIN, shares);
}

/** Call after the last phase. With 64-bit atomics the ids are there already. */
export function writeComputeIds(drawing: Drawing): void {
  if (computeRasterFor(drawing.gpu, drawing.plan) === twoPasses) rasteriseInCompute(drawing, Stage.IDS);
}
