import type { RenderProgram } from '../../gpu/program.js';
import { BIN_COUNT, State } from '../../scene/layout.js';
import lod from '../cull/lod.wgsl';
import orderGroups from '../cull/order-groups.wgsl';
import scan from '../cull/scan.wgsl';
import { Counter, DRAW_WORDS, Feature, Stage } from '../layout.js';
import type { Painting } from '../painting.js';
import { type BindingName, definePass, type Pass } from '../pass.js';
import projection from '../projection.wgsl';
import slots from '../slots.wgsl';
import { NO_DISPLACEMENT, triangleReads, triangleSources, VERTEX_FEATURES } from '../vertex/vertex.js';
import countSurvivorsSource from './count-survivors.wgsl';
import filter from './filter.wgsl';
import source from './hardware.wgsl';
import indices from './indices.wgsl';
import mask from './mask.wgsl';
import orderRunsSource from './order-runs.wgsl';
import snap from './snap.wgsl';
import survivors from './survivors.wgsl';
import writeIndicesSource from './write-indices.wgsl';

export const ID_FORMAT = 'r32uint';
export const DEPTH_FORMAT = 'depth32float';
export const BINS = Array.from({ length: BIN_COUNT }, (_, bin) => bin);
/** A variant is the scene's features, with the bin above them. */
const BIN_SHIFT = 16;
const INDEXED_DRAW_BYTES = 20;

export const orderRuns = definePass({
  label: 'order runs',
  reads: [],
  writes: ['counters', 'lists', 'survivors'],
  sources: [projection, slots, scan, lod, orderGroups, survivors, orderRunsSource],
});

export const filterTriangles = definePass({
  label: 'cull triangles',
  reads: [...triangleReads, 'lists'],
  writes: ['counters', 'survivors'],
  types: { survivors: 'array<atomic<u32>>' },
  features: VERTEX_FEATURES,
  hooks: NO_DISPLACEMENT,
  sources: [...triangleSources, snap, survivors, filter],
});

export const countSurvivors = definePass({
  label: 'count triangles',
  reads: [],
  writes: ['counters', 'survivors'],
  sources: [projection, scan, survivors, countSurvivorsSource],
});

export const writeIndices = definePass({
  label: 'encode draws',
  reads: [...triangleReads, 'lists', 'survivors'],
  writes: ['counters', 'indices'],
  features: VERTEX_FEATURES,
  hooks: NO_DISPLACEMENT,
  sources: [...triangleSources, indices, survivors, writeIndicesSource],
});

export const hardwareRaster: Pass & RenderProgram<BindingName> = {
  ...definePass({
    label: 'hardware raster',
    reads: [...triangleReads, 'lists'],
    writes: [],
    features: Feature.TEXTURES | Feature.MASKS | VERTEX_FEATURES,
    hooks: NO_DISPLACEMENT,
    sources: [...triangleSources, snap, mask, indices, source],
  }),
  state(variant, module) {
    const bin = variant >> BIN_SHIFT;
    const kind = bin & State.MASKED ? 'masked' : 'opaque';
    return {
      vertex: { module, entryPoint: `${kind}Vertex` },
      fragment: { module, entryPoint: `${kind}Fragment`, targets: [{ format: ID_FORMAT }] },
      primitive: { cullMode: bin & State.TWO_SIDED ? 'none' : 'back' },
      // The later triangle has the higher id, and wins a tie as it does in compute.
      depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare: 'greater-equal' },
    };
  },
};

/** In a scene with no masks their bins are empty, and borrow the opaque pipelines. */
export function binVariant(bin: number, features: number): number {
  if (bin & State.MASKED && features & Feature.MASKS) return (bin << BIN_SHIFT) | (features & hardwareRaster.features);
  return ((bin & ~State.MASKED) << BIN_SHIFT) | (features & VERTEX_FEATURES);
}

export function binPipeline({ gpu, plan }: Painting, bin: number): GPURenderPipeline {
  return gpu.pipelines.render(plan.code.displacements.into(hardwareRaster), binVariant(bin, plan.features));
}

/** Opens a render pass, `over` what the last one drew or afresh. `draw` returns the number of draws that it recorded. */
export function hardwarePass(
  painting: Painting,
  stage: number,
  over: boolean,
  draw: (pass: GPURenderPassEncoder) => number,
): void {
  const { hardwareIds, hardwareDepth } = painting.bindings;
  const loadOp = over ? 'load' : 'clear';
  const targets: GPURenderPassDescriptor = {
    colorAttachments: [
      // An id counts only where there is a depth, so it needs no clearing.
      { view: hardwareIds, loadOp: 'load', storeOp: 'store' },
    ],
    depthStencilAttachment: { view: hardwareDepth, depthLoadOp: loadOp, depthClearValue: 0, depthStoreOp: 'store' },
  };
  painting.gpu.recorder.renderPass(painting.labelOf(hardwareRaster, stage), targets, draw);
}

/** Draws the clusters that culling marked in this phase, with the indirect draws that the GPU wrote for each bin. */
export function rasteriseInHardware(painting: Painting, stage: number, over: boolean): void {
  const { order, runs } = painting.lists.groups;
  painting.dispatch(orderRuns, stage, order);
  painting.dispatch(painting.plan.code.displacements.into(filterTriangles), stage, runs);
  for (const again of [0, Stage.AGAIN]) painting.dispatch(countSurvivors, stage | again, order);
  painting.dispatch(writeIndices, stage, runs);
  hardwarePass(painting, stage, over, (pass) => {
    const { counters } = painting.bindings;
    pass.setIndexBuffer(painting.bindings.indices, 'uint32');
    pass.setBindGroup(0, painting.bindGroup(hardwareRaster, stage));
    // An indirect draw costs its validation even if it is empty.
    const bins = BINS.filter((bin) => !(bin & State.MASKED) || painting.plan.features & Feature.MASKS);

    for (const bin of bins) {
      pass.setPipeline(binPipeline(painting, bin));
      const at = (Counter.DRAWS + bin * DRAW_WORDS) * 4;
      pass.drawIndexedIndirect(counters, at);
      pass.drawIndirect(counters, at + INDEXED_DRAW_BYTES);
    }
    return bins.length * 2;
  });
}
