// Refining beside a running program, and what the default look takes.
import { expect, test } from 'vitest';
import { box } from '../../dist/node/index.js';
import { TOO_SLOW, useRenderer } from '../support/gpu.js';
import { countDifferent, expectColor, GREEN, image, middleOf } from '../support/pictures.js';
import { FACING_QUAD, flat, QUAD } from '../support/scenes.js';

const gpu = useRenderer({ portable: true });
const SMALL = { width: 24, height: 24, camera: FACING_QUAD, antialias: true, refine: 4 };

test('a view stays live while refine waits for its camera to stop', async () => {
  const { scene, view } = gpu.stage({ ...SMALL, occlusion: true });
  scene.add({ mesh: scene.createMesh(QUAD), material: flat(scene, GREEN), scale: 0.3 });
  await scene.ready();
  const { render } = gpu.renderer;
  const pictures = [];
  let moves = 0;
  gpu.renderer.render = async (views) => {
    if (moves < 4) view.setCamera({ eye: [++moves / 8, 0, 3], target: [moves / 8, 0, 0] });
    await render.call(gpu.renderer, views);
    if (pictures.length < 4) pictures.push(await view.readPixels());
  };
  await view.refine().finally(() => delete gpu.renderer.render);
  expect(countDifferent(pictures[2], pictures[3], 100)).toBeGreaterThan(5);
  expect(view.isFinal).toBe(true);
});

test("refine blends over a host's colour once", async () => {
  const color = gpu.texture({ size: [24, 24], format: 'rgba8unorm', usage: 0x10 | 0x1 });
  const { scene, view } = gpu.stage({ ...SMALL, target: { color } });
  const material = scene.createMaterial({ unlit: true, alphaMode: 'blend', baseColor: [1, 1, 1, 0.25] });
  scene.add({ mesh: scene.createMesh(QUAD), material });
  await view.refine();
  expectColor(middleOf(await view.readPixels()), [64, 64, 64, 64]);
});

test('with refine 0, a view is final only once its edges have been blended', async () => {
  const { scene, view } = gpu.stage({ ...SMALL, refine: 0 });
  scene.add({ mesh: scene.createMesh(QUAD), material: flat(scene, GREEN), position: [-1 + 1 / 24, 0, 0] });
  await scene.ready();
  for (let frame = 0; frame < 20 && !view.isFinal; frame++) await gpu.renderer.render(view);
  expect(view.isFinal).toBe(true);
  expect(Math.abs(middleOf(await view.readPixels())[3] - 128)).toBeLessThan(40);
});

test('each rest starts with one step a frame, however quick the last one was', async () => {
  const { scene, view } = gpu.stage({ ...SMALL, refine: 16, refineMs: 1e6 });
  scene.add({ mesh: scene.createMesh(QUAD) });
  await view.refine();
  view.configure({ exposure: 2 });
  await gpu.renderer.render(view);
  const live = gpu.renderer.stats.commands;
  await gpu.renderer.render(view);
  expect(gpu.renderer.stats.commands).toBe(live);
});

test('glass that bends nothing leaves a background colour as it is', async () => {
  const { scene, view } = gpu.stage({ ...SMALL, antialias: false, background: [1, 0.2, 0] });
  const material = scene.createMaterial({ transmission: 1, ior: 1, specular: 0, thickness: 0.01, roughness: 0 });
  scene.add({ mesh: scene.createMesh(QUAD), material });
  expectColor(middleOf(await gpu.shoot(view)), [255, 124, 0, 255]);
});

test('only the parts of a material that transmit let the sun through', async () => {
  const { scene, view } = gpu.stage({ width: 32, height: 32, camera: { eye: [0, 0, 0.5] }, shadows: true, refine: 0 });
  scene.setLighting({ sunDirection: [0, 0, 1], environmentIntensity: 0 });
  const mesh = scene.createMesh(QUAD);
  const texture = (color) =>
    scene.createTexture(
      image(1, 1, () => color),
      { colorSpace: 'linear' },
    );
  const material = scene.createMaterial({ transmission: 1, transmissionTexture: texture([255, 0, 0]) });
  scene.add({ mesh });
  scene.add({ mesh, material, position: [0, 0, 1] });
  const litWith = async (changes) => {
    material.update(changes);
    return middleOf(await gpu.shoot(view))[0];
  };
  expect(await litWith({})).toBeGreaterThan(180);
  expect(await litWith({ metallic: 1 })).toBe(0);
  expect(await litWith({ metallicRoughnessTexture: texture([0, 255, 0]) })).toBeGreaterThan(180);
  expect(await litWith({ transmissionTexture: texture([0, 0, 0]) })).toBe(0);
});

test.skipIf(TOO_SLOW)('the default look takes at most 250 MB of targets at 1920x1080, at rest too', async () => {
  const { renderer } = gpu;
  const before = renderer.stats.targetBytes;
  const scene = renderer.createScene();
  const view = renderer.createView({ scene, target: { width: 1920, height: 1080 }, refine: 1 });
  scene.add({ mesh: scene.createMesh(box(0.1)) });
  await view.refine();
  const taken = renderer.stats.targetBytes - before;
  scene.dispose();
  expect(taken).toBeGreaterThan(150e6);
  expect(taken).toBeLessThanOrEqual(250e6);
});
