import { viewOf } from '../../gpu/bind-groups.js';
import type { Gpu } from '../../gpu/gpu.js';
import { type RenderProgram, readsTexture } from '../../gpu/program.js';
import srgb from '../../gpu/srgb.wgsl';
import { wgslConstants } from '../../gpu/struct.js';
import source from './composite.wgsl';
import type { Viewport } from './target.js';

export const compositeProgram: RenderProgram<'picture', GPUTextureFormat> = {
  label: 'composite',
  bindings: { picture: readsTexture('float') },
  code: (format) => wgslConstants({ TAKES_LINEAR: /srgb|float/.test(format) }) + srgb + source,
  state: (format, module) => ({ vertex: { module }, fragment: { module, targets: [{ format }] } }),
};

/** Replaces `area` of the target with the picture, and leaves the rest. */
export function composite({ recorder, pipelines }: Gpu, picture: GPUTextureView, target: GPUTexture, area: Viewport) {
  const colorAttachments = [{ view: viewOf(target), loadOp: 'load', storeOp: 'store' } as const];
  recorder.renderPass(compositeProgram.label, { colorAttachments }, (pass) => {
    const { x, y, width, height } = area;
    pass.setScissorRect(x, y, Math.min(width, target.width - x), Math.min(height, target.height - y));
    pass.setPipeline(pipelines.render(compositeProgram, target.format));
    pass.setBindGroup(0, pipelines.bindGroup(compositeProgram, { picture }));
    pass.draw(3, 1, 0, x | (y << 16));
    return 1;
  });
}
