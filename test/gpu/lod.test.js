import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rock } from '../../bench/scenes/meshes.js';
import { cylinder, NO_EFFECTS, sphere } from '../../dist/node/index.js';
import { ASSETS, hasAssets, needingAssets } from '../support/assets.js';
import { RASTERS, useRenderer } from '../support/gpu.js';
import { BLUE, countDifferent, countPixels, GREEN, image, meanError, RED, WHITE } from '../support/pictures.js';
import { FACING_QUAD, flat, grid, merge, seededRandom, translation } from '../support/scenes.js';

const gpu = useRenderer({ portable: true });
/** Large enough to have a tree. */
const ROCK = rock(40);
const ENGINE = 'gltf/_testing-only/2CylinderEngine/glTF-Binary/2CylinderEngine.glb';
const isRed = ([red, green]) => red > 0 && green === 0;

/** The picture at the view's own detail and at full detail, and the share of the triangles that the first drew. */
async function compare(view, lodError = 1) {
  const full = await gpu.shoot(view, { lodError: 0, cull: false });
  const picture = await gpu.shoot(view, { lodError });
  return { full, picture, share: (await view.readStats()).triangles / view.scene.stats.triangles };
}

/** The most that red changes from a pixel to the next in its row, away from the picture's border. */
function steepestStep({ data, width, height }) {
  let most = 0;
  for (let y = 4; y < height - 4; y++) {
    for (let at = (y * width + 4) * 4; at < (y * width + width - 4) * 4; at += 4)
      most = Math.max(most, Math.abs(data[at] - data[at + 4]));
  }
  return most;
}

/** Puts a red core inside the scene's closed meshes, which shows through any crack. */
function addCore(scene, radius) {
  scene.add({ mesh: scene.createMesh(sphere(radius, 5)), material: flat(scene, RED) });
}

test('the first picture does not wait for the levels, and full detail is the same before and after', async () => {
  const { scene, view } = gpu.stage({ lodError: 0 });
  scene.add({ mesh: scene.createMesh(ROCK) });
  gpu.renderer.render(view);
  expect(scene.stats.pendingMeshes).toBe(1);
  const before = await view.readPixels();
  expect(countPixels(before)).toBeGreaterThan(500);
  expect(countDifferent(await gpu.shoot(view), before)).toBe(0);
  expect(scene.stats.pendingMeshes).toBe(0);
});

test('levels that arrive for a mesh that has changed or gone are dropped', async () => {
  const { scene, view } = gpu.stage({ camera: FACING_QUAD });
  const [changing, going] = [ROCK, ROCK].map((data) => scene.createMesh(data));
  scene.add({ mesh: changing });
  await new Promise((resolve) => setTimeout(resolve, 10));
  changing.update(grid(20, (x, y) => [x * 2, y * 2, 0]));
  going.dispose();
  expect(countPixels(await gpu.shoot(view))).toBe(96 * 64);
  expect([changing.triangleCount, scene.stats.meshes]).toEqual([800, 1]);
});

test('a mesh that finds the tables full leaves nothing behind', () => {
  const { scene } = gpu.stage();
  scene.createMesh(sphere(1, 5));
  const heaps = [scene.store.tables, scene.store.geometry];
  const { allocator, maxQuads } = scene.store.tables;
  // Room for a mesh's record, and no more.
  const quads = maxQuads - allocator.end - 4;
  const filler = allocator.allocate(quads);
  const used = () => heaps.map((heap) => heap.end - heap.allocator.wasted);
  const before = used();
  expect(() => scene.createMesh(ROCK)).toThrow(expect.objectContaining({ code: 'limit' }));
  expect(used()).toEqual(before);
  allocator.free(filler, quads);
});

test('detail falls with distance down to a few triangles, and the outline holds to a pixel', async () => {
  const { scene, view } = gpu.stage({ width: 128, height: 128 });
  scene.add({ mesh: scene.createMesh(ROCK), material: flat(scene, WHITE) });
  const counts = [];
  for (const distance of [3, 10, 40, 200]) {
    view.setCamera({ eye: [0, 0, distance] });
    const { full, picture, share } = await compare(view);
    expect(countDifferent(picture, full)).toBeLessThanOrEqual(
      Math.ceil(Math.sqrt(countPixels(full) * Math.PI) * 2 * 0.75),
    );
    counts.push(share * scene.stats.triangles);
  }
  expect(counts).toEqual(counts.toSorted((a, b) => b - a));
  expect([counts[0] < scene.stats.triangles / 3, counts[3] <= 16]).toEqual([true, true]);
});

