import { expect, test } from 'vitest';
import { box, NO_EFFECTS } from '../../dist/node/index.js';
import { useRenderer } from '../support/gpu.js';
import {
  countDifferent,
  countPixels,
  EMPTY,
  expectColor,
  GREEN,
  image,
  middleOf,
  pixelAt,
  QUADRANTS,
  quadrantsOf,
} from '../support/pictures.js';
import { cameraPath, clutter, FACING_QUAD, flat, QUAD } from '../support/scenes.js';

const gpu = useRenderer({ portable: true });
const [COPY_SRC, STORAGE, ATTACHMENT] = [0x1, 0x8, 0x10];

test.each([
  ['rgba8unorm', STORAGE],
  ['rgba8unorm', ATTACHMENT],
  ['rgba8unorm-srgb', ATTACHMENT],
])('four viewports of a %s texture with usage %i each show their own camera', async (format, usage) => {
  const { scene, view: whole } = gpu.stage();
  const target = gpu.texture({ size: [102, 66], format, usage: usage | COPY_SRC });
  const mesh = scene.createMesh(QUAD);
  whole.setTarget(target);
  await gpu.shoot(whole, { background: [0.5, 0.5, 0.5] });
  const views = QUADRANTS.map((color, i) => {
    scene.add({ mesh, material: flat(scene, color), position: [i * 10, 0, 0] });
    const camera = { eye: [i * 10, 0, 3], target: [i * 10, 0, 0], orthoHeight: i % 2 ? 1 : null };
    // The right and bottom ones reach past the texture.
    const viewport = { x: (i % 2) * 52, y: (i >> 1) * 34, width: 51, height: 33 };
    return gpu.renderer.createView({ scene, target, camera, viewport });
  });
  await gpu.renderer.render(views);
  const picture = await whole.readPixels();
  expect(quadrantsOf(picture)).toEqual(QUADRANTS);
  expectColor(pixelAt(picture, 51, 10), [188, 188, 188, 255]);
  expect(await views[3].readPixels()).toMatchObject({ width: 50, height: 32 });
});

test('views that share their dispatches give the pictures and counts that they give alone', async () => {
  const [width, height] = [80, 56];
  const { scene, view: alone } = gpu.stage({ width, height, raster: 'compute', background: [0, 0, 0] });
  const target = gpu.texture({ size: [width * 5, height * 2], format: 'rgba8unorm', usage: STORAGE | COPY_SRC });
  clutter(scene);
  await scene.ready();
  const views = Array.from({ length: 10 }, (_, i) => {
    const viewport = { x: (i % 5) * width, y: Math.floor(i / 5) * height, width, height };
    return gpu.renderer.createView({
      scene,
      target,
      viewport,
      ...NO_EFFECTS,
      raster: 'compute',
      background: [0, 0, i / 10],
    });
  });
  for (let frame = 0; frame < 3; frame++) {
    for (const [i, view] of views.entries())
      view.setCamera({ ...cameraPath(12)[i + frame], orthoHeight: i % 3 === 1 ? 8 : null });
    await gpu.renderer.render(views);
  }
  const { commands } = gpu.renderer.stats;
  for (const view of views) {
    alone.setCamera(view.camera);
    expect(
      countDifferent(await view.readPixels(), await gpu.shoot(alone, { background: view.settings.background })),
    ).toBe(0);
  }
  // Eight in one batch, and two in the next.
  expect(commands).toBe(gpu.renderer.stats.commands * 2);
  const counts = await Promise.all(views.map(async (view) => (await view.readStats()).triangles));
  expect(new Set(counts).size).toBe(10);
});

test('views of different scenes and sizes share a frame', async () => {
  const views = QUADRANTS.map((color, i) => {
    const { scene, view } = gpu.stage({ width: 20 + i * 37, height: 30 + i * 11, camera: FACING_QUAD });
    scene.add({ mesh: scene.createMesh(QUAD), material: flat(scene, color) });
    return view;
  });
  await gpu.renderer.render();
  expect((await Promise.all(views.map((view) => view.readPixels()))).map(middleOf)).toEqual(QUADRANTS);
});

test('a picture of 101x67 has no shear', async () => {
  const { scene, view } = gpu.stage({ width: 101, height: 67, camera: { ...FACING_QUAD, orthoHeight: 67 } });
  scene.add({ mesh: scene.createMesh(QUAD), material: flat(scene, GREEN), position: [10, 0, 0], scale: [1.5, 99, 1] });
  expect(
    countDifferent(
      await gpu.shoot(view),
      image(101, 67, (x) => (x >= 59 && x <= 61 ? GREEN : EMPTY)),
    ),
  ).toBe(0);
});

test.each([
  [1e-4, null],
  [1, null],
  [1e6, null],
  [3, 1],
])('frame fits a box of size %d, with orthoHeight %s', async (size, orthoHeight) => {
  const { scene, view } = gpu.stage({ width: 60, height: 100, camera: { orthoHeight } });
  view.frame(scene.add({ mesh: scene.createMesh(box(3, 1, 2)), position: [size * 5, 0, 0], scale: size }));
  const picture = await gpu.shoot(view);
  const columnFilled = (x) => Array.from({ length: 100 }, (_, y) => pixelAt(picture, x, y)[3]).some(Boolean);
  expect([0, 59].map(columnFilled)).toEqual([false, false]);
  expect([3, 56].some(columnFilled)).toBe(true);
});

test('a camera can look straight down, and an empty scene shows its background', async () => {
  const { scene, view } = gpu.stage({ camera: { eye: [0, 5, 0] } });
  view.frame();
  expect(countPixels(await gpu.shoot(view))).toBe(0);
  scene.add({ mesh: scene.createMesh(box()), material: flat(scene, GREEN), position: [0, 0, -1.5] });
  expect(pixelAt(await gpu.shoot(view), 48, 8)).toEqual(GREEN);
});

test('targets that cannot be drawn to or read are refused by name', async () => {
  const { view } = gpu.stage();
  await expect(view.readPixels()).rejects.toMatchObject({ code: 'frame-order' });
  expect(() => view.setTarget({ width: 0, height: 4 })).toThrow(/width/);
  expect(() => view.setTarget({ width: 8000, height: 8000 })).toThrow(/too large/);
  expect(() => view.setTarget(gpu.texture({ size: [4, 4], format: 'r8unorm', usage: ATTACHMENT }))).toThrow(/r8unorm/);
  view.setTarget(gpu.texture({ size: [4, 4], format: 'bgra8unorm', usage: ATTACHMENT }));
  await expect(gpu.shoot(view)).rejects.toThrow(/COPY_SRC/);
});
