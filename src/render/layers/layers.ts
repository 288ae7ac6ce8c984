// Transparency, after the opaque scene is shaded: cull, sort fragments into layers, shade those, and blend them.

import type { Size } from '../../gpu/sizes.js';
import { countChunk, cull } from '../cull/cull.js';
import { shadingPassOf } from '../custom.js';
import { Counter, Feature, Stage } from '../layout.js';
import { fillBins } from '../lights/lights.js';
import type { Painting } from '../painting.js';
import { definePass } from '../pass.js';
import { type Plan, planForLayers } from '../plan.js';
import { blurBackdrop } from '../post/blur.js';
import develop from '../post/develop.wgsl';
import toneMap from '../post/tone-map.wgsl';
import projection from '../projection.wgsl';
import { rasteriseInCompute } from '../raster/compute.js';
import { drawEncoded, encodeDraws } from '../raster/hardware.js';
import { shadeLayers } from '../shade/shade.js';
import source from './compose.wgsl';
import { LAYER_BYTES, layerLayout } from './layout.js';
import take from './take.wgsl';

export const composeLayers = definePass({
  label: 'compose',
  reads: ['shaded'],
  writes: ['fragments', 'visibility', 'nextShaded'],
  sources: [projection, toneMap, develop, layerLayout, take, source],
});

export function drawLayers(painting: Painting): void {
  const { plan, targets } = painting;
  if (plan.features & Feature.LIGHTS) fillBins(painting, Stage.AGAIN);
  if (plan.features & Feature.TRANSMISSION) blurBackdrop(painting);
  const passes = [...plan.code.layerShaders.map((shader) => shadingPassOf(shader, shadeLayers)), shadeLayers];
  const own = { source: targets.backdrop?.all, horizons: targets.horizons[1], nextShaded: targets.opaque };
  sortLayers(painting, 'layers', planForLayers(plan), {
    useIds(band) {
      for (const pass of passes) painting.overPixels(pass, 0, band, own);
    },
    finish: (band) =>
      painting.overPixels(composeLayers, 0, band, { shaded: targets.opaque, nextShaded: targets.shaded }),
  });
}

interface BandSteps {
  /** While the lists are those of the chunk that has just written its ids. */
  useIds?(band: Size): void;
  /** It must leave `fragments` zeroed. */
  finish(band: Size): void;
}

/** Sorts the fragments of what `plan` draws. Layers take bounded memory, so a large view goes a band of rows at a time. */
export function sortLayers(painting: Painting, label: string, plan: Plan, steps: BandSteps): void {
  const { plan: own, size, targets } = painting;
  const mostRows = Math.floor((targets.bindings.fragments as GPUBuffer).size / (LAYER_BYTES * size.width));
  const rows = Math.ceil(size.height / Math.ceil(size.height / mostRows));
  painting.plan = plan;
  painting.label = label;
  for (let row = 0; row < size.height; row += rows) {
    painting.rows = [row, Math.min(row + rows, size.height)];
    sortBand(painting, steps);
  }
  painting.plan = own;
  painting.label = undefined;
  painting.rows = [0, size.height];
}

/** One chunk's lists serve all bands and both passes. Several chunks take turns, and are culled each time. */
function sortBand(painting: Painting, { useIds, finish }: BandSteps): void {
  const { gpu, plan, size, rows, chunks } = painting;
  const band = { width: size.width, height: rows[1] - rows[0] };
  if (rows[0] > 0 && chunks.length === 1) {
    painting.uploadViews();
    gpu.recorder.encoder.clearBuffer(painting.memory.counters, Counter.SHARES * 4, 12);
  }
  for (const stage of [0, Stage.IDS]) {
    for (const chunk of chunks.keys()) {
      if (chunks.length > 1 || (rows[0] === 0 && stage === 0)) {
        countChunk(painting, chunk, Counter.OF_CHUNK);
        cull(painting, 0);
        if (plan.hardware) encodeDraws(painting, 0);
      }
      if (plan.compute) rasteriseInCompute(painting, stage);
      if (plan.hardware) drawEncoded(painting, stage, true);
      if (stage === Stage.IDS) useIds?.(band);
    }
  }
  finish(band);
}
