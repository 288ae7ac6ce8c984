// Drawing over a host's colour and depth.
import { expect, onTestFinished, test } from 'vitest';
import { mat4 } from 'wgpu-matrix';
import { useRenderer } from '../support/gpu.js';
import { BLUE, countDifferent, expectColor, GREEN, middleOf, pixelAt, RED } from '../support/pictures.js';
import { clutter, flat, QUAD } from '../support/scenes.js';

const gpu = useRenderer({ portable: true });
const [COPY_SRC, ATTACHMENT] = [0x1, 0x10];
const SIZE = 64;
const EYE = mat4.translation([0, 0, 5]);
const PROJECTIONS = {
  normal: mat4.perspective(1, 1, 1, 20),
  reversed: mat4.perspectiveReverseZ(1, 1, 1, 20),
  'reversed and infinite': mat4.perspectiveReverseZ(1, 1, 1),
  orthographic: mat4.ortho(-3, 3, -3, 3, -2, 20),
  'orthographic and reversed': mat4.ortho(-3, 3, -3, 3, 20, 2),
};

/** A host that clears its attachments to black, and draws flat bands across them at a given z. */
function host(name, sampleCount, format = 'depth32float') {
  const { device } = gpu.renderer;
  const projection = PROJECTIONS[name];
  const reversed = name.includes('reversed');
  const texture = (options) => gpu.texture({ size: [SIZE, SIZE], format: 'rgba8unorm', usage: ATTACHMENT, ...options });
  const resolved = texture({ usage: ATTACHMENT | COPY_SRC });
  const target = { color: resolved, depth: texture({ format, sampleCount }) };
  if (sampleCount > 1) Object.assign(target, { color: texture({ sampleCount }), resolve: resolved });
  const band = (encoder, loadOp, color, z, top) => {
    const depth = (projection[10] * (z - 5) + projection[14]) / (projection[11] * (z - 5) + projection[15]);
    const module = device.createShaderModule({
      code: `@vertex fn v(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(vec2f(vec2u(i & 1, i >> 1)) * 4 - 1, ${depth}, 1); }
        @fragment fn f() -> @location(0) vec4f { return vec4f(${color}) / 255; }`,
    });
    const pass = encoder.beginRenderPass({
      colorAttachments: [
        {
          view: target.color.createView(),
          resolveTarget: target.resolve?.createView(),
          loadOp,
          storeOp: 'store',
          clearValue: [0, 0, 0, 1],
        },
      ],
      depthStencilAttachment: {
        view: target.depth.createView(),
        depthLoadOp: loadOp,
        depthStoreOp: 'store',
        depthClearValue: reversed ? 0 : 1,
        stencilReadOnly: true,
      },
    });
    pass.setPipeline(
      device.createRenderPipeline({
        layout: 'auto',
        vertex: { module },
        fragment: { module, targets: [{ format: 'rgba8unorm' }] },
        depthStencil: { format, depthWriteEnabled: true, depthCompare: reversed ? 'greater' : 'less' },
        multisample: { count: sampleCount },
      }),
    );
    pass.setScissorRect(0, top, SIZE, 8);
    pass.draw(3);
    pass.end();
  };
  return { target, band, camera: { worldMatrix: EYE, projection } };
}

async function hostFrame(record) {
  const { renderer } = gpu;
  const encoder = renderer.device.createCommandEncoder();
  renderer.beginFrame(encoder);
  record(encoder);
  const fence = renderer.endFrame();
  renderer.device.queue.submit([encoder.finish()]);
  await renderer.device.queue.onSubmittedWorkDone();
  renderer.frameComplete(fence);
}

test.each([
  ['normal', 1, 'depth32float', 1],
  ['normal', 4, 'depth24plus-stencil8', 1],
  ['reversed', 4, 'depth32float', 4],
  ['reversed and infinite', 1, 'depth32float', 1],
  ['orthographic', 1, 'depth16unorm', 3],
  ['orthographic and reversed', 4, 'depth24plus', 1],
])(
  'objects cut what the host draws before and after: %s depth, %i samples, %s',
  async (name, count, format, samples) => {
    const { target, band, camera } = host(name, count, format);
    const { scene, view } = gpu.stage({ target, camera, samples });
    const mesh = scene.createMesh(QUAD);
    // Just before the host's bands on the left, just behind them in the middle, and nothing on the right.
    scene.add({ mesh, material: flat(scene, GREEN), position: [-3, 0, 0.01], scale: [2, 9, 1] });
    scene.add({ mesh, material: flat(scene, GREEN), position: [0, 0, -0.01], scale: [1, 9, 1] });
    await hostFrame((encoder) => {
      band(encoder, 'clear', RED, 0, 8);
      gpu.renderer.paint(view);
      band(encoder, 'load', BLUE, 0, 48);
    });
    const picture = await view.readPixels();
    const row = (y) => [8, 32, 56].map((x) => pixelAt(picture, x, y));
    expect([row(12), row(32), row(52)]).toEqual([
      [GREEN, RED, RED],
      [GREEN, GREEN, [0, 0, 0, 255]],
      [GREEN, BLUE, BLUE],
    ]);
  },
);

