import { viewOf } from '../../gpu/bind-groups.js';
import type { RenderProgram } from '../../gpu/program.js';
import srgb from '../../gpu/srgb.wgsl';
import { wgslConstants } from '../../gpu/struct.js';
import type { Painting } from '../painting.js';
import { type BindingName, definePass } from '../pass.js';
import means from '../post/means.wgsl';
import projection from '../projection.wgsl';
import source from './composite.wgsl';
import type { Composite } from './target.js';

/** All that a pipeline depends on. Its JSON is the variant. */
interface CompositeState {
  format: GPUTextureFormat;
  count: number;
  isOver: boolean;
  depthStencil?: GPUDepthStencilState;
}

const OVER: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' };
const pass = definePass({
  label: 'composite',
  reads: ['lastMean'],
  writes: [],
  sources: [projection, srgb, means, source],
});

export const compositeProgram: RenderProgram<BindingName, string> = {
  ...pass,
  code(variant) {
    const { format }: CompositeState = JSON.parse(variant);
    return wgslConstants({ TAKES_LINEAR: /srgb|float/.test(format) }) + pass.code(0);
  },
  state(variant, module) {
    const { format, count, isOver, depthStencil }: CompositeState = JSON.parse(variant);
    const targets = [{ format, blend: isOver ? { color: OVER, alpha: OVER } : undefined }];
    const fragment = { module, entryPoint: depthStencil ? 'colorAndDepth' : 'color', targets };
    return { vertex: { module }, fragment, depthStencil, multisample: { count } };
  },
};

export function compositeVariant({ color, depth, isOver }: Composite, reversed: boolean): string {
  const depthCompare = reversed ? 'greater-equal' : 'less-equal';
  const depthStencil: GPUDepthStencilState | undefined = depth && {
    format: depth.format,
    depthWriteEnabled: true,
    depthCompare,
  };
  const state: CompositeState = { format: color.format, count: color.sampleCount, isOver, depthStencil };
  return JSON.stringify(state);
}

/** Brings the last sample's mean into the view's area of its attachments, and leaves the rest. */
export function composite(painting: Painting, attachments: Composite): void {
  const {
    gpu,
    targets: { means },
    history: { parity },
    shots,
    current,
  } = painting;
  const { color, depth, resolve } = attachments;
  const targets: GPURenderPassDescriptor = {
    colorAttachments: [
      { view: viewOf(color), resolveTarget: resolve && viewOf(resolve), loadOp: 'load', storeOp: 'store' },
    ],
    depthStencilAttachment: depth && {
      view: viewOf(depth),
      depthLoadOp: 'load',
      depthStoreOp: 'store',
      stencilReadOnly: true,
    },
  };

  gpu.recorder.renderPass(compositeProgram.label, targets, (encoder) => {
    const { x, y, width, height } = shots[0].area;
    encoder.setScissorRect(x, y, Math.min(width, color.width - x), Math.min(height, color.height - y));
    encoder.setPipeline(gpu.pipelines.render(compositeProgram, compositeVariant(attachments, current[0].reversed)));
    encoder.setBindGroup(0, painting.bindGroup(compositeProgram, parity, { lastMean: means[parity] }));
    encoder.draw(3);
    return 1;
  });
}