test('an orthographic zoom brings detail without moving', async () => {
  const { scene, view } = gpu.stage({ camera: { eye: [0, 0, 50] } });
  scene.add({ mesh: scene.createMesh(ROCK) });
  const shares = [];
  for (const orthoHeight of [10, 0.1]) {
    view.setCamera({ orthoHeight });
    shares.push((await compare(view)).share);
  }
  expect([shares[0] < 0.02, shares[1] > 0.9]).toEqual([true, true]);
});

test.each(RASTERS)('a cut through many levels has no crack: %s', async (raster) => {
  const { scene, view } = gpu.stage({ width: 200, height: 150, raster });
  scene.add({ mesh: scene.createMesh(ROCK), material: flat(scene, GREEN) });
  addCore(scene, 0.55);
  for (const [step, lodError] of [0.5, 2, 4, 8, 12].entries()) {
    view.setCamera({ eye: [1.35 * Math.sin(step), 0.3, 1.35 * Math.cos(step)], fov: 100 });
    expect(countPixels(await gpu.shoot(view, { lodError }), isRed)).toBe(0);
    const levels = new Set(new Uint32Array((await gpu.shoot(view, { debug: 'lod' })).data.buffer));
    expect(levels.size).toBeGreaterThan(2);
    view.configure({ debug: 'none' });
  }
});

test('culling changes no pixel of a field of large meshes', async () => {
  const { scene, view } = gpu.stage({ width: 160, height: 90 });
  const unculled = gpu.renderer.createView({ scene, target: { width: 160, height: 90 }, ...NO_EFFECTS, cull: false });
  const transforms = Array.from({ length: 900 }, (_, i) =>
    translation((i % 30) * 3 - 45, 0, -Math.floor(i / 30) * 3, 0.8 + (i % 7) / 12),
  );
  scene.addInstances({ mesh: scene.createMesh(ROCK), count: 900, transforms: transforms.flat() });
  for (let frame = 0; frame < 6; frame++) {
    for (const each of [view, unculled])
      each.setCamera({ eye: [frame * 0.3, 1.3, 1 - frame], target: [frame ** 2, 0, -20] });
    expect(countDifferent(await gpu.shoot(view), await gpu.shoot(unculled)), `frame ${frame}`).toBe(0);
  }
  expect((await view.readStats()).objects).toBeLessThan(450);
});

test('a bumpy sphere in two meshes has no gap along the join', async () => {
  const { scene, view } = gpu.stage({ width: 160, height: 160 });
  const corners = Array.from({ length: ROCK.indices.length / 3 }, (_, i) => [
    ...ROCK.indices.subarray(i * 3, i * 3 + 3),
  ]);
  for (const side of [false, true]) {
    const indices = corners.filter(([a]) => ROCK.positions[a * 3] > 0.1 === side).flat();
    scene.add({ mesh: scene.createMesh({ ...ROCK, indices }), material: flat(scene, GREEN) });
  }
  addCore(scene, 0.7);
  for (const distance of [3, 5, 8, 12, 20, 40]) {
    for (const x of [0, 0.13]) {
      view.setCamera({ eye: [x * distance, 0.2, distance] });
      expect(countPixels(await gpu.shoot(view), isRed), `from ${distance}`).toBe(0);
    }
  }
  expect((await compare(view)).share).toBeLessThan(0.1);
});

test('a texture whose u reflects in the middle does not smear', async () => {
  const { scene, view } = gpu.stage({ width: 128, height: 128, camera: FACING_QUAD });
  const { positions, indices } = grid(100);
  const uv0 = positions.flatMap((value, i) => [[Math.abs(value - 0.2)], [value], []][i % 3]);
  const baseColorTexture = scene.createTexture(image(64, 64, (x, y) => ((x ^ y) & 16 ? WHITE : BLUE)));
  scene.add({
    mesh: scene.createMesh({ positions, indices, uv0 }),
    material: scene.createMaterial({ unlit: true, baseColorTexture }),
  });
  const { full, picture, share } = await compare(view);
  expect(share).toBeLessThan(0.1);
  expect(meanError(picture, full)).toBeLessThan(1);
});

