import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { bake } from '../../dist/node/bake.js';
import { box } from '../../dist/node/index.js';
import { ASSETS, hasAssets, needingAssets } from '../support/assets.js';
import { knobblyRing, plyOf, sampler, sendRange } from '../support/baked.js';
import { useFolder } from '../support/gltf.js';
import { TOO_SLOW, useRenderer } from '../support/gpu.js';
import { countDifferent, countPixels, meanError, middleOf } from '../support/pictures.js';
import { flat, grid, seededRandom } from '../support/scenes.js';
import { useServer } from '../support/server.js';

const MiB = 2 ** 20;
const errors = [];
const gpu = useRenderer({ onError: (error) => errors.push(error) });
const write = useFolder();

async function baked(name, content) {
  const source = write(name, content);
  const output = write(`${name}.drawless`);
  return { source, output, ...(await bake(source, output)) };
}

async function open(source, settings, memoryBudget) {
  const { scene, view } = gpu.stage(settings);
  if (memoryBudget) scene.memoryBudget = memoryBudget;
  const model = await scene.load(source);
  view.frame(model);
  return { scene, view, model };
}

async function refined(view) {
  await view.refine();
  return view.readPixels();
}

/** As a run loop does. */
async function drawUntilFinal(view, onFrame) {
  for (let frames = 0; frames === 0 || !view.isFinal; frames++) {
    expect(frames).toBeLessThan(2000);
    await gpu.renderer.render(view);
    await onFrame?.(await view.readPixels());
    await new Promise((resolve) => setTimeout(resolve, 2));
  }
}

