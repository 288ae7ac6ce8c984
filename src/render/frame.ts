// The frame of a view, or of a batch of views, as a list of passes. The list is the same for ten objects and for two million.
import { countChunk, cull } from './cull/cull.js';
import { shadingPassOf } from './custom.js';
import { drawLayers } from './layers/layers.js';
import { COUNTER_WORDS, Counter, Feature, NEEDS_DEPTHS, Stage } from './layout.js';
import { fillBins, placeAllLights } from './lights/lights.js';
import { drawEdges, drawOutline } from './marks/marks.js';
import { findOcclusion, gatherStep, keepLight, startGathering } from './occlusion/occlusion.js';
import type { Painting } from './painting.js';
import { resolveSample, traceMotion } from './post/post.js';
import { CENTERED } from './progress.js';
import { buildPyramid } from './pyramid/pyramid.js';
import { rasteriseInCompute, writeComputeIds } from './raster/compute.js';
import { mergeDepths, rasterise } from './raster/raster.js';
import { drawCaps } from './sections/caps.js';
import { shade } from './shade/shade.js';
import { updateLampShadows, updateSunShadows } from './shadows/shadows.js';
import { composite } from './target/composite.js';
import { uploadFrozenView } from './view-uniform.js';

export function recordFrame(painting: Painting): void {
  const { sky } = painting.targets;
  const { composite: attachments } = painting.shots[0].surface;
  for (const step of painting.steps) {
    painting.startSample(
      step.kind === 'sample' ? step : { ...CENTERED, blend: step.kind === 'survey' ? 'survey' : 'show' },
    );
    if (step.kind === 'sample') {
      drawSample(painting);
    } else if (step.kind === 'survey' && sky) {
      drawDepths(painting);
      shadeOpaque(painting);
      startGathering(painting, sky);
    } else {
      painting.uploadViews();
      if (step.kind === 'gather' && sky) gatherStep(painting, sky, step.index, step.count);
      else if (!attachments && painting.history.last) resolveSample(painting, false);
    }
  }
  const hasPicture = painting.history.last || !painting.plan.keepsHistory;
  if (attachments && painting.composites && hasPicture) composite(painting, attachments);
}

function drawSample(painting: Painting): void {
  const { features, edges, outline } = painting.plan;
  drawDepths(painting);
  prepareLight(painting);
  shadeOpaque(painting);
  if (edges) drawEdges(painting);
  if (features & Feature.LAYERS) {
    usePyramid(painting);
    drawLayers(painting);
  }
  keepLight(painting);
  if (outline) drawOutline(painting);
  if (features & Feature.POST) resolveSample(painting, true);
  painting.endSample();
}

export function drawDepths(painting: Painting): void {
  const { plan } = painting;
  keepDepthRange(painting, 'previous');
  if (painting.hasCaps) {
    measureDepthRange(painting);
    drawCaps(painting);
  }
  if (painting.chunks.length === 1) drawWhole(painting);
  else drawDepthsInChunks(painting);
  painting.memory.previous = painting.current;
  if ((plan.hardware || painting.hasCaps) && plan.features & NEEDS_DEPTHS) painting.overPixels(mergeDepths, 0);
}

function drawWhole(painting: Painting): void {
  clearVisibility(painting);
  countChunk(painting, 0, Counter.DEPTH_RANGE);
  keepDepthRange(painting, 'current');
  cullAndRasterise(painting, 0, false);
  if (painting.plan.culling) {
    buildPyramid(painting);
    cullAndRasterise(painting, Stage.LATE, true);
  }
  if (painting.shots[0].frozen) clearVisibility(painting);
  finishIds(painting);
}

/**
 * Chunks take turns with the lists, so the two phases cannot share them. Here the early phase only makes the pyramid.
 * If lighting needs the whole view's depths, all that passes it is then drawn for those.
 */
function drawDepthsInChunks(painting: Painting): void {
  const chunks = [...painting.chunks.keys()];
  const drawAll = () => {
    clearVisibility(painting);
    for (const chunk of chunks) {
      countChunk(painting, chunk, Counter.OF_CHUNK);
      cullAndRasterise(painting, 0, chunk > 0);
    }
  };
  measureDepthRange(painting);
  if (painting.plan.culling) {
    drawAll();
    buildPyramid(painting);
    usePyramid(painting);
  }
  if (painting.plan.features & NEEDS_DEPTHS) drawAll();
}

function shadeOpaque(painting: Painting): void {
  traceMotion(painting);
  overChunks(painting, () => {
    for (const shader of painting.plan.code.shaders) painting.overPixels(shadingPassOf(shader, shade), 0);
    painting.overPixels(shade, 0);
  });
}

/** Call after `drawDepths`. Of several chunks, each draws all that passes the pyramid, and its ids are used before the next's. */
export function overChunks(painting: Painting, useIds: () => void): void {
  if (painting.chunks.length === 1) {
    useIds();
    return;
  }
  clearVisibility(painting);
  for (const chunk of painting.chunks.keys()) {
    countChunk(painting, chunk, chunk > 0 ? Counter.OF_CHUNK : Counter.OF_FRAME);
    cull(painting, 0);
    if (!painting.shots[0].frozen) rasterise(painting, 0, false);
    finishIds(painting);
    useIds();
  }
}

function cullAndRasterise(painting: Painting, stage: number, overHardware: boolean): void {
  cull(painting, stage);
  rasterise(painting, stage, overHardware);
}

function finishIds(painting: Painting): void {
  if (painting.shots[0].frozen) {
    // What the frozen camera selected is drawn from the live one.
    uploadFrozenView(painting);
    painting.gpu.recorder.encoder.clearBuffer(painting.memory.counters, Counter.SHARES * 4, 4);
    rasteriseInCompute(painting, 0);
  }
  if (painting.plan.compute) writeComputeIds(painting);
}

/** All that shading needs and that follows from the view's depths. */
function prepareLight(painting: Painting): void {
  const { plan, targets, sample } = painting;
  if (plan.features & Feature.LIGHTS) {
    placeAllLights(painting);
    fillBins(painting, 0);
  }
  if (targets.sun) updateSunShadows(painting, targets.sun, sample.isFinal);
  if (targets.lamps) updateLampShadows(painting, targets.lamps);
  if (plan.features & Feature.OCCLUSION) findOcclusion(painting);
}

/** From here on, the early phase tests against the pyramid that this sample made. */
function usePyramid(painting: Painting): void {
  painting.previous = painting.current;
  keepDepthRange(painting, 'previous');
}

function clearVisibility({ gpu, size, count, targets: { bindings } }: Painting): void {
  gpu.recorder.encoder.clearBuffer(bindings.visibility, 0, size.width * size.height * 8 * count);
}

/** Fits an orthographic view's depths to all chunks. */
function measureDepthRange(painting: Painting): void {
  if (painting.current[0].perspective) return;
  for (const chunk of painting.chunks.keys())
    countChunk(painting, chunk, chunk > 0 ? Counter.OF_CHUNK : Counter.DEPTH_RANGE);
  keepDepthRange(painting, 'current');
}

/** Copies the range that counting last found for each orthographic view to its uniform. */
function keepDepthRange({ gpu, memory, current }: Painting, as: 'current' | 'previous'): void {
  for (const [index, { perspective }] of current.entries()) {
    const from = (index * COUNTER_WORDS + Counter.DEPTH_RANGE) * 4;
    const to = memory.depthRangesAt + index * 16 + (as === 'current' ? 0 : 8);
    if (!perspective) gpu.recorder.encoder.copyBufferToBuffer(memory.counters, from, memory.uniforms, to, 8);
  }
}
