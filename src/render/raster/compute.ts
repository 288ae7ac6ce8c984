import type { Gpu } from '../../gpu/gpu.js';
import { Feature, Stage } from '../layout.js';
import type { Painting } from '../painting.js';
import { definePass, type Pass } from '../pass.js';

import { NO_DISPLACEMENT, triangleReads, triangleSources, VERTEX_FEATURES } from '../vertex/vertex.js';
import source from './compute.wgsl';
import mask from './mask.wgsl';
import setUp from './set-up.wgsl';
import setUpUnbounded from './set-up-unbounded.wgsl';
import snap from './snap.wgsl';
import write32 from './write-32.wgsl';
import write64 from './write-64.wgsl';

function defineRaster(pixelType: string, write: string, directives?: string): Pass {
  return definePass({
    label: 'compute raster',
    reads: triangleReads,
    writes: ['counters', 'lists', 'visibility'],
    types: { visibility: `array<atomic<${pixelType}>>` },
    directives,
    features: Feature.TEXTURES | Feature.MASKS | VERTEX_FEATURES | Feature.SOFTWARE,
    hooks: NO_DISPLACEMENT,
    sources: [...triangleSources, snap, mask, setUp, setUpUnbounded, write, source],
  });
}

const onePass = defineRaster('vec2u', write64, 'enable atomic_vec2u_min_max;');
const twoPasses = defineRaster('u32', write32);

export function computeRasterFor({ hasAtomics64 }: Gpu, counting: boolean): Pass {
  return hasAtomics64 && !counting ? onePass : twoPasses;
}

/** Draws the runs that cluster culling queued in this phase. */
export function rasteriseInCompute(painting: Painting, stage: number): void {
  const { counting, code } = painting.plan;
  const pass = code.displacements.into(computeRasterFor(painting.gpu, counting));
  const { runs, manyRuns, shares } = painting.lists.groups;
  painting.dispatch(pass, stage, stage === Stage.LATE || painting.shots.length > 1 ? runs : manyRuns);
  painting.dispatch(pass, stage | Stage.AGAIN, shares);
}

/** Call after the last phase. With 64-bit atomics the ids are there already. */
export function writeComputeIds(painting: Painting): void {
  if (computeRasterFor(painting.gpu, painting.plan.counting) === twoPasses) rasteriseInCompute(painting, Stage.IDS);
}