describe('a baked model', () => {
  let files;
  beforeAll(async () => {
    files = await baked('sampler.gltf', await sampler());
  });

  async function picturesOf(source) {
    const { scene, view, model } = await open(source, { width: 192, height: 128, lodError: 0.25 });
    view.setCamera(model.cameras[0]);
    const pictures = [await refined(view)];
    model.play('wave');
    model.setVariant('hot');
    scene.time = 0.7;
    return { model, pictures: [...pictures, await refined(view)] };
  }

  // The second was written by the first release of the format, and must open for good.
  test.each([
    ['just baked', () => files.output],
    ['of version 1', () => 'test/fixtures/sampler-v1.drawless'],
  ])('%s has the pictures, names and extras of its source', async (_, path) => {
    const [source, own] = [await picturesOf(files.source), await picturesOf(path())];
    expect(countPixels(source.pictures[0])).toBeGreaterThan(6000);
    expect(countDifferent(...source.pictures)).toBeGreaterThan(3000);
    for (const i of [0, 1]) {
      if (path() === files.output) expect(countDifferent(own.pictures[i], source.pictures[i])).toBe(0);
      else expect(meanError(own.pictures[i], source.pictures[i])).toBeLessThan(0.5);
    }
    const { model } = own;
    expect(model.find('quad').extras).toEqual({ $array: [1, 2, 3], note: 'Größe' });
    expect(model.find('sheet').parent.name).toBe('quad');
    expect(model.find('sheet').extras).toBeUndefined();
    expect(model.lights[0].settings).toEqual(source.model.lights[0].settings);
    expect(model.root.stats).toEqual(source.model.root.stats);
    expect(model.bounds()).toEqual(source.model.bounds());
  });

  test('loads from bytes, a File of any name, and a list of files', async () => {
    const bytes = readFileSync(files.output);
    const expected = await refined((await open(files.output)).view);
    for (const source of [
      bytes,
      new Uint8Array(bytes).buffer,
      new File([bytes], 'upload'),
      write('renamed.bin', bytes),
    ])
      expect(countDifferent(await refined((await open(source)).view), expected)).toBe(0);
    const { scene, view } = gpu.stage();
    view.frame(await scene.load('a/B.DRAWLESS', { files: new Map([['a/B.DRAWLESS', new Blob([bytes])]]) }));
    expect(countDifferent(await refined(view), expected)).toBe(0);
  });

  test.each([{ encode: 'cpu' }, { encode: 'direct' }, { lodError: 0, cull: false }])(
    'is drawn in full with %j',
    async (settings) => {
      const [source, own] = [await open(files.source, settings), await open(files.output, settings)];
      expect(countDifferent(await refined(own.view), await refined(source.view))).toBe(0);
      expect(await own.view.readStats()).toEqual(await source.view.readStats());
    },
  );

  test('leaves nothing behind, and its meshes stream for as long as they are used', async () => {
    const { scene, view, model } = await open(files.output, { lodError: 0.1 });
    scene.add({ mesh: model.meshes[1], material: flat(scene, [255, 0, 0]) });
    model.dispose();
    view.frame();
    await view.refine();
    expect((await view.readStats()).triangles).toBeGreaterThan(700);
    const { geometryBytes } = scene.stats;
    for (let i = 0; i < 3; i++) {
      const again = await scene.load(files.output);
      await gpu.shoot(view);
      if (i > 0) await view.refine();
      again.dispose();
    }
    await view.refine();
    expect(scene.stats).toMatchObject({ geometryBytes, pendingPages: 0 });
  });

  test.each(['updated', 'freed'])('a mesh that is %s stays so when the pages that it had are moved', async (how) => {
    const pictures = [];
    for (const path of [files.source, files.output]) {
      const { scene, view } = gpu.stage({ lodError: 0 });
      const below = scene.createMesh(grid(200, (x, y) => [x, y, Math.sin(x * y * 99)]));
      await scene.ready();
      const model = await scene.load(path);
      view.frame(model);
      await view.refine();
      const sheet = model.meshes.find((mesh) => mesh.triangleCount === 800 && !mesh.deformation);
      if (how === 'updated') sheet.update(box());
      else {
        model.find('sheet').remove();
        sheet.dispose();
        scene.add({ mesh: scene.createMesh(box()), position: [3, 0, 0] });
      }
      await view.refine();
      const { end } = scene.store.geometry;
      below.dispose();
      pictures.push(await refined(view));
      expect(scene.store.geometry.end).toBeLessThan(end / 2);
    }
    expect(countDifferent(...pictures)).toBe(0);
  });

  test('with a pose takes the pages that arrive for no change', async () => {
    const { scene, view } = await open(files.output, { lodError: 0 });
    await gpu.shoot(view);
    const { streaming, heaps } = scene.store;
    const before = [streaming.epoch, heaps.poseVersion];
    await drawUntilFinal(view);
    expect((await view.readStats()).triangles).toBeGreaterThan(2000);
    expect([streaming.epoch, heaps.poseVersion]).toEqual(before);
  });

  test.each([
    ['cut short', (bytes) => bytes.subarray(0, -9), 'invalid-file', /cut short/],
    ['cut within its header', (bytes) => bytes.subarray(0, 20), 'invalid-file', /header/],
    ['with a changed directory', (bytes) => bytes.with(-40, ~bytes.at(-40)), 'invalid-file', /checksum/],
    ['with a huge directory', (bytes) => bytes.with(31, 255), 'invalid-file', /malformed/],
    ['of a later version', (bytes) => bytes.with(8, 9), 'unsupported-file', /version 9/],
    ['that is something else', () => '<html>', 'invalid-file', /not a baked file/],
  ])('%s is refused by name', async (_, change, code, message) => {
    const path = write('broken.drawless', change(new Uint8Array(readFileSync(files.output))));
    const error = await gpu
      .stage()
      .scene.load(path)
      .catch((thrown) => thrown);
    expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
    expect(error.message).toContain('broken.drawless');
  });
});

