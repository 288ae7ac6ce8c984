import { afterEach, describe, expect, test } from 'vitest';
import { bake } from '../../dist/node/bake.js';
import { box, createRenderer, NO_EFFECTS } from '../../dist/node/index.js';
import { sampler } from '../support/baked.js';
import { dataUri, encodeImage, quadGltf, useFolder } from '../support/gltf.js';
import { SPLIT_PIXELS, TOO_SLOW } from '../support/gpu.js';
import { countDifferent, countPixels, EMPTY, GREEN, image, middleOf, quadrantsImage } from '../support/pictures.js';
import { FACING_QUAD, flat, QUAD, translation } from '../support/scenes.js';

const write = useFolder();
const code = (name) => expect.objectContaining({ code: name });
let renderers = [];
afterEach(() => {
  for (const renderer of renderers) renderer.dispose();
  renderers = [];
});

async function open(options, settings) {
  const heard = [];
  const renderer = await createRenderer({
    splitPixels: SPLIT_PIXELS,
    onError: (error) => heard.push(error.code),
    onDeviceLost: () => heard.push('lost'),
    onDeviceRestored: () => heard.push('restored'),
    ...options,
  });
  renderers.unshift(renderer);
  const scene = renderer.createScene();
  const view = renderer.createView({
    scene,
    target: { width: 128, height: 96 },
    camera: FACING_QUAD,
    ...NO_EFFECTS,
    ...settings,
  });
  const shoot = () => renderer.render().then(() => view.readPixels());
  return { renderer, scene, view, heard, shoot };
}

function transformsOn(device) {
  const buffer = device.createBuffer({ size: 64, usage: 0x80 | 0x8 });
  device.queue.writeBuffer(buffer, 0, Float32Array.from(translation(0, 0, 0)));
  return buffer;
}

describe('a device that is lost', () => {
  test('is replaced, and all that was on it comes back', async () => {
    const { renderer, scene, view, heard } = await open({}, { raster: 'compute' });
    const checks = image(512, 512, (x, y) => [(x & 8) * 30, (y & 8) * 30, 99, 255]);
    const large = write('large.gltf', quadGltf(dataUri(await encodeImage('png', checks))));
    const animated = write('sampler.gltf', await sampler());
    const place = async (source, x, y) => {
      const model = await scene.load(source);
      model.root.setTransform({ position: [x, y, 0] });
      return model;
    };
    for (const [source, y] of [
      [large, 2.2],
      [animated, 0],
    ])
      await bake(source, `${source}.drawless`).then(() => place(`${source}.drawless`, 0, y));
    await place(large, 2.2, 2.2);
    (await place(animated, 0, -4.8)).play();
    const pixels = quadrantsImage();
    const baseColorTexture = scene.createTexture(pixels);
    pixels.data.fill(0);
    scene.add({
      mesh: scene.createMesh(QUAD),
      material: scene.createMaterial({ baseColorTexture }),
      position: [4.4, 2.2, 0],
    });
    const compute = 'fn place(index: u32) { instance.position = vec3f(-2.0, -f32(index) * state.step, 0.0); }';
    scene.addInstances({ mesh: scene.createMesh(box()), count: 4, compute, state: { step: 1.5 } });
    scene.setLighting({
      environment: scene.createEnvironment({ width: 2, height: 1, data: [1, 0.5, 0.2, 0.2, 0.5, 1] }),
    });
    scene.time = 0.6;
    view.setCamera({ eye: [1.5, -2.5, 9], target: [1.5, -2.5, 0], orthoHeight: 12 });
    await view.refine();
    const before = await view.readPixels();
    expect(countPixels(before)).toBeGreaterThan(3000);

    for (const isToldFirst of [false, true]) {
      const { device } = renderer;
      device.destroy();
      if (isToldFirst) await device.lost;
      expect(countDifferent(await view.readPixels(), before)).toBe(0);
      expect(renderer.device).not.toBe(device);
    }
    expect(heard).toEqual(['lost', 'restored', 'lost', 'restored']);
  });

  test.skipIf(TOO_SLOW)('while a picture is refined does not change that', async () => {
    const { renderer, scene, view } = await open({}, { shadows: true, occlusion: true, antialias: true, refine: 2 });
    scene.add({ mesh: scene.createMesh(box()), rotation: [0.3, 0.4, 0.1, 1] });
    await view.refine();
    const before = await view.readPixels();
    view.setCamera({ orthoHeight: 3 });
    await renderer.render();
    view.setCamera(FACING_QUAD);
    const refining = view.refine();
    await renderer.finished();
    renderer.device.destroy();
    await refining;
    expect(countDifferent(await view.readPixels(), before)).toBe(0);
  });

  test('costs no change that is made meanwhile', async () => {
    const { renderer, scene, shoot } = await open();
    await shoot();
    renderer.device.destroy();
    scene.add({ mesh: scene.createMesh(QUAD), material: flat(scene, GREEN) });
    expect(middleOf(await shoot())).toEqual(GREEN);
  });

  test("leaves out what is in the user's buffers and textures, until they are given again", async () => {
    const { renderer, scene, view, heard, shoot } = await open();
    const old = transformsOn(renderer.device);
    const set = scene.addInstances({
      mesh: scene.createMesh(QUAD),
      material: flat(scene, GREEN),
      count: 1,
      transforms: old,
    });
    const targetOn = (device) => device.createTexture({ size: [8, 8], format: 'rgba8unorm', usage: 0x8 | 0x1 });
    const other = renderer.createView({
      ...view.settings,
      scene,
      target: targetOn(renderer.device),
      camera: FACING_QUAD,
    });
    expect(middleOf(await shoot())).toEqual(GREEN);
    renderer.device.destroy();
    expect(middleOf(await shoot())).toEqual(EMPTY);
    expect(() => set.setSource(old)).toThrow(/device that was lost/);
    set.setSource(transformsOn(renderer.device));
    other.setTarget(targetOn(renderer.device));
    expect([middleOf(await shoot()), middleOf(await other.readPixels())]).toEqual([GREEN, GREEN]);
    expect(heard).toEqual(['lost', 'restored']);
  });

  test('and cannot be replaced is an error', async () => {
    const { renderer, heard, shoot } = await open();
    const { prototype } = (await import('webgpu')).globals.GPUAdapter;
    const { requestDevice } = prototype;
    prototype.requestDevice = () => Promise.reject(new Error('unplugged'));
    try {
      renderer.device.destroy();
      await expect(shoot()).rejects.toMatchObject({
        code: 'device-lost',
        message: expect.stringContaining('unplugged'),
      });
    } finally {
      prototype.requestDevice = requestDevice;
    }
    expect(heard).toEqual(['lost', 'device-lost']);
  });

  test("and is the host's is told of, and the host hands in another", async () => {
    const { renderer: host } = await open();
    const { renderer, scene, heard, shoot } = await open({ device: host.device });
    scene.add({ mesh: scene.createMesh(QUAD), material: flat(scene, GREEN) });
    await shoot();
    renderer.device.destroy();
    await expect(shoot()).rejects.toMatchObject({ code: 'device-lost', message: expect.stringContaining('setDevice') });
    expect(heard).toEqual(['lost']);
    await host.finished();
    await renderer.setDevice(host.device);
    expect(middleOf(await shoot())).toEqual(GREEN);
    // It hears of any validation error.
    await host.finished();
    expect(heard).toEqual(['lost', 'restored']);
  });
});