test('normals count in the error: a flat sheet keeps the detail that only they have', async () => {
  const shareWith = async (normalAt) => {
    const { scene, view } = gpu.stage({ width: 400, height: 400, camera: FACING_QUAD });
    const { positions, indices } = grid(80);
    const normals = positions.flatMap((x, i) => (i % 3 === 0 ? normalAt(x, positions[i + 1]) : []));
    scene.add({ mesh: scene.createMesh({ positions, indices, normals }) });
    return (await compare(view)).share;
  };
  expect(await shareWith((x, y) => [Math.sin(x * 15), Math.sin(y * 15), 1])).toBeGreaterThan(
    2 * (await shareWith(() => [0.2, 0, 1])),
  );
});

describe('without normals', () => {
  const lighting = { sunDirection: [1, 0.3, 0.5], environmentIntensity: 0 };

  test('a dense scan shows no facets at coarser levels', async () => {
    const { scene, view } = gpu.stage({ width: 160, height: 160, camera: FACING_QUAD });
    const hills = (x, y) => [x, y, 0.12 * Math.sin(x * 4 + Math.sin(y * 2)) * Math.sin(y * 3)];
    const { positions, indices } = grid(160, hills);
    scene.setLighting(lighting);
    scene.add({ mesh: scene.createMesh({ positions, indices }) });
    const { full, picture, share } = await compare(view);

    expect(share).toBeLessThan(0.15);
    expect(meanError(picture, full)).toBeLessThan(2);
    expect(steepestStep(picture)).toBeLessThan(steepestStep(full) * 1.5);
  });

  test('a finely cut machined part keeps its creases', async () => {
    const { scene, view } = gpu.stage({ width: 160, height: 160, camera: { eye: [0, 2.5, 2.5] } });
    const { positions, indices } = cylinder(1, 1, 1000);
    scene.setLighting(lighting);
    scene.add({ mesh: scene.createMesh({ positions, indices }) });
    const { full, picture, share } = await compare(view);
    expect(share).toBeLessThan(0.1);
    expect(meanError(picture, full)).toBeLessThan(2);
  });
});

describe('thin things keep their coverage while the camera backs away', () => {
  const random = seededRandom(4);
  const spread = () => random() * 2 - 1;
  const sliver = () => {
    const [x, y, z, angle] = [spread(), spread(), spread() * 0.2, random() * 6.3];
    const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
    return [x, y, z, x + dx * 0.08, y + dy * 0.08, z, x - dy * 0.004, y + dx * 0.004, z];
  };
  const rod = cylinder(0.002, 0.4, 8);
  const moved = (offset) => ({ ...rod, positions: rod.positions.map((value, i) => value + offset[i % 3]) });

  test.each([
    ['10,000 slivers', { positions: Array.from({ length: 10_000 }, sliver).flat() }],
    ['1,000 rods', merge(Array.from({ length: 1000 }, () => moved([spread(), spread(), spread() * 0.2])))],
  ])('%s', async (_, data) => {
    const { scene, view } = gpu.stage({ width: 96, height: 96 });
    scene.add({ mesh: scene.createMesh(data), material: flat(scene, WHITE) });
    let share;
    for (const distance of [3, 8, 20, 40]) {
      const covered = [0, 0];
      // Several nearby viewpoints, since a sliver covers a pixel's centre only by chance.
      for (let nudge = 0; nudge < (distance > 10 ? 40 : 2); nudge++) {
        const [x, y] = [spread(), spread()].map((value) => value * distance * 0.01);
        view.setCamera({ eye: [x, y, distance], target: [x, y, 0] });
        const result = await compare(view);
        for (const [i, each] of [result.picture, result.full].entries()) covered[i] += countPixels(each);
        share = result.share;
      }
      expect(Math.abs(covered[0] / covered[1] - 1), `from ${distance}`).toBeLessThan(0.15);
    }
    expect(share).toBeLessThan(0.1);
  });
});