describe('a mesh that is built in tiles', () => {
  const NEAR = { eye: [1, 0.6, 0.5], target: [1, 0, 0] };
  const ring = knobblyRing(520);
  let files;
  let bytes;
  beforeAll(async () => {
    files = await baked('ring.ply', plyOf(ring));
    bytes = readFileSync(files.output);
  });

  test('takes at most 11 bytes a triangle, and looks as the same mesh does in one piece', async () => {
    expect(files.triangles).toBe(1_081_600);
    expect(files.bytes / files.triangles).toBeLessThan(11);
    const [own, source] = [await open(files.output), await open(files.source)];
    const plain = gpu.stage();
    const mesh = plain.scene.createMesh(ring);
    plain.scene.add({ mesh, material: plain.scene.createMaterial({ baseColor: [1, 1, 1] }) });
    for (const { model, scene } of [own, source]) {
      model.root.remove();
      scene.add({ mesh: model.meshes[0], material: scene.createMaterial({ baseColor: [1, 1, 1] }) });
    }
    for (const camera of [own.view.camera, NEAR]) {
      for (const { view } of [own, source, plain]) view.setCamera(camera);
      const exact = await gpu.shoot(plain.view, { lodError: 0 });
      // Levels switch at other errors in the two, so one setting alone would say little.
      const sums = [0, 0];
      for (const lodError of [0.5, 0.7, 1, 1.4, 2]) {
        own.view.configure({ lodError });
        const picture = await refined(own.view);
        expect(countDifferent(picture, await gpu.shoot(source.view, { lodError }))).toBe(0);
        sums[0] += meanError(picture, exact);
        sums[1] += meanError(await gpu.shoot(plain.view, { lodError }), exact);
      }
      expect(sums[0]).toBeLessThan(sums[1] * 1.3);
    }
    expect(own.scene.stats.geometryBytes).toBeLessThan(source.scene.stats.geometryBytes / 2);
  });

  test.skipIf(TOO_SLOW)('has every triangle at full detail', async () => {
    const { view } = await open(files.output, { lodError: 0, cull: false });
    await view.refine();
    expect((await view.readStats()).triangles).toBe(files.triangles);
  });

  test('is a solid that a section caps', async () => {
    const camera = { eye: [1, 0, 3], target: [1, 0, 0], fov: 20 };
    const { view } = await open(files.output, { sections: [{ normal: [0, 0, 1], point: [0, 0, 0] }] });
    view.setCamera(camera);
    await view.refine();
    expect(await view.pick(48, 32)).toMatchObject({
      point: [expect.any(Number), expect.any(Number), expect.closeTo(0, 3)],
    });
  });

  test.each(['compute', 'hardware'])(
    'in %s has no hole in any frame of a tour, and stays within its budget',
    async (raster) => {
      const budget = 4 * MiB;
      const { scene, view } = await open(files.output, { raster, lodError: 0.05 }, budget);
      const seen = new Set();
      for (let step = 0; step < 6; step++) {
        const [x, z] = [Math.cos(step * 1.1), Math.sin(step * 1.1)];
        view.setCamera({ eye: [x * 0.2, 0, z * 0.2], target: [x, 0, z], fov: 30 });
        await drawUntilFinal(view, async (picture) => {
          expect(countPixels(picture)).toBe(96 * 64);
          expect(scene.stats.geometryBytes).toBeLessThanOrEqual(budget);
          seen.add((await view.readStats()).triangles);
        });
        expect((await view.readStats()).triangles).toBeGreaterThan(Math.min(...seen) * 5);
      }
      expect(seen.size).toBeGreaterThan(12);
      expect(errors).toEqual([]);
    },
  );

  test('gives way to a lower budget though all of it is resident', async () => {
    const { scene, view } = await open(files.source);
    await view.refine();
    expect(scene.stats.geometryBytes).toBeGreaterThan(8 * MiB);
    scene.memoryBudget = MiB;
    await view.refine();
    expect(scene.stats.geometryBytes).toBeLessThan(MiB);
    expect(view.isFinal).toBe(true);
  });

  test('gives way when the budget falls, and comes back when it rises', async () => {
    const { scene, view } = await open(files.output, { lodError: 0.02 });
    const whole = await refined(view);
    expect(scene.stats.geometryBytes).toBeGreaterThan(4 * MiB);
    scene.memoryBudget = MiB;
    const coarse = await refined(view);
    expect(scene.stats.geometryBytes).toBeLessThan(MiB);
    expect(countPixels(coarse) / countPixels(whole)).toBeCloseTo(1, 1);
    scene.memoryBudget = Infinity;
    expect(countDifferent(await refined(view), whole)).toBe(0);
  });

  describe('over HTTP', () => {
    let answer;
    let sent;
    const server = useServer((_, response) => answer(response));
    const ranges = (response) => {
      sent += sendRange(bytes, response);
    };
    const openUrl = () => {
      sent = 0;
      errors.length = 0;
      server.requests.length = 0;
      return open(`${server.url}/ring.drawless?v=1`, { lodError: 0.25 });
    };
    const expected = async () => refined((await open(files.output, { lodError: 0.25 })).view);

    test('is read by ranges, and only as far as it is seen', async () => {
      answer = ranges;
      const { view } = await openUrl();
      expect(countPixels(await gpu.shoot(view))).toBeGreaterThan(700);
      expect(sent).toBeLessThan(bytes.length / 20);
      expect(countDifferent(await refined(view), await expected())).toBe(0);
      expect(sent).toBeLessThan(bytes.length / 3);
    });

    test('is read whole, once, from a server without ranges', async () => {
      answer = () => bytes;
      expect(countDifferent(await refined((await openUrl()).view), await expected())).toBe(0);
      expect(server.requests.length).toBe(1);
    });

    test('is whole though each request first fails', async () => {
      const tried = new Set();
      answer = (response) => {
        const { range } = response.req.headers;
        if (tried.has(range)) return ranges(response);
        if (tried.add(range).size % 2) response.writeHead(503).end();
        else response.writeHead(206, { 'content-length': 99 }).write('half', () => response.destroy());
      };
      expect(countDifferent(await refined((await openUrl()).view), await expected())).toBe(0);
      expect(errors).toEqual([]);
    });

    test.each([
      ['is gone', (response) => void response.writeHead(404).end(), 'unreadable-file', /404/],
      [
        'sends other bytes',
        (response) => void sendRange(Buffer.alloc(bytes.length), response),
        'invalid-file',
        /checksum/,
      ],
    ])('keeps its coarse picture and tells once if the file %s, and recovers', async (_, failing, code, message) => {
      answer = ranges;
      const { view } = await openUrl();
      answer = failing;
      await drawUntilFinal(view);
      expect(countPixels(await view.readPixels())).toBeGreaterThan(700);
      expect(errors).toMatchObject([{ code, message: expect.stringMatching(message) }]);
      expect(errors[0].message).toContain('ring.drawless');
      await expect(view.refine()).rejects.toMatchObject({ code });
      answer = ranges;
      expect(countDifferent(await refined(view), await expected())).toBe(0);
    });
  });
});

