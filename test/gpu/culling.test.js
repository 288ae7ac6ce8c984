import { expect, test } from 'vitest';
import { box, sphere } from '../../dist/node/index.js';
import { onBothDevices, RASTERS } from '../support/gpu.js';
import { countDifferent, countPixels, GREEN, middleOf, RED } from '../support/pictures.js';
import { clutter, FACING_QUAD, flat, QUAD, translation } from '../support/scenes.js';

const AHEAD = { eye: [0, 0, 5], target: [0, 0, 0] };

onBothDevices((gpu) => {
  async function steadyStats(view) {
    await view.scene.ready();
    for (let frame = 0; frame < 3; frame++) await gpu.renderer.render(view);
    return view.readStats();
  }

  test('what is outside the frustum, or between pixel centres, is culled', async () => {
    const { scene, view } = gpu.stage({ camera: AHEAD });
    const mesh = scene.createMesh(box());
    for (const position of [
      [0, 1, 0],
      [9, 0, 0],
      [-9, 0, 0],
      [0, 9, 0],
      [0, -9, 0],
      [0, 0, 9],
    ])
      scene.add({ mesh, position });
    scene.add({ mesh, scale: 0.01 });
    expect(await steadyStats(view)).toEqual({ objects: 1, clusters: 1, triangles: 12, coarsened: false });
  });

  test('clusters that face away are culled before any depth is known, unless two-sided', async () => {
    const firstFrame = async (doubleSided) => {
      const { scene, view } = gpu.stage({ camera: AHEAD, lodError: 0 });
      scene.add({
        mesh: scene.createMesh(sphere(1, 120)),
        material: scene.createMaterial({ doubleSided }),
        scale: [-1, 1.5, 1],
      });
      await gpu.renderer.render(view);
      return (await view.readStats()).triangles / scene.stats.triangles;
    };
    expect(await firstFrame(false)).toBeLessThan(0.7);
    expect(await firstFrame(true)).toBeGreaterThan(0.95);
  });

  test.each(RASTERS)(
    'a wall hides what is behind it, and the very next frame without it is whole: %s',
    async (raster) => {
      const { scene, view } = gpu.stage({ raster, camera: AHEAD });
      const wall = scene.add({ mesh: scene.createMesh(QUAD), material: flat(scene, RED), scale: 20 });
      scene.add({ mesh: scene.createMesh(sphere(1, 40)), material: flat(scene, GREEN), position: [0, 0, -6] });
      expect(await steadyStats(view)).toMatchObject({ objects: 1, triangles: 2 });
      view.setCamera({ eye: [0, 0, -1], target: [0, 0, -6] });
      expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
      view.setCamera(AHEAD);
      expect(await steadyStats(view)).toMatchObject({ objects: 1 });
      wall.setState({ visible: false });
      expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
      wall.setState({ visible: true });
      expect(await steadyStats(view)).toMatchObject({ objects: 1 });
      wall.remove();
      expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
    },
  );

  test.each([
    [1023, 769],
    [101, 67],
  ])('boxes show through a slit of one pixel, at %ix%i', async (width, height) => {
    const { scene, view } = gpu.stage({ width, height, camera: { ...FACING_QUAD, orthoHeight: height } });
    const [quad, cube] = [QUAD, box()].map((data) => scene.createMesh(data));
    const walls = [0, 1].map(() => scene.add({ mesh: quad, material: flat(scene, RED) }));
    const boxes = scene.addInstances({ mesh: cube, material: flat(scene, GREEN), count: 3 });
    for (const column of [width - 1, 37]) {
      const x = column + 0.5 - width / 2;
      for (const [i, wall] of walls.entries())
        wall.setTransform({ position: [x + (i * 2 - 1) * 2000.5, 0, 0], scale: 2000 });
      boxes.setTransforms(
        [
          [-height / 2, 6],
          [0, 2],
          [height / 2, 30],
        ].flatMap(([y, size]) => translation(x, y, -50, size)),
      );
      await steadyStats(view);
      const culled = await gpu.shoot(view);
      expect(countPixels(culled, ([, green]) => green === 255)).toBeGreaterThanOrEqual(19);
      expect(countDifferent(culled, await gpu.shoot(view, { cull: false }))).toBe(0);
      view.configure({ cull: true });
    }
  });

  test('a scene 5,000 km out gives the picture that it gives at the origin', async () => {
    const shootAt = (origin, inParent) => {
      const { scene, view } = gpu.stage({ width: 160, height: 120 });
      const mesh = scene.createMesh(sphere(0.005, 12));
      // Geo-referenced models have their large numbers below a node that turns Z up into Y up.
      const parent = scene.add({ rotation: [-1, 0, 0, 1], position: inParent ? [0, 0, 0] : origin });
      const [x, y, z] = inParent ? origin : [0, 0, 0];
      for (let i = 0; i < 25; i++)
        scene.add({ parent, mesh, position: [x + (i % 5) * 0.011, -z, y + Math.floor(i / 5) * 0.011] });
      const near = (offset) => origin.map((value, axis) => value + offset[axis]);
      view.setCamera({ eye: near([0.03, 0.04, 0.09]), target: near([0.022, 0.022, 0]) });
      return gpu.shoot(view);
    };
    const atOrigin = await shootAt([0, 0, 0], false);
    expect(countPixels(atOrigin)).toBeGreaterThan(3000);
    for (const inParent of [false, true]) {
      expect(countDifferent(await shootAt([5_000_123.456, 812.7, -3_000_456.789], inParent), atOrigin, 2)).toBeLessThan(
        10,
      );
    }
  });

  test('an orthographic view fits its depth range to what it sees', async () => {
    const { scene, view } = gpu.stage({ camera: { eye: [0, 0, 1e5], orthoHeight: 2 } });
    const mesh = scene.createMesh(QUAD);
    scene.add({ mesh, material: flat(scene, GREEN), position: [0, 0, 0.02] });
    scene.add({ mesh, material: flat(scene, RED) });
    scene.add({ mesh, material: flat(scene, RED), position: [0, 0, 1e5 + 1] });
    scene.add({ mesh, position: [1e9, 0, -1e9] });
    expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
  });

  test.each(RASTERS)('the commands do not depend on the objects or the materials: %s', async (raster) => {
    const commandsFor = async (objects, materialCount) => {
      const { scene, view } = gpu.stage({ raster, camera: AHEAD });
      const mesh = scene.createMesh(box(0.02));
      const materials = Array.from({ length: materialCount }, (_, i) =>
        scene.createMaterial({ doubleSided: i % 2 === 1 }),
      );
      for (let i = 0; i < objects; i++) {
        scene.add({
          mesh,
          material: materials[i % materialCount],
          position: [(i % 300) / 10, Math.floor(i / 300) / 10, 0],
        });
      }
      await steadyStats(view);
      const { commands, uploadBytes } = gpu.renderer.stats;
      return { commands, uploadBytes };
    };
    const few = await commandsFor(10, 1);
    expect(few.commands).toBeLessThan(40);
    expect(few.uploadBytes).toBeLessThan(1024);
    expect(await commandsFor(100_000, 1)).toEqual(few);
    expect(await commandsFor(1000, 1000)).toEqual(few);
  });

  test('direct encoding records a draw for each object, and a bundle only when the objects change', async () => {
    const { scene, view } = gpu.stage();
    clutter(scene, { count: 50 });
    const commandsWith = async (encode) => {
      await gpu.shoot(view, { encode });
      return gpu.renderer.stats.commands;
    };
    await commandsWith('gpu');
    expect([await commandsWith('direct'), await commandsWith('cpu'), await commandsWith('cpu')]).toEqual([55, 56, 5]);
    scene.add({
      mesh: scene.createMesh(box(50)),
      material: flat(scene, GREEN, { doubleSided: true }),
      position: [0, 0, -21],
    });
    expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
  });

  // Drawn twice, they are more runs than the index buffer holds.
  test.each(['hardware', 'compute'])('70,000 meshes of one triangle are all drawn: %s', async (raster) => {
    const [width, height] = [280, 250];
    const { scene, view } = gpu.stage({ width, height, raster, camera: { ...FACING_QUAD, orthoHeight: height } });
    const green = flat(scene, GREEN);
    for (let i = 0; i < width * height; i++) {
      const mesh = scene.createMesh({ positions: [0.2, 0.2, 0, 0.9, 0.2, 0, 0.5, 0.9, 0] });
      for (const z of [-1, 0])
        scene.add({
          mesh,
          material: z < 0 ? undefined : green,
          position: [(i % width) - width / 2, Math.floor(i / width) - height / 2, z],
        });
    }
    expect(countPixels(await gpu.shoot(view), ([red, , , alpha]) => red === 0 && alpha > 0)).toBe(70_000);
  });

  test('a scene past the limit of CPU encoding is refused by name', async () => {
    const { scene, view } = gpu.stage({ encode: 'direct' });
    scene.addInstances({ mesh: scene.createMesh(sphere(1, 100)), count: 30_000 });
    await expect(gpu.renderer.render(view)).rejects.toMatchObject({ code: 'limit', message: /triangles.*'direct'/ });
  });
});
