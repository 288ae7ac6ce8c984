// The frame layer, through the host-driven flow.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { createRenderer, sphere } from '../../dist/node/index.js';
import { dataUri, encodeImage, quadGltf } from '../support/gltf.js';
import { useRenderer, watchObjects } from '../support/gpu.js';
import { GREEN, middleOf, QUADRANTS, quadrantsImage, quadrantsOf } from '../support/pictures.js';
import { FACING_QUAD, flat, QUAD } from '../support/scenes.js';

// The first renderer's device stands for the host's, and its checks cover the guests too.
const host = useRenderer();
const code = (name) => expect.objectContaining({ code: name });
afterEach(() => vi.restoreAllMocks());

async function guest(options) {
  const { device } = host.renderer;
  const renderer = await createRenderer({ device, splitPixels: 0, ...options });
  onTestFinished(() => renderer.dispose());
  const scene = renderer.createScene();
  const view = renderer.createView({ scene, target: { width: 32, height: 32 }, camera: FACING_QUAD });
  const hostFrame = (during) => {
    const encoder = device.createCommandEncoder();
    renderer.beginFrame(encoder);
    renderer.paint(view);
    const result = during?.(encoder);
    const fence = renderer.endFrame();
    device.queue.submit([encoder.finish()]);
    return { fence, result };
  };
  const complete = async (fence) => {
    await device.queue.onSubmittedWorkDone();
    renderer.frameComplete(fence);
  };
  return { device, renderer, scene, view, hostFrame, complete };
}

test('the host submits, and each frame in flight keeps its own data', async () => {
  const submit = vi.spyOn(host.renderer.device.queue.constructor.prototype, 'submit');
  const { scene, view, hostFrame, complete } = await guest({ framesInFlight: 4, splitPixels: undefined });
  const material = flat(scene, GREEN);
  scene.add({ mesh: scene.createMesh(QUAD), material });
  const frames = QUADRANTS.map((color) => {
    material.update({ baseColor: color.map((value) => value / 255) });
    return hostFrame(() => view.readPixels());
  });
  expect(frames.map(({ fence }) => fence)).toEqual([1, 2, 3, 4]);
  await complete(4);
  expect((await Promise.all(frames.map(({ result }) => result))).map(middleOf)).toEqual(QUADRANTS);
  expect(submit).toHaveBeenCalledTimes(4);
});

test('what is destroyed in a frame lives until its fence is reported', async () => {
  const { renderer, scene, hostFrame, complete } = await guest();
  scene.add({ mesh: scene.createMesh(QUAD) });
  const first = hostFrame();
  const second = hostFrame(() => scene.dispose());
  const { gpuObjects } = renderer.stats;
  await complete(first.fence);
  expect(renderer.stats).toMatchObject({ gpuObjects, framesInFlight: 1 });
  await complete(second.fence);
  expect(renderer.stats.gpuObjects).toBeLessThan(gpuObjects - 5);
});

test('calls out of order, and a host that never reports, get clear errors', async () => {
  const { device, renderer, view, hostFrame, complete } = await guest({ framesInFlight: 2 });
  expect(() => renderer.paint(view)).toThrow(code('frame-order'));
  expect(() => renderer.endFrame()).toThrow(code('frame-order'));
  expect(() => renderer.frameComplete(1)).toThrow(code('frame-order'));
  hostFrame(() => expect(() => renderer.beginFrame(device.createCommandEncoder())).toThrow(code('frame-order')));
  hostFrame();
  expect(hostFrame).toThrow(code('too-many-frames'));
  await expect(renderer.render()).rejects.toEqual(code('too-many-frames'));
  await complete(1);
  expect(hostFrame().fence).toBe(3);
});