test('a large cloud of points is thinned from afar, and still covers what it did', async () => {
  const random = seededRandom(1);
  const positions = Float32Array.from({ length: 3 * 600_000 }, (_, i) => (i % 3 === 2 ? 0 : random() * 2 - 1));
  const { view } = await open((await baked('cloud.ply', plyOf({ positions }))).output, { width: 48, height: 48 });
  view.setCamera({ eye: [0, 0, 3], target: [0, 0, 0], orthoHeight: 2 });
  const picture = await refined(view);
  expect(middleOf(picture)[3]).toBe(255);
  expect(countPixels(picture)).toBeGreaterThan(48 * 48 * 0.98);
  expect((await view.readStats()).triangles).toBeLessThan(positions.length / 6);
});

describe.skipIf(!hasAssets || TOO_SLOW)(
  needingAssets('with the default look, a baked file gives the picture of'),
  () => {
    test('a building', async () => {
      const source = join(ASSETS, 'scenes/bim-schependomlaan/schependomlaan.glb');
      const output = write('building.drawless');
      await bake(source, output);
      const look = { width: 160, height: 100, shadows: true, occlusion: true, antialias: true, refine: 2 };
      const pictures = [await refined((await open(source, look)).view), await refined((await open(output, look)).view)];
      expect(countPixels(pictures[0])).toBeGreaterThan(2000);
      expect(countDifferent(...pictures)).toBe(0);
    });
  },
);
