import { expect, test } from 'vitest';
import { box, sphere } from '../../dist/node/index.js';
import { useRenderer } from '../support/gpu.js';
import { countDifferent, countPixels, EMPTY, GREEN, middleOf, pixelAt, RED } from '../support/pictures.js';
import { FACING_QUAD, flat, grid, QUAD } from '../support/scenes.js';

const gpu = useRenderer();
const colorsOf = ({ data }) => new Set(new Uint32Array(data.buffer)).size;

test('each cluster and each triangle has a colour of its own, the same in every frame', async () => {
  const { scene, view } = gpu.stage({ width: 128, height: 128, camera: FACING_QUAD, lodError: 0 });
  scene.add({ mesh: scene.createMesh(grid(16)) });
  const clusters = await gpu.shoot(view, { debug: 'clusters' });
  expect(colorsOf(clusters)).toBe((await view.readStats()).clusters);
  expect(countDifferent(await gpu.shoot(view), clusters)).toBe(0);
  expect(colorsOf(await gpu.shoot(view, { debug: 'triangles' }))).toBeGreaterThan(505);
});

test('full detail is red, and coarser levels go towards blue', async () => {
  const { scene, view } = gpu.stage({ debug: 'lod' });
  scene.add({ mesh: scene.createMesh(sphere(1, 100)) });
  const [full, coarse] = [
    middleOf(await gpu.shoot(view, { lodError: 0 })),
    middleOf(await gpu.shoot(view, { lodError: 4 })),
  ];
  expect([full[0] > 200, full[2], coarse[0], coarse[2] > 200]).toEqual([true, 0, 0, true]);
});

test('overdraw counts hidden fragments too', async () => {
  const { scene, view } = gpu.stage({ width: 64, height: 64, camera: FACING_QUAD, debug: 'overdraw', cull: false });
  const mesh = scene.createMesh(QUAD);
  for (let i = 0; i < 16; i++) scene.add({ mesh, position: [i === 0 ? 0 : i < 4 ? 0.7 : 1.4, 0, -i / 16] });
  const picture = await gpu.shoot(view);
  // One, four and sixteen layers.
  expect([8, 32, 56].map((x) => pixelAt(picture, x, 20).indexOf(255))).toEqual([2, 1, 0]);
});

test('the rasterisers are told apart', async () => {
  const { scene, view } = gpu.stage({ width: 64, height: 64, camera: FACING_QUAD, debug: 'rasteriser', lodError: 0 });
  for (const [x, data] of [
    [-0.5, QUAD],
    [0.5, grid(30)],
  ])
    scene.add({ mesh: scene.createMesh(data), position: [x, 0, 0], scale: 0.5 });
  const picture = await gpu.shoot(view);
  expect([16, 48].map((x) => pixelAt(picture, x, 32).indexOf(255))).toEqual([0, 2]);
});

test.each([null, 8])(
  'frozen culling shows what the old camera kept, from a new one with orthoHeight %s',
  async (orthoHeight) => {
    const { scene, view } = gpu.stage({ camera: { eye: [0, 0, 5] } });
    scene.add({ mesh: scene.createMesh(box(3, 3, 0.1)), material: flat(scene, GREEN) });
    for (const position of [
      [0, 0, -3],
      [0, 0, 8],
    ])
      scene.add({ mesh: scene.createMesh(box()), material: flat(scene, RED), position });
    const before = await gpu.shoot(view);
    expect(countDifferent(await gpu.shoot(view, { freezeCulling: true }), before)).toBe(0);
    view.setCamera({ eye: [14, 0, -9], target: [0, 0, 2], orthoHeight });
    const frozen = await gpu.shoot(view);
    expect([countPixels(frozen, ([red]) => red > 0), countPixels(frozen) > 50, pixelAt(frozen, 0, 0)]).toEqual([
      0,
      true,
      EMPTY,
    ]);
    expect(countPixels(await gpu.shoot(view, { freezeCulling: false }), ([red]) => red > 0)).toBeGreaterThan(20);
  },
);
