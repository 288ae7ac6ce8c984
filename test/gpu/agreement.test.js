// Every way of drawing a scene must give the same picture.
import { expect, test } from 'vitest';
import { box, NO_EFFECTS, sphere } from '../../dist/node/index.js';
import { MODES, onBothDevices, RASTERS } from '../support/gpu.js';
import { BLUE, countDifferent, countPixels, GREEN, middleOf, RED } from '../support/pictures.js';
import { cameraPath, clutter, FACING_QUAD, flat, grid, QUAD } from '../support/scenes.js';

/** Rasterisers round depth and texture coordinates differently, which shows where surfaces cross and at cut-outs. */
const RARE = 0.002;

onBothDevices((gpu) => {
  test.each([null, 9])('all rasterisers and encodings agree, with orthoHeight %s', async (orthoHeight) => {
    const { scene, view } = gpu.stage({ width: 203, height: 131, lodError: 0 });
    clutter(scene);
    for (const camera of cameraPath(9).filter((_, i) => i % 3 === 0)) {
      view.setCamera({ ...camera, orthoHeight });
      const reference = await gpu.shoot(view, MODES.direct);
      expect(countPixels(reference)).toBeGreaterThan(203 * 131 * 0.4);
      for (const [name, mode] of Object.entries(MODES)) {
        const allowed = name === 'compute' || name === 'both' ? 203 * 131 * RARE : 0;
        expect(countDifferent(await gpu.shoot(view, mode), reference), name).toBeLessThanOrEqual(allowed);
      }
    }
  });

  test.each(RASTERS)('culling changes no pixel along a camera path, with raster %s', async (raster) => {
    const { scene, view } = gpu.stage({ width: 161, height: 107, raster });
    const unculled = gpu.renderer.createView({
      scene,
      target: { width: 161, height: 107 },
      ...NO_EFFECTS,
      raster,
      cull: false,
    });
    clutter(scene, { seed: 2 });
    let drawn = 0;
    let unculledDrawn = 0;
    for (const [frame, camera] of cameraPath(12).entries()) {
      for (const each of [view, unculled]) each.setCamera({ ...camera, orthoHeight: frame >= 9 ? 7 : null });
      expect(countDifferent(await gpu.shoot(view), await gpu.shoot(unculled)), `frame ${frame}`).toBe(0);
      drawn += (await view.readStats()).triangles;
      unculledDrawn += (await unculled.readStats()).triangles;
    }
    expect(drawn).toBeLessThan(unculledDrawn * 0.75);
  });

  test('culling changes no pixel around two dense meshes that overlap', async () => {
    const { scene, view } = gpu.stage({ width: 128, height: 128 });
    const unculled = gpu.renderer.createView({
      scene,
      target: { width: 128, height: 128 },
      ...NO_EFFECTS,
      cull: false,
    });
    const mesh = scene.createMesh(sphere(1, 110));
    for (const x of [-0.4, 0.4])
      scene.add({ mesh, position: [x, 0, 0], material: scene.createMaterial({ baseColor: [0.5 + x, 0.5, 0] }) });
    for (let angle = 0; angle < 2; angle += 0.25) {
      for (const each of [view, unculled]) each.setCamera({ eye: [4 * Math.sin(angle), 0.5, 4 * Math.cos(angle)] });
      expect(countDifferent(await gpu.shoot(view), await gpu.shoot(unculled))).toBe(0);
    }
  });

  test.each(Object.keys(MODES))('of coincident boxes the last shows, in every frame: %s', async (name) => {
    const { scene, view } = gpu.stage(MODES[name]);
    const mesh = scene.createMesh(box(2));
    const [red, green] = [RED, GREEN].map((color) => flat(scene, color));
    for (let i = 0; i < 700; i++) scene.add({ mesh, material: i === 699 ? green : red });
    for (let frame = 0; frame < 5; frame++) {
      view.setCamera({ eye: [3 + frame * 0.3, 2, 5] });
      const picture = await gpu.shoot(view);
      expect(middleOf(picture)).toEqual(GREEN);
      expect(countPixels(picture, ([r]) => r > 0)).toBe(0);
    }
  });

  test.each(RASTERS)('coplanar faces of different meshes do not flicker: %s', async (raster) => {
    const { scene, view } = gpu.stage({ raster, camera: { eye: [0.7, 0.4, 2.5] } });
    for (let i = 0; i < 60; i++) {
      const material = flat(scene, [i * 4, 255 - i * 4, (i * 97) % 255], { doubleSided: i % 2 === 0 });
      scene.add({ mesh: scene.createMesh(grid(1 + (i % 13))), material, position: [(i % 5) / 8, (i % 3) / 8, 0] });
    }
    const first = await gpu.shoot(view);
    expect(countPixels(first)).toBeGreaterThan(2000);
    for (let frame = 0; frame < 6; frame++) expect(countDifferent(await gpu.shoot(view), first)).toBe(0);
  });

  test.each(RASTERS)('a tie does not depend on the phase that draws each side: %s', async (raster) => {
    const { scene, view } = gpu.stage({ width: 64, height: 64, raster, camera: FACING_QUAD });
    const quad = scene.createMesh(QUAD);
    // The small red quad is hidden at first, so it is drawn late, over the green one, which has the higher id.
    scene.add({ mesh: quad, material: flat(scene, RED), scale: 0.1 });
    scene.add({ mesh: quad, material: flat(scene, GREEN) });
    const cover = scene.add({ mesh: quad, material: flat(scene, BLUE), scale: 0.6, position: [0, 0, 1] });
    for (let frame = 0; frame < 2; frame++) await gpu.shoot(view);
    expect((await view.readStats()).objects).toBe(2);
    cover.setTransform({ scale: 0.6, position: [0, 0, -1] });
    expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
  });
});