test("an aborted frame's uploads are made by the next", async () => {
  const { device, renderer, scene, view } = await guest();
  await renderer.render();
  const material = scene.createMaterial({ unlit: true, baseColorTexture: scene.createTexture(quadrantsImage()) });
  scene.add({ mesh: scene.createMesh(QUAD), material });
  for (let attempt = 0; attempt < 2; attempt++) {
    // Enough to make the geometry's buffer grow in the frame that is lost.
    scene.createMesh(sphere(1, 60));
    renderer.beginFrame(device.createCommandEncoder());
    renderer.paint(view);
    const reading = view.readPixels();
    renderer.abortFrame();
    await expect(reading).rejects.toThrow(/aborted/);
    await expect(view.readStats()).rejects.toEqual(code('frame-order'));
    await renderer.finished();
  }
  await renderer.render();
  expect(quadrantsOf(await view.readPixels())).toEqual(QUADRANTS);
});

test('render never exceeds the frames in flight, and ends on the latest state', async () => {
  const { renderer, scene, view } = await guest({ framesInFlight: 2 });
  const node = scene.add({ mesh: scene.createMesh(QUAD), material: flat(scene, GREEN) });
  for (let x = 50; x >= 0; x--) {
    node.setTransform({ position: [x * 5, 0, 0] });
    renderer.render();
    expect(renderer.stats.framesInFlight).toBeLessThanOrEqual(2);
  }
  expect(middleOf(await view.readPixels())).toEqual(GREEN);
});

test('reads that are awaited later each get the frame before them', async () => {
  const { renderer, view } = await guest({ framesInFlight: 1 });
  const reads = [];
  for (const color of QUADRANTS) {
    view.configure({ background: color.map((value) => value / 255) });
    await renderer.render();
    reads.push(view.readPixels());
  }
  expect((await Promise.all(reads)).map(middleOf)).toEqual(QUADRANTS);
});

test('what waits on a frame settles when the renderer is disposed', async () => {
  const { renderer, view } = await guest({ framesInFlight: 1 });
  for (let i = 0; i < 3; i++) renderer.render();
  const waiting = [renderer.finished(), view.readStats()].map((promise) => promise.catch((error) => error.code));
  renderer.dispose();
  expect(await Promise.all(waiting)).toEqual(['disposed', 'disposed']);
});

test('steady frames allocate nothing, and use no queue write', async () => {
  const { device, renderer, scene } = await guest();
  const node = scene.add({ mesh: scene.createMesh(QUAD) });
  const frames = async (count) => {
    for (let i = 0; i < count; i++) {
      node.setTransform({ position: [i, 0, 0] });
      await renderer.render();
      await renderer.finished();
      await sleep(5);
    }
  };
  await frames(3);
  const spies = [
    ...['createBuffer', 'createTexture', 'createBindGroup', 'createShaderModule'].map((name) => vi.spyOn(device, name)),
    vi.spyOn(device.queue.constructor.prototype, 'writeBuffer'),
  ];
  await frames(10);
  for (const spy of spies) expect(spy).not.toHaveBeenCalled();
});

test('after compile, or a load, a frame compiles nothing', async () => {
  const { device, renderer, scene, view } = await guest({ splitPixels: 4 });
  const spies = ['createComputePipeline', 'createRenderPipeline'].map((name) => vi.spyOn(device, name));
  await renderer.compile();
  await renderer.render();
  await scene.load(Buffer.from(JSON.stringify(quadGltf(dataUri(await encodeImage('png'))))));
  await renderer.render();
  expect(quadrantsOf(await view.readPixels())).toEqual(QUADRANTS);
  for (const spy of spies) expect(spy).not.toHaveBeenCalled();
});