/** As a GPU does that has nothing left of this size: the object is invalid, and the scope around it says why. */
function refuseBuffers(device, leastBytes) {
  const [createBuffer, popErrorScope] = [device.createBuffer.bind(device), device.popErrorScope.bind(device)];
  let isRefused = false;
  device.createBuffer = (descriptor) => {
    isRefused = descriptor.size >= leastBytes && !descriptor.mappedAtCreation;
    if (!isRefused) return createBuffer(descriptor);
    device.pushErrorScope('validation');
    const invalid = createBuffer({ ...descriptor, usage: 0 });
    popErrorScope();
    return invalid;
  };
  device.popErrorScope = () => {
    const error = isRefused ? { message: 'out of memory' } : undefined;
    isRefused = false;
    return popErrorScope().then((found) => error ?? found);
  };
}

test('running out of memory is an error that can be caught, and the scene stays usable', async () => {
  const { renderer, scene, view, heard, shoot } = await open();
  refuseBuffers(renderer.device, 4e6);
  const mesh = scene.createMesh(QUAD);
  await shoot();
  // Both are uploaded in the frame that fails.
  scene.add({ mesh, material: flat(scene, GREEN) });
  const many = scene.addInstances({ mesh, count: 100_000 });
  await expect(shoot()).rejects.toMatchObject({
    code: 'out-of-memory',
    message: expect.stringMatching(/its \w+ \(\d MiB\)/),
  });
  await expect(shoot()).rejects.toEqual(code('out-of-memory'));
  many.remove();
  expect(middleOf(await shoot())).toEqual(GREEN);

  view.setTarget({ width: 1000, height: 1000 });
  await expect(renderer.render().then(() => renderer.finished())).rejects.toEqual(code('out-of-memory'));
  view.setTarget({ width: 10, height: 10 });
  expect(middleOf(await shoot())).toEqual(GREEN);
  expect(new Set(heard)).toEqual(new Set(['out-of-memory']));
});
