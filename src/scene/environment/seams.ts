// SwiftShader keeps a border around each face of a cube, which it fills in before a draw but not before a dispatch.
// Until something is drawn with the cube, compute reads black along its edges.
import type { Gpu } from '../../gpu/gpu.js';
import { type RenderProgram, readsTexture } from '../../gpu/program.js';
import type { Recorder } from '../../gpu/recorder.js';
import { TextureUsage } from '../../gpu/usage.js';

const FORMAT = 'r8unorm';

export const joinFaces: RenderProgram<'cube'> = {
  label: 'join faces',
  bindings: { cube: readsTexture('float', 'cube') },
  code: () => `
    @vertex fn vertex() -> @builtin(position) vec4f { return vec4f(); }
    @fragment fn fragment() -> @location(0) vec4f { return vec4f(f32(textureNumLevels(cube))); }`,
  state: (_, module) => ({ vertex: { module }, fragment: { module, targets: [{ format: FORMAT }] } }),
};

function onePixel({ resources }: Gpu): GPUTextureView {
  const usage = TextureUsage.RENDER_ATTACHMENT;
  return resources.texture({ label: joinFaces.label, size: [1, 1], format: FORMAT, usage }).createView();
}

/** Draws an empty triangle with the cube bound. */
export function mendSeams(gpu: Gpu, recorder: Recorder, cube: GPUTextureView): void {
  const colorAttachments = [{ view: gpu.once(onePixel), loadOp: 'clear', storeOp: 'discard' } as const];
  recorder.renderPass(joinFaces.label, { colorAttachments }, (encoder) => {
    encoder.setPipeline(gpu.pipelines.render(joinFaces, 0));
    encoder.setBindGroup(0, gpu.pipelines.bindGroup(joinFaces, { cube }));
    encoder.draw(3);
    return 1;
  });
}
