// Transparency, after the opaque scene is shaded: cull, sort fragments into layers, shade those, and blend them.
import { countChunk, cull } from '../cull/cull.js';
import { shadingPassOf } from '../custom.js';
import { Counter, Feature, Stage } from '../layout.js';
import { fillBins } from '../lights/lights.js';
import type { Painting } from '../painting.js';
import { definePass } from '../pass.js';
import { planForLayers } from '../plan.js';
import { blurBackdrop } from '../post/blur.js';
import develop from '../post/develop.wgsl';
import toneMap from '../post/tone-map.wgsl';
import projection from '../projection.wgsl';
import { rasteriseInCompute } from '../raster/compute.js';
import { drawEncoded, encodeDraws } from '../raster/hardware.js';
import { shadeLayers } from '../shade/shade.js';
import source from './compose.wgsl';
import { LAYER_BYTES, layerLayout } from './layout.js';

export const composeLayers = definePass({
  label: 'compose',
  reads: ['shaded'],
  writes: ['fragments', 'visibility', 'nextShaded'],
  sources: [projection, toneMap, develop, layerLayout, source],
});

/** Layers take bounded memory, so a large view is drawn a band of rows at a time. */
export function drawLayers(painting: Painting): void {
  const { plan, size, targets } = painting;
  if (plan.features & Feature.LIGHTS) fillBins(painting, Stage.AGAIN);
  if (plan.features & Feature.TRANSMISSION) blurBackdrop(painting);
  const mostRows = Math.floor((targets.bindings.fragments as GPUBuffer).size / (LAYER_BYTES * size.width));
  const rows = Math.ceil(size.height / Math.ceil(size.height / mostRows));
  painting.plan = planForLayers(plan);
  painting.label = 'layers';
  for (let row = 0; row < size.height; row += rows) {
    painting.rows = [row, Math.min(row + rows, size.height)];
    drawBand(painting);
  }
  painting.plan = plan;
  painting.label = undefined;
  painting.rows = [0, size.height];
}

/** One chunk's lists serve all bands and both passes. Several chunks take turns, and are culled each time. */
function drawBand(painting: Painting): void {
  const { gpu, plan, size, rows, chunks, targets } = painting;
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
      if (stage === 0) continue;
      const passes = [...plan.code.layerShaders.map((shader) => shadingPassOf(shader, shadeLayers)), shadeLayers];
      for (const pass of passes)
        painting.overPixels(pass, 0, band, { source: targets.backdrop?.all, horizons: targets.horizons[1] });
    }
  }
  painting.overPixels(composeLayers, 0, band, { shaded: targets.opaque, nextShaded: targets.shaded });
}