test('a faceted soup with degenerate and doubled triangles still simplifies', async () => {
  const { scene, view } = gpu.stage({ camera: { eye: [0, 0, 9] } });
  const corners = Array.from({ length: ROCK.indices.length / 3 }, (_, i) => [
    ...ROCK.indices.subarray(i * 3, i * 3 + 3),
  ]);
  const faulty = corners.flatMap(([a, b, c], i) => [
    [a, b, c],
    ...(i % 300 === 0
      ? [
          [a, a, b],
          [a, b, c],
          [a, a, a],
        ]
      : []),
  ]);
  const points = faulty.map((triangle) =>
    triangle.map((vertex) => [...ROCK.positions.subarray(vertex * 3, vertex * 3 + 3)]),
  );
  const normals = points.flatMap(([a, b, c]) => {
    const normal = [0, 1, 2].map((k) => {
      const [u, v] = [(k + 1) % 3, (k + 2) % 3];
      return (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
    });
    return [...normal, ...normal, ...normal];
  });
  scene.add({ mesh: scene.createMesh({ positions: points.flat(2), normals }) });
  const { full, picture, share } = await compare(view);
  expect(share).toBeLessThan(0.05);
  expect(meanError(picture, full)).toBeLessThan(2);
  expect(scene.stats.geometryBytes / scene.stats.triangles).toBeLessThan(20);
});

test('a smooth mesh takes under 20 bytes a triangle, and is where it should be when one triangle fills the view', async () => {
  const [a, b, c] = [...ROCK.indices.subarray(9000, 9003)].map((vertex) => [
    ...ROCK.positions.subarray(vertex * 3, vertex * 3 + 3),
  ]);
  const target = a.map((value, axis) => (value + b[axis] + c[axis]) / 3);
  const camera = { target, eye: target.map((value) => value * 1.05) };
  const plain = gpu.stage().scene;
  plain.add({ mesh: plain.createMesh(ROCK) });
  await plain.ready();
  expect(plain.stats.geometryBytes / plain.stats.triangles).toBeLessThan(20);

  // One vertex is red. A mesh of only the triangles around it is stored exactly.
  const { scene, view } = gpu.stage({ width: 256, height: 256, camera });
  const colors = new Float32Array(ROCK.positions.length);
  colors[ROCK.indices[9000] * 3] = 1;
  const node = scene.add({
    mesh: scene.createMesh({ ...ROCK, colors }),
    material: scene.createMaterial({ unlit: true }),
  });
  const quantised = await gpu.shoot(view);
  const near = [...ROCK.indices].flatMap((vertex, i) =>
    vertex === ROCK.indices[9000] ? [...ROCK.indices.subarray(i - (i % 3), i - (i % 3) + 3)] : [],
  );
  node.setMesh(scene.createMesh({ ...ROCK, colors, indices: near }));
  const exact = await gpu.shoot(view, { background: [0, 0, 0] });
  expect(countPixels(exact, ([red]) => red > 50)).toBeGreaterThan(10_000);
  expect(meanError(quantised, exact)).toBeLessThan(0.25);
});

describe.skipIf(!hasAssets)(needingAssets('real models from afar'), () => {
  test.each([
    'scenes/scans/bunny.glb',
    'scenes/scans/lucy.glb',
    'scenes/sponza/sponza.glb',
    'scenes/ivy/sponza_ivy.gltf',
    ENGINE,
  ])('%s looks the same with far fewer triangles', async (path) => {
    const { scene, view } = gpu.stage({ width: 200, height: 200, background: [0.2, 0.2, 0.2] });
    view.frame(await scene.load(join(ASSETS, path)));
    const { full, picture, share } = await compare(view);
    expect(share).toBeLessThan(0.9);
    expect(meanError(picture, full)).toBeLessThan(2);
    view.setTarget({ width: 40, height: 40 });
    expect((await compare(view)).share).toBeLessThan(0.25);
  });

  test('a machined assembly with open edges takes under 20 bytes a triangle', async () => {
    const { scene } = gpu.stage();
    const { meshes } = await scene.load(join(ASSETS, ENGINE));
    await scene.ready();
    expect(scene.stats.geometryBytes / meshes.reduce((sum, mesh) => sum + mesh.triangleCount, 0)).toBeLessThan(20);
  });
});