test('loading and disposing 50 times returns to the bytes of the start', async () => {
  const { renderer, scene } = await guest({ spareBlocks: 0 });
  const file = Buffer.from(JSON.stringify(quadGltf(dataUri(await encodeImage('png')))));
  const settled = async () => {
    // The scene's copy for motion is given up after 120 frames of rest.
    for (let frame = 0; frame < 130; frame++) await renderer.render();
    await renderer.finished();
    await sleep(50);
    const { gpuBytes, gpuObjects } = renderer.stats;
    return { gpuBytes, gpuObjects, ...scene.stats };
  };
  const start = await settled();
  for (let i = 0; i < 50; i++) {
    const model = await scene.load(file);
    const mesh = scene.createMesh(sphere(1, 40));
    scene.addInstances({ parent: model.root, mesh, material: model.materials[0], count: 300, position: [99, 0, 0] });
    await renderer.render();
    mesh.dispose();
    model.dispose();
  }
  expect(await settled()).toEqual(start);
});

test("the counts match the device's, all has a label, and dispose leaves the host's device usable", async () => {
  const alive = watchObjects(host.renderer.device);
  const { renderer, scene, view } = await guest();
  scene.add({ mesh: scene.createMesh(QUAD) });
  await renderer.render();
  await view.readPixels();
  const bytesOf = ({ size, width, height, depthOrArrayLayers, mipLevelCount, format }) => {
    let texels = 0;
    for (let level = 0; level < mipLevelCount; level++) texels += (width >> level || 1) * (height >> level || 1);
    return size ?? texels * depthOrArrayLayers * ({ rgba16float: 8, rgba32uint: 16 }[format] ?? 4);
  };
  const bytes = [...alive].reduce((sum, each) => sum + bytesOf(each), 0);
  expect(renderer.stats).toMatchObject({ gpuObjects: alive.size, gpuBytes: bytes });
  expect([...alive].every(({ label }) => label.length > 0)).toBe(true);
  renderer.render();
  renderer.dispose();
  expect(alive.size).toBe(0);
  await expect(renderer.render()).rejects.toEqual(code('disposed'));
  expect(middleOf(await host.shoot(host.stage({ background: [0, 1, 0] }).view))).toEqual(GREEN);
});

test('each pass of a frame can be timed', async () => {
  const { renderer, scene } = await guest();
  scene.add({ mesh: scene.createMesh(QUAD) });
  const timing = renderer.timeNextFrame();
  await renderer.render();
  const timings = await timing;
  expect(Object.keys(timings)).toEqual(expect.arrayContaining(['cull instances', 'hardware raster, late', 'shade']));
  expect(timings.shade).toBeGreaterThan(0);
});

test('a validation error on its own device is never passed over', async () => {
  const renderer = await createRenderer({ splitPixels: 0 });
  onTestFinished(() => renderer.dispose());
  renderer.device.createBuffer({ size: 4, usage: 0 });
  await renderer.device.queue.onSubmittedWorkDone();
  await expect(renderer.finished()).rejects.toEqual(code('gpu-error'));
});

test('the split between the rasterisers is found by timing, and leaves no scene behind', async () => {
  const renderer = await createRenderer();
  onTestFinished(() => renderer.dispose());
  await renderer.compile();
  expect(renderer.adapter.software ? [0, Infinity] : [0, 4, 16, Infinity]).toContain(renderer.splitPixels);
  await renderer.render();
  expect(renderer.stats.commands).toBe(0);
});

test('timing the split holds back frames but not the caller, and yields to a split that is set', async () => {
  const [drawing, overruled, dropped] = [await createRenderer(), await createRenderer(), await createRenderer()];
  dropped.dispose();
  overruled.splitPixels = 3;
  const scene = drawing.createScene();
  scene.add({ mesh: scene.createMesh(QUAD), material: flat(scene, GREEN) });
  const view = drawing.createView({ scene, target: { width: 8, height: 8 }, camera: FACING_QUAD });
  drawing.render();
  expect(middleOf(await view.readPixels())).toEqual(GREEN);
  await overruled.compile();
  expect([drawing.splitPixels === 8, overruled.splitPixels]).toEqual([false, 3]);
  for (const renderer of [drawing, overruled]) renderer.dispose();
});
