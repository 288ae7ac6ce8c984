import type { RenderProgram } from '../../gpu/program.js';
import { BIN_COUNT, State } from '../../scene/layout.js';
import lod from '../cull/lod.wgsl';
import orderGroups from '../cull/order-groups.wgsl';
import scan from '../cull/scan.wgsl';
import type { Drawing } from '../drawing.js';
import layerFragment from '../layers/hardware.wgsl';
import { layerLayout } from '../layers/layout.js';
import writeLayers from '../layers/write.wgsl';
import { Counter, DRAW_WORDS, FEATURE_BITS, Feature, Stage } from '../layout.js';
import { type BindingName, definePass, type Pass } from '../pass.js';
import type { Passes } from '../plan.js';
import projection from '../projection.wgsl';
import slots from '../slots.wgsl';
import { NO_DISPLACEMENT, triangleReads, triangleSources, VERTEX_FEATURES } from '../vertex/vertex.js';
import askLater from './ask-later.wgsl';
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
const OPAQUE_FEATURES = VERTEX_FEATURES | Feature.SOFTWARE;
/** A variant is the scene's features, with the bin above them. */
const BIN_SHIFT = FEATURE_BITS;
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

function defineRaster(output: Passes['output']): Pass & RenderProgram<BindingName> {
  const isLayers = output === 'layers';
  return {
    ...definePass({
      label: 'hardware raster',
      reads: [...triangleReads, 'lists', ...(isLayers ? (['visibility'] as const) : [])],
      writes: isLayers ? ['fragments'] : [],
      types: { fragments: 'array<atomic<u32>>' },
      features: Feature.TEXTURES | Feature.MASKS | Feature.LAYERS | Feature.SECTIONS | OPAQUE_FEATURES,
      asking: askLater,
      hooks: NO_DISPLACEMENT,
      sources: [
        ...triangleSources,
        snap,
        mask,
        indices,
        source,
        ...(isLayers ? [layerLayout, writeLayers, layerFragment] : []),
      ],
    }),
    state(variant, module) {
      const bin = variant >> BIN_SHIFT;
      const kind = bin & State.MASKED ? 'masked' : 'opaque';
      const entryPoint = `${isLayers ? 'layer' : kind}Fragment`;
      const targets: GPUColorTargetState[] = output === 'ids' ? [{ format: ID_FORMAT }] : [];
      return {
        vertex: { module, entryPoint: `${kind}Vertex` },
        fragment: output === 'depth' && kind === 'opaque' ? undefined : { module, entryPoint, targets },
        primitive: { cullMode: bin & State.TWO_SIDED ? 'none' : 'back' },
        // The later triangle has the higher id, and wins a tie as it does in compute. Layers test depths themselves.
        depthStencil: {
          format: DEPTH_FORMAT,
          depthWriteEnabled: !isLayers,
          depthCompare: isLayers ? 'always' : 'greater-equal',
        },
      };
    },
  };
}

export const hardwareRasters = {
  ids: defineRaster('ids'),
  depth: defineRaster('depth'),
  layers: defineRaster('layers'),
};

/** Those that can hold anything. An indirect draw costs its validation even if it is empty. */
export function binsOf({ output, features }: Passes): number[] {
  const needed = { ids: 0, depth: State.TWO_SIDED, layers: State.MASKED }[output];
  return BINS.filter((bin) => (bin & needed) === needed && (!(bin & State.MASKED) || features & Feature.MASKS));
}

export function binVariant(bin: number, features: number): number {
  return (bin << BIN_SHIFT) | (features & (bin & State.MASKED ? hardwareRasters.ids.features : OPAQUE_FEATURES));
}

export function binPipeline({ gpu, plan }: Drawing, bin: number): GPURenderPipeline {
  return gpu.pipelines.render(
    plan.code.displacements.into(hardwareRasters[plan.output]),
    binVariant(bin, plan.features),
  );
}

/** Opens a render pass, `over` what the last one drew or afresh. `draw` returns the number of draws that it recorded. */
export function hardwarePass(
  drawing: Drawing,
  stage: number,
  over: boolean,
  draw: (pass: GPURenderPassEncoder) => number,
): void {
  const { output } = drawing.plan;
  const [ids, view] = [drawing.bindings.hardwareIds, drawing.bindings.hardwareDepth] as GPUTextureView[];
  const targets: GPURenderPassDescriptor = {
    // An id counts only where there is a depth, so it needs no clearing.
    colorAttachments: output === 'ids' ? [{ view: ids, loadOp: 'load', storeOp: 'store' }] : [],
    depthStencilAttachment:
      output === 'layers'
        ? { view, depthReadOnly: true }
        : { view, depthLoadOp: over ? 'load' : 'clear', depthClearValue: 0, depthStoreOp: 'store' },
  };
  drawing.gpu.recorder.renderPass(drawing.labelOf(hardwareRasters[output], stage), targets, draw);
}

/** Has the GPU write the indices and indirect draws of the clusters that culling marked in this phase. */
export function encodeDraws(drawing: Drawing, stage: number): void {
  const { order, runs } = drawing.lists.groups;
  drawing.dispatch(orderRuns, stage, order);
  drawing.dispatch(drawing.plan.code.displacements.into(filterTriangles), stage, runs);
  for (const again of [0, Stage.AGAIN]) drawing.dispatch(countSurvivors, stage | again, order);
  drawing.dispatch(writeIndices, stage, runs);
}

export function drawEncoded(drawing: Drawing, stage: number, over: boolean): void {
  const { plan, size, rows, memory } = drawing;
  hardwarePass(drawing, stage, over, (pass) => {
    const bins = binsOf(plan);
    pass.setIndexBuffer(drawing.bindings.indices, 'uint32');
    pass.setBindGroup(0, drawing.bindGroup(hardwareRasters[plan.output], stage));
    pass.setScissorRect(0, rows[0], size.width, rows[1] - rows[0]);
    for (const bin of bins) {
      pass.setPipeline(binPipeline(drawing, bin));
      const at = (Counter.DRAWS + bin * DRAW_WORDS) * 4;
      pass.drawIndexedIndirect(memory.counters, at);
      pass.drawIndirect(memory.counters, at + INDEXED_DRAW_BYTES);
    }
    return bins.length * 2;
  });
}
