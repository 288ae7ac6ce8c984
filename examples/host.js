// Inside a host's frame: the host draws a floor, and Drawless adds a ring that cuts through it, in the host's encoder.
import { createRenderer, torus } from 'drawless';

const FLOOR = /* wgsl */ `
@vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  let corner = vec2f(vec2u(i % 2, i / 2)) * 4 - 2;
  return vec4f(corner.x, -2, 0.1, 4 - corner.y);
}
@fragment fn fragment() -> @location(0) vec4f { return vec4f(0.2, 0.4, 0.6, 1); }`;

export default async function start(canvas) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const context = canvas.getContext('webgpu');
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format });
  const attachment = (format) =>
    device.createTexture({
      size: [canvas.width, canvas.height],
      format,
      sampleCount: 4,
      usage: GPUTextureUsage.RENDER_ATTACHMENT,
    });
  const [color, depth] = [attachment(format), attachment('depth32float')];
  const module = device.createShaderModule({ code: FLOOR });
  const floor = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module },
    fragment: { module, targets: [{ format }] },
    primitive: { topology: 'triangle-strip' },
    depthStencil: { format: depth.format, depthWriteEnabled: true, depthCompare: 'greater' },
    multisample: { count: 4 },
  });

  const renderer = await createRenderer({ device });
  const scene = renderer.createScene();
  const ring = scene.add({
    mesh: scene.createMesh(torus(0.6, 0.2)),
    material: scene.createMaterial({ baseColor: [0.9, 0.4, 0.1] }),
  });
  // The host's own projection: reversed depth, with the near plane at 0.1 and no far plane.
  const projection = [(2 * canvas.height) / canvas.width, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, -1, 0, 0, 0.1, 0];
  const camera = { eye: [0, 1, 4], target: [0, 1, 0], projection };
  const view = renderer.createView({ scene, target: { color, depth }, camera });

  return {
    async draw(seconds) {
      ring.setTransform({ rotation: [Math.sin(seconds / 2), 0, 0, Math.cos(seconds / 2)] });
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: color.createView(), loadOp: 'clear', storeOp: 'store', clearValue: [0, 0, 0, 1] }],
        depthStencilAttachment: {
          view: depth.createView(),
          depthLoadOp: 'clear',
          depthStoreOp: 'store',
          depthClearValue: 0,
        },
      });
      pass.setPipeline(floor);
      pass.draw(4);
      pass.end();

      view.setTarget({ color, depth, resolve: context.getCurrentTexture() });
      renderer.beginFrame(encoder);
      renderer.paint(view);
      const fence = renderer.endFrame();
      device.queue.submit([encoder.finish()]);
      await device.queue.onSubmittedWorkDone();
      renderer.frameComplete(fence);
    },
    dispose() {
      renderer.dispose();
      device.destroy();
    },
  };
}
