// Scenes past what one binding or one list holds, on a device with default limits.
import { expect, test } from 'vitest';
import { rock } from '../../bench/scenes/meshes.js';
import { box } from '../../dist/node/index.js';
import { RASTERS, TOO_SLOW, useRenderer } from '../support/gpu.js';
import { BLUE, countDifferent, countPixels, GREEN, middleOf, quadrantsOf, RED, WHITE } from '../support/pictures.js';
import { FACING_QUAD, flat, QUAD, seededRandom, translation } from '../support/scenes.js';

const gpu = useRenderer({ portable: true });
const CHUNK = 2 ** 21;

test.each(RASTERS)('frames whose lists are too small are coarser, whole and alike: %s', async (raster) => {
  const { scene, view } = gpu.stage({
    width: 200,
    height: 200,
    raster,
    lodError: 0.05,
    camera: { ...FACING_QUAD, orthoHeight: 30 },
  });
  const transforms = Array.from({ length: 100 }, (_, i) =>
    translation((i % 10) * 3 - 13.5, Math.floor(i / 10) * 3 - 13.5, 0),
  );
  scene.addInstances({
    mesh: scene.createMesh(rock(25)),
    material: flat(scene, WHITE),
    count: 100,
    transforms: transforms.flat(),
  });
  const covered = countPixels(await gpu.shoot(view));
  let { triangles, coarsened } = await view.readStats();
  expect(coarsened).toBe(false);
  for (const maxClusters of [3000, 1]) {
    const picture = await gpu.shoot(view, { maxClusters });
    const stats = await view.readStats();
    expect([stats.coarsened, stats.objects, stats.triangles < triangles]).toEqual([true, 100, true]);
    expect(countPixels(picture)).toBeGreaterThan(covered * (maxClusters > 1 ? 0.95 : 0.5));
    for (let frame = 0; frame < 3; frame++) expect(countDifferent(await gpu.shoot(view), picture)).toBe(0);
    ({ triangles } = stats);
  }
});

test('a cell of instances is measured again when one of them moves', async () => {
  const { scene, view } = gpu.stage({ camera: FACING_QUAD });
  const parent = scene.add();
  const transforms = Array.from({ length: 600 }, (_, i) => translation(100 + i, 0, 0)).flat();
  const mesh = scene.createMesh(QUAD);
  const set = scene.addInstances({ parent, mesh, material: flat(scene, GREEN), count: 600, transforms });
  const changes = [
    () => set.setTransforms(translation(0, 0, 0), 300),
    () => parent.setTransform({ position: [-650, 0, 0] }),
    () => mesh.update(box(2000, 1, 1)),
  ];
  for (const change of changes) {
    parent.setTransform({ position: [0, 0, 0] });
    set.setTransforms(transforms);
    for (let frame = 0; frame < 2; frame++) expect(countPixels(await gpu.shoot(view))).toBe(0);
    change();
    expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
  }
});

test.skipIf(TOO_SLOW)('instances in several chunks hide each other rightly, in every way of drawing', async () => {
  const { scene, view } = gpu.stage({ width: 32, height: 32, camera: FACING_QUAD });
  const mesh = scene.createMesh(QUAD);
  const quarter = (color, i, z) =>
    scene.add({ mesh, material: flat(scene, color), scale: 0.5, position: [(i % 2) - 0.5, 0.5 - (i >> 1), z] });
  // In turn: the first chunk's is nearer; the second's is nearer; they tie; only the first has one.
  for (const [i, z] of [0.1, -0.1, 0, 0].entries()) quarter(RED, i, z);
  scene.addInstances({ mesh, count: CHUNK, position: [1000, 0, 0] });
  for (const i of [0, 1, 2]) quarter(BLUE, i, 0);
  const ways = [
    { raster: 'hardware' },
    { raster: 'compute' },
    { raster: 'auto', samples: 2 },
    { samples: 1, freezeCulling: true },
  ];
  for (const settings of ways) {
    for (const orthoHeight of [2, null]) {
      view.setCamera({ orthoHeight });
      expect(quadrantsOf(await gpu.shoot(view, settings)), JSON.stringify(settings)).toEqual([RED, BLUE, BLUE, RED]);
    }
  }
  expect((await view.readStats()).objects).toBeGreaterThanOrEqual(5);
  await expect(gpu.shoot(view, { encode: 'direct', freezeCulling: false })).rejects.toMatchObject({ code: 'limit' });
});

test.skipIf(TOO_SLOW)('geometry beyond one binding is drawn', async () => {
  const { scene, view } = gpu.stage({ width: 32, height: 32, camera: FACING_QUAD });
  const random = seededRandom(1);
  const count = 100_000;
  const noise = (width) => Float32Array.from({ length: count * width }, random);
  const heavy = {
    topology: 'points',
    positions: noise(3),
    uv0: noise(2),
    uv1: noise(2),
    colors: noise(4),
    normals: noise(3),
  };
  const ballast = [];
  while (scene.stats.geometryBytes < 129 * 2 ** 20) ballast.push(scene.createMesh(heavy));
  const mesh = scene.createMesh(QUAD);
  scene.add({ mesh, material: flat(scene, GREEN) });
  for (const raster of ['hardware', 'compute'])
    expect(countPixels(await gpu.shoot(view, { raster }), ([, green]) => green === 255)).toBe(1024);

  // With the ballast gone, what is left moves down, and the memory is given back.
  const { gpuBytes } = gpu.renderer.stats;
  for (const each of ballast) each.dispose();
  expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
  expect(gpu.renderer.stats.gpuBytes).toBeLessThan(gpuBytes - 100 * 2 ** 20);
});

test.skipIf(TOO_SLOW)('200 billion triangles are drawn, and full detail of them is refused', async () => {
  const { scene, view } = gpu.stage({
    width: 64,
    height: 36,
    camera: { eye: [1500, 5, 40], target: [1500, 2, 30], fov: 60 },
  });
  const transforms = new Float32Array(16e6);
  for (let i = 0; i < 1e6; i++) transforms.set(translation((i % 1000) * 3, 1, Math.floor(i / 1000) * 3), i * 16);
  scene.addInstances({ mesh: scene.createMesh(rock(100)), count: 1e6, transforms });
  expect(scene.stats.triangles).toBe(200e9);
  expect(countPixels(await gpu.shoot(view))).toBeGreaterThan(64 * 12);
  expect((await view.readStats()).triangles).toBeLessThan(200_000);
  await expect(gpu.shoot(view, { lodError: 0 })).rejects.toMatchObject({
    code: 'limit',
    message: expect.stringMatching(/lodError 0/),
  });
});
