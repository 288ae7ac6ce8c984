// The frame of a view, or of a batch of views, as a list of passes. The list is the same for ten objects and for two million.
import type { Gpu } from '../gpu/gpu.js';

import { countInstances, selectClusters, selectGroups, selectInstances } from './cull/cull.js';
import { shadingPassOf } from './custom.js';
import { COUNTER_WORDS, Counter, Stage } from './layout.js';
import type { Painting } from './painting.js';
import { type Plan, rastersOf } from './plan.js';
import { buildPyramid, depthPyramid } from './pyramid/pyramid.js';
import { rasteriseInCompute, writeComputeIds } from './raster/compute.js';
import { countSurvivors, orderRuns, rasteriseInHardware, writeIndices } from './raster/hardware.js';
import { drawDirect } from './raster/object-draws.js';
import { shade } from './shade/shade.js';
import { composite, compositeProgram } from './target/composite.js';
import { uploadFrozenView, uploadViews } from './view-uniform.js';

export function recordFrame(painting: Painting): void {
  const [shot] = painting.shots;
  for (let sample = 0; sample < shot.settings.samples; sample++) {
    painting.startSample(sample);
    if (painting.chunks.length === 1) drawWhole(painting);
    else drawInChunks(painting);
  }
  if (shot.surface.composite) composite(painting, shot.surface.composite);
}

function drawWhole(painting: Painting): void {
  keepDepthRange(painting, 'previous');
  clearVisibility(painting);
  count(painting, 0, Counter.DEPTH_RANGE);
  keepDepthRange(painting, 'current');
  cullAndRasterise(painting, 0);
  if (painting.plan.culling) {
    buildPyramid(painting);
    cullAndRasterise(painting, Stage.LATE);
  }
  if (painting.shots[0].frozen) clearVisibility(painting);
  finish(painting);
}

/**
 * Chunks take turns with the lists, so the two phases cannot share them. Here the early phase only makes the pyramid;
 * then each chunk draws all that passes it, and is shaded before the next reuses the ids.
 */
function drawInChunks(painting: Painting): void {
  const chunks = [...painting.chunks.keys()];
  keepDepthRange(painting, 'previous');
  if (!painting.current[0].perspective)
    for (const chunk of chunks) count(painting, chunk, chunk > 0 ? Counter.OF_CHUNK : Counter.DEPTH_RANGE);
  keepDepthRange(painting, 'current');
  if (painting.plan.culling) {
    clearVisibility(painting);
    for (const chunk of chunks) {
      count(painting, chunk, Counter.OF_CHUNK);
      cullAndRasterise(painting, 0, chunk > 0);
    }
    buildPyramid(painting);
    painting.previous = painting.current;
    keepDepthRange(painting, 'previous');
  }
  clearVisibility(painting);
  for (const chunk of chunks) {
    count(painting, chunk, chunk > 0 ? Counter.OF_CHUNK : Counter.OF_FRAME);
    cullAndRasterise(painting, 0, false, !painting.shots[0].frozen);
    finish(painting);
  }
}

/** Starts on a chunk, with the counters from `clearFrom` on at zero. */
function count(painting: Painting, chunk: number, clearFrom: number): void {
  const { gpu, plan, lists, bindings } = painting;
  painting.useChunk(chunk);
  uploadViews(painting);
  const { encoder } = gpu.recorder;
  encoder.clearBuffer(bindings.counters, clearFrom * 4, (painting.shots.length * COUNTER_WORDS - clearFrom) * 4);
  // Encoding draws reads every slot, also those that culling skipped.
  if (plan.hardware) encoder.clearBuffer(bindings.lists, lists.slotsAt * 4, lists.slotCount * 4);
  painting.dispatch(countInstances, 0, painting.cellCount);
}

function cullAndRasterise(painting: Painting, stage: number, overHardware = stage === Stage.LATE, draws = true): void {
  const { plan, lists, memory } = painting;
  painting.dispatch(selectInstances, stage, painting.cellCount);
  for (let height = plan.treeHeight; height > 1; height--) {
    painting.dispatch(selectGroups, stage + height * Stage.HEIGHT, lists.groups.nodes);
  }
  painting.dispatch(selectClusters, stage, lists.groups.clusters);
  if (plan.compute && draws) rasteriseInCompute(painting, stage);
  if (plan.encode === 'direct') drawDirect(painting);
  else if (plan.encode === 'cpu') memory.drawBundle.draw(painting);
  else if (plan.hardware) rasteriseInHardware(painting, stage, overHardware);
}

function finish(painting: Painting): void {
  const { gpu, plan, shots, size, bindings } = painting;
  if (shots[0].frozen) {
    // What the frozen camera selected is drawn from the live one.
    uploadFrozenView(painting);
    gpu.recorder.encoder.clearBuffer(bindings.counters, Counter.SHARES * 4, 4);
    rasteriseInCompute(painting, 0);
  }
  if (plan.compute) writeComputeIds(painting);
  const [across, down] = [size.width, size.height].map((pixels) => Math.ceil(pixels / 8));
  for (const shader of plan.code.shaders) painting.dispatch(shadingPassOf(shader), painting.sample % 2, across, down);
  painting.dispatch(shade, painting.sample % 2, across, down);
}

function clearVisibility({ gpu, size, shots, bindings }: Painting): void {
  gpu.recorder.encoder.clearBuffer(bindings.visibility, 0, size.width * size.height * 8 * shots.length);
}

/** Copies the range that counting last found for each orthographic view to its uniform. */
function keepDepthRange({ gpu, memory, current }: Painting, as: 'current' | 'previous'): void {
  for (const [index, { perspective }] of current.entries()) {
    const from = (index * COUNTER_WORDS + Counter.DEPTH_RANGE) * 4;
    const to = memory.depthRangesAt + index * 16 + (as === 'current' ? 0 : 8);
    if (!perspective) gpu.recorder.encoder.copyBufferToBuffer(memory.counters, from, memory.uniforms, to, 8);
  }
}

/** Compiles, in the background, the pipelines that `recordFrame` will ask for. */
export async function prepareFrame(gpu: Gpu, plan: Plan, compositing?: string): Promise<void> {
  const { pipelines } = gpu;
  // A mesh can get its tree at any time, when its levels of detail arrive.
  const passes = [shade, countInstances, selectInstances, selectGroups, selectClusters];

  if (plan.culling) passes.push(depthPyramid);
  if (plan.hardware && plan.encode === 'gpu') passes.push(orderRuns, countSurvivors, writeIndices);
  await Promise.all([
    ...rastersOf(gpu, plan).map(([pass, variant]) => pipelines.prepare(pass, variant)),
    ...passes.map((pass) => pipelines.prepare(pass, plan.features & pass.features)),

    compositing && pipelines.prepare(compositeProgram, compositing),
  ]);
}