test("the host's near and far planes clip, and a background lies behind all that it drew", async () => {
  const { target, band, camera } = host('normal', 1);
  const { scene, view } = gpu.stage({ target, camera, background: [0, 0, 1] });
  const mesh = scene.createMesh(QUAD);
  scene.add({ mesh, material: flat(scene, GREEN), position: [0, 0, 4.1], scale: 9 });
  scene.add({ mesh, material: flat(scene, GREEN), position: [-20, 0, -15.1], scale: 20 });
  await hostFrame((encoder) => {
    band(encoder, 'clear', RED, -14, 8);
    gpu.renderer.paint(view);
  });
  const picture = await view.readPixels();
  expect([pixelAt(picture, 8, 12), pixelAt(picture, 8, 32), pixelAt(picture, 56, 32)]).toEqual([RED, BLUE, BLUE]);
});

test('an edge is blended over the colour that is there', async () => {
  const { target, band, camera } = host('orthographic', 1);
  const { scene, view } = gpu.stage({ target: { color: target.color }, camera, samples: 4 });
  scene.add({ mesh: scene.createMesh(QUAD), material: flat(scene, GREEN), position: [-3 + 3 / SIZE, 0, 0], scale: 3 });
  await hostFrame((encoder) => {
    band(encoder, 'clear', RED, 1, 28);
    gpu.renderer.paint(view);
  });
  expectColor(middleOf(await view.readPixels()), [128, 128, 0, 255]);
});

test('an off-centre projection shows its part of the whole picture', async () => {
  const { scene, view } = gpu.stage({ width: 128, height: 64, lodError: 0, camera: { eye: [0, 2, 9], fov: 90 } });
  clutter(scene, { count: 40 });
  const whole = await gpu.shoot(view);
  view.setTarget({ width: 64, height: 64 });
  view.setCamera({ projection: mat4.frustum(0, 0.02, -0.01, 0.01, 0.01, 1e4) });
  const data = whole.data.filter((_, i) => (i >> 2) % 128 >= 64);
  expect(countDifferent(await gpu.shoot(view), { width: 64, height: 64, data }, 2)).toBeLessThan(3);
});

test('a float target keeps colours above 1', async () => {
  const { device } = gpu.renderer;
  const target = gpu.texture({ size: [1, 1], format: 'rgba32float', usage: ATTACHMENT | COPY_SRC });
  const { scene, view } = gpu.stage({ target, toneMap: 'none', samples: 2, camera: { eye: [0, 0, 1] } });
  scene.setLighting({ sunColor: [0, 0, 0], environmentIntensity: 0 });
  scene.add({ mesh: scene.createMesh(QUAD), material: scene.createMaterial({ emissive: [40, 2, 0.25] }) });
  const buffer = device.createBuffer({ size: 16, usage: 0x1 | 0x8 });
  onTestFinished(() => buffer.destroy());
  await hostFrame((encoder) => {
    gpu.renderer.paint(view);
    encoder.copyTextureToBuffer({ texture: target }, { buffer }, [1, 1]);
  });
  await buffer.mapAsync(0x1);
  expect([...new Float32Array(buffer.getMappedRange())]).toEqual([40, 2, 0.25, 1]);
});

test('attachments and projections that cannot work are refused by name', async () => {
  const { target } = host('normal', 1);
  const { view } = gpu.stage({ target });
  await expect(gpu.renderer.render(view)).rejects.toThrow(/needs the camera's projection/);
  expect(() => view.setTarget({ ...target, depth: host('normal', 4).target.depth })).toThrow(/target.depth.*4 samples/);
  expect(() => view.setTarget({ color: target.depth })).toThrow(/target.color.*depth32float/);
  expect(() => view.setCamera({ projection: mat4.scale(PROJECTIONS.normal, [1, -1, 1]) })).toThrow(/no flip/);
});
