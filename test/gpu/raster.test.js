import { expect, test } from 'vitest';
import { vec3d } from 'wgpu-matrix';
import { box, sphere } from '../../dist/node/index.js';
import { IS_SWIFTSHADER, MODES, onBothDevices, RASTERS } from '../support/gpu.js';
import {
  countDifferent,
  countPixels,
  EMPTY,
  GREEN,
  image,
  middleOf,
  pixelAt,
  RED,
  WHITE,
} from '../support/pictures.js';
import { FACING_QUAD, flat, grid, QUAD, seededRandom, translation } from '../support/scenes.js';

/** The distance along a ray from the origin to a triangle, or Infinity. */
function hit(ray, [a, b, c]) {
  const weights = [
    [b, c],
    [c, a],
    [a, b],
  ].map(([p, q]) => vec3d.dot(ray, vec3d.cross(p, q)));
  const distance = vec3d.dot(a, vec3d.cross(b, c)) / (weights[0] + weights[1] + weights[2]);
  return weights.every((weight) => weight * weights[0] > 0) && distance > 0.01 ? distance : Infinity;
}

/** The step of the driver's grid, in pixels. */
const STEP = 1 / (IS_SWIFTSHADER ? 16 : 256);
/** Clipping makes new vertices, whose snapping moves an edge by up to half a step more. */
const SHIFTS = [0, -1, 1].flatMap((x) => [0, -1, 1].map((y) => [(x * STEP) / 2, (y * STEP) / 2]));

/** Where a rasteriser puts a vertex. SwiftShader's own snaps even those behind the eye. `focal` is in pixels. */
function snapped([x, y, z], focal, raster) {
  if (z > -0.01 && !(IS_SWIFTSHADER && raster !== 'compute')) return [x, y, z];
  const step = (-z / focal) * STEP;
  return [Math.round(x / step) * step, Math.round(y / step) * step, z];
}

