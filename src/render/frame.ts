// A view's frame, as a list of passes. The list is the same whatever the scene holds.
import type { Gpu } from '../gpu/gpu.js';
import { prepareStaging } from '../scene/textures/staging.js';
import { countInstances, selectClusters, selectInstances } from './cull/cull.js';
import { Counter, Feature, Stage, ViewUniform } from './layout.js';
import type { Painting } from './painting.js';
import type { Plan } from './plan.js';
import { buildPyramid, depthPyramid } from './pyramid/pyramid.js';
import { computeRasterFor, rasteriseInCompute, writeComputeIds } from './raster/compute.js';
import { BINS, binVariant, hardwareRaster, orderRuns, rasteriseInHardware } from './raster/hardware.js';
import { drawDirect } from './raster/object-draws.js';
import { shade } from './shade/shade.js';
import { composite, compositeProgram } from './target/composite.js';
import { type Shot, uploadViewUniform } from './view-uniform.js';

export function recordFrame(painting: Painting, shot: Shot): void {
  const { gpu, plan, area, lists, bindings } = painting;
  const orthographic = shot.camera.orthoHeight !== null;
  for (let sample = 0; sample < shot.settings.samples; sample++) {
    uploadViewUniform(painting, shot, sample);
    if (orthographic) copyDepthRange(painting, ViewUniform.at.previousDepthRange);
    clear(painting);
    painting.dispatch(countInstances, 0, lists.groups.instances);
    if (orthographic) copyDepthRange(painting, ViewUniform.at.depthRange);

    cullAndRasterise(painting, plan.encode === 'gpu' ? 0 : Stage.OBJECT_DRAWS);
    if (plan.culling) {
      buildPyramid(painting);
      cullAndRasterise(painting, Stage.LATE);
    }
    if (plan.compute) writeComputeIds(painting);
    painting.dispatch(shade, 0, Math.ceil(area.width / 8), Math.ceil(area.height / 8));
  }
  if (shot.surface.compositeFormat) composite(gpu, bindings.picture, shot.surface.texture(), area);
}

function cullAndRasterise(painting: Painting, stage: number): void {
  const { plan, lists, memory } = painting;
  painting.dispatch(selectInstances, stage, lists.groups.instances);
  painting.dispatch(selectClusters, stage, lists.groups.clusters);
  if (plan.compute) rasteriseInCompute(painting, stage);
  if (plan.encode === 'direct') drawDirect(painting);
  else if (plan.encode === 'cpu') memory.drawBundle.draw(painting);
  else if (plan.hardware) rasteriseInHardware(painting, stage);
}

function clear({ gpu, plan, area, lists, bindings }: Painting): void {
  const { encoder } = gpu.recorder;
  encoder.clearBuffer(bindings.counters);
  encoder.clearBuffer(bindings.visibility, 0, area.width * area.height * 8);
  // Encoding draws reads every slot, also those that culling skipped.
  if (plan.hardware) encoder.clearBuffer(bindings.lists, lists.uniforms.slotsAt * 4, lists.uniforms.slotCount * 4);
}

function copyDepthRange({ gpu, memory }: Painting, field: number): void {
  const { counters, uniforms, uniformAt } = memory;
  gpu.recorder.encoder.copyBufferToBuffer(counters, Counter.DEPTH_RANGE * 4, uniforms, uniformAt + field * 4, 8);
}

/** Compiles, in the background, the pipelines that `recordFrame` will ask for. */
export async function prepareFrame(gpu: Gpu, plan: Plan, compositeFormat?: GPUTextureFormat): Promise<void> {
  const { pipelines } = gpu;
  const passes = [shade, countInstances, selectInstances, selectClusters];
  if (plan.compute) passes.unshift(computeRasterFor(gpu.device));
  if (plan.culling) passes.push(depthPyramid);
  if (plan.hardware && plan.encode === 'gpu') passes.push(orderRuns);
  await Promise.all([
    ...passes.map((pass) => pipelines.prepare(pass, plan.features & pass.features)),
    ...(plan.hardware ? BINS.map((bin) => pipelines.prepare(hardwareRaster, binVariant(bin, plan.features))) : []),
    ...(plan.features & Feature.TEXTURES ? prepareStaging(gpu) : []),
    compositeFormat && pipelines.prepare(compositeProgram, compositeFormat),
  ]);
}
