import type { Gpu } from './gpu.js';
import type { RenderProgram } from './program.js';
import source from './subpixel.wgsl';
import { TextureUsage } from './usage.js';

/** No API that WebGPU runs on allows fewer. SwiftShader and some phones have just these; most GPUs have 8. */
export const LEAST_SUBPIXEL_BITS = 4;

const program: RenderProgram<never> = {
  label: 'sub-pixel probe',
  bindings: {},
  code: () => source,
  state: (_, module) => ({ vertex: { module }, fragment: { module, targets: [{ format: 'r32uint' }] } }),
};

/** Records, in the open frame, a test of how finely the hardware places vertices: WebGPU does not say. */
export function probeSubpixelBits(gpu: Gpu): Promise<number> {
  const usage = TextureUsage.RENDER_ATTACHMENT | TextureUsage.COPY_SRC;
  const texture = gpu.resources.texture({ label: program.label, size: [1, 1], format: 'r32uint', usage });
  const colorAttachments = [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' } as const];
  gpu.frames.retire(texture);
  gpu.recorder.renderPass(program.label, { colorAttachments }, (pass) => {
    pass.setPipeline(gpu.pipelines.render(program, 0));
    pass.setBindGroup(0, gpu.pipelines.bindGroup(program, {}));
    pass.draw(3);
    return 1;
  });
  return gpu.readbacks.read(
    4,
    (buffer) => gpu.recorder.encoder.copyTextureToBuffer({ texture }, { buffer }, [1, 1]),
    (bytes) => (new Uint32Array(bytes)[0] === 1 ? 8 : LEAST_SUBPIXEL_BITS),
  );
}