onBothDevices((gpu) => {
  test.each(RASTERS)('%s matches a ray caster, from specks to triangles that pass behind the eye', async (raster) => {
    const [width, height] = [120, 90];
    const camera = { eye: [0, 0, 0], target: [0, 0, -1], fov: 90, near: 0.01 };
    for (const seed of [1, 2, 3, 4]) {
      const { scene, view } = gpu.stage({ width, height, raster, camera });
      const random = seededRandom(seed);
      const around = (center, size) => center.map((value) => Math.fround(value + (random() - 0.5) * size));
      const triangles = Array.from({ length: 40 }, (_, i) => {
        const size = [0.5, 3, 8, 40, 3000][i < 34 ? i % 3 : 3 + (i % 2)];
        const center = around([0, 0, -4], 10);
        const corners = [0, 1, 2].map(() => around(center, size));
        const color = [0, 1, 2].map((bit) => ((((i % 7) + 1) >> bit) & 1) * 255);
        scene.add({
          mesh: scene.createMesh({ positions: corners.flat() }),
          material: flat(scene, color, { doubleSided: true }),
        });
        return { corners: corners.map((corner) => snapped(corner, height / 2, raster)), color };
      });
      const cast = (x, y) => {
        const ray = [(2 * x + 1 - width) / height, (height - 2 * y - 1) / height, -1];
        const distances = triangles.map(({ corners }) => hit(ray, corners));
        const nearest = Math.min(...distances);
        return nearest < Infinity ? triangles[distances.indexOf(nearest)].color : EMPTY;
      };
      const picture = await gpu.shoot(view);
      const expected = image(width, height, (x, y) => {
        const isDrawn = (color) => pixelAt(picture, x, y).every((value, i) => value === (color[i] ?? 255));
        const [dx, dy] = SHIFTS.find(([dx, dy]) => isDrawn(cast(x + dx, y + dy))) ?? [0, 0];
        return cast(x + dx, y + dy);
      });
      expect(countPixels(expected)).toBeGreaterThan(width * height * 0.3);
      expect(countDifferent(picture, expected), `seed ${seed}`).toBeLessThanOrEqual(2);
    }
  });

  test.each(RASTERS)('%s leaves no pinhole, and none where the rasterisers meet', async (raster) => {
    const { scene, view } = gpu.stage({ width: 257, height: 193, raster });
    const random = seededRandom(3);
    // A floor whose cells grow from a speck to kilometres, around and under the camera.
    const stretch = (value) => Math.sinh((value + (random() - 0.5) / 120) * 9);
    scene.add({
      mesh: scene.createMesh(grid(60, (x, y) => [stretch(x), 0, -stretch(y)])),
      material: flat(scene, WHITE),
    });
    for (const height of [0.05, 1, 7, 40]) {
      view.setCamera({ eye: [0.3 * height, height, 0.2], target: [height, 0, 0.2 - 0.5 * height], fov: 70 });
      expect(countPixels(await gpu.shoot(view)), `from ${height} up`).toBe(257 * 193);
    }
  });

  test.each(RASTERS)('%s follows the top-left rule', async (raster) => {
    const { scene, view } = gpu.stage({ width: 8, height: 8, raster, camera: { ...FACING_QUAD, orthoHeight: 8 } });
    // All four edges, and the diagonal, pass through pixel centres.
    scene.add({ mesh: scene.createMesh(QUAD), material: flat(scene, WHITE), scale: 1.5 });
    const expected = image(8, 8, (x, y) => (x >= 2 && x <= 4 && y >= 2 && y <= 4 ? WHITE : EMPTY));
    expect(countDifferent(await gpu.shoot(view), expected)).toBe(0);
  });

  test.each(RASTERS)('%s draws all around a camera that is inside an object', async (raster) => {
    const { scene, view } = gpu.stage({ raster });
    for (const data of [box(2), sphere(1, 16)]) {
      const node = scene.add({ mesh: scene.createMesh(data), material: flat(scene, WHITE, { doubleSided: true }) });
      for (const eye of [
        [0, 0, 0],
        [0.9, 0.1, 0],
        [0, -0.9, 0],
      ]) {
        view.setCamera({ eye, target: [eye[0], eye[1], -1], fov: 120 });
        expect(countPixels(await gpu.shoot(view))).toBe(96 * 64);
      }
      node.remove();
    }
  });

  test.each(RASTERS)('%s draws all of a floor that passes under the camera', async (raster) => {
    const { scene, view } = gpu.stage({ raster });
    const lowerHalf = image(96, 64, (_, y) => (y < 32 ? EMPTY : GREEN));
    for (const cells of [1, 2, 20, 50]) {
      const mesh = scene.createMesh(grid(cells, (x, y) => [x * 100, 0, y * -100]));
      const floor = scene.add({ mesh, material: flat(scene, GREEN) });
      for (const height of [0.1, 0.2, 0.3]) {
        view.setCamera({ eye: [0, height, 0], target: [0, height, -1] });
        expect(countDifferent(await gpu.shoot(view), lowerHalf), `${cells} cells from ${height}`).toBe(0);
      }
      floor.remove();
    }
  });

  test('large triangles are whole when the list that shares them out is full', async () => {
    const { scene, view } = gpu.stage({ width: 64, height: 64, raster: 'compute', cull: false, camera: FACING_QUAD });
    // Each triangle takes sixteen shares, of 65,536.
    const count = 4300;
    const transforms = Array.from({ length: count }, (_, i) => translation(0, 0, -1 - i / count)).flat();
    const mesh = scene.createMesh(QUAD);
    scene.addInstances({ mesh, material: flat(scene, RED), count, transforms });
    scene.add({ mesh, material: flat(scene, GREEN) });
    expect(
      countDifferent(
        await gpu.shoot(view),
        image(64, 64, () => GREEN),
      ),
    ).toBe(0);
  });

  test.each(Object.keys(MODES))('a mirrored object shows the same faces, lit alike: %s', async (name) => {
    const { scene, view } = gpu.stage(MODES[name]);
    for (const doubleSided of [false, true]) {
      const material = scene.createMaterial({ doubleSided });
      for (const data of [box(2), { ...box(2), normals: undefined }]) {
        const node = scene.add({ mesh: scene.createMesh(data), material });
        const plain = await gpu.shoot(view);
        node.setTransform({ scale: [-1, 1, 1] });
        expect(countPixels(plain)).toBeGreaterThan(500);
        expect(countDifferent(await gpu.shoot(view), plain, 1)).toBe(0);
        node.remove();
        const mirrored = scene.add({ mesh: scene.createMesh(data), material, scale: [-1, 1, 1] });
        expect(countDifferent(await gpu.shoot(view), plain, 1)).toBe(0);
        mirrored.remove();
      }
    }
  });

  test.each(Object.keys(MODES))('a back face shows only when two-sided: %s', async (name) => {
    const { scene, view } = gpu.stage({ ...MODES[name], camera: { eye: [0, 0, -3] } });
    const material = flat(scene, GREEN);
    scene.add({ mesh: scene.createMesh(QUAD), material });
    expect(middleOf(await gpu.shoot(view))).toEqual(EMPTY);
    material.update({ doubleSided: true });
    expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
  });

  test.each(RASTERS)('%s draws lines and points one pixel wide', async (raster) => {
    const { scene, view } = gpu.stage({ width: 16, height: 16, raster, camera: { ...FACING_QUAD, orthoHeight: 16 } });
    const material = scene.createMaterial({ baseColor: [0, 1, 0] });
    scene.add({ material, mesh: scene.createMesh({ topology: 'lines', positions: [-4.4, 2.4, 0, 4.6, 2.4, 0] }) });
    scene.add({ material, mesh: scene.createMesh({ topology: 'points', positions: [-2.3, -3.3, 0, 5.1, -6.8, 0] }) });
    const lit = (x, y) => (y === 5 && x >= 3 && x <= 12) || (x === 5 && y === 11) || (x === 13 && y === 14);
    expect(
      countDifferent(
        await gpu.shoot(view),
        image(16, 16, (x, y) => (lit(x, y) ? GREEN : EMPTY)),
      ),
    ).toBe(0);
  });

  test('a grid of 256x256 vertices has its last triangle', async () => {
    const { scene, view } = gpu.stage({
      camera: { eye: [0.998, 0.998, 1], target: [0.998, 0.998, 0], orthoHeight: 0.002 },
    });
    const { positions, indices } = grid(255);
    scene.add({
      mesh: scene.createMesh({ positions, indices: Uint16Array.from(indices) }),
      material: flat(scene, GREEN),
    });
    const picture = await gpu.shoot(view);
    expect([pixelAt(picture, 10, 10), pixelAt(picture, 85, 55)]).toEqual([GREEN, GREEN]);
  });
});
