import { readFileSync, writeFileSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { bake } from '../../dist/node/bake.js';
import { dataUri, encodeImage, quadGltf, useFolder } from '../support/gltf.js';
import { COMPILING_RASTERS, useRenderer, watchObjects } from '../support/gpu.js';
import { countDifferent, countPixels, expectColor, image, meanError, middleOf, RED } from '../support/pictures.js';
import { QUAD, seededRandom } from '../support/scenes.js';

const errors = [];
const gpu = useRenderer({ portable: true, onError: (error) => errors.push(error) });
const MIB = 2 ** 20;
/** One layer of the atlas, which holds 64 whole pages. */
const BUDGET = 20 * MIB;
const SIZE = { width: 96, height: 96 };

/** Noise in cells of several sizes, so that no level looks like another. */
function noise(width, height, seed, alphaAt = () => 255) {
  const random = seededRandom(seed);
  const values = Uint8Array.from({ length: 4099 }, () => random() * 64);
  const at = (x, y, channel) =>
    [0, 2, 4, 6].reduce((sum, n) => sum + values[((x >> n) * 31 + (y >> n) * 173 + channel * 59 + n) % 4099], 0);
  return image(width, height, (x, y) => [at(x, y, 0), at(x, y, 1), at(x, y, 2), alphaAt(x, y)]);
}

// Each of these two alone is more than the budget holds.
const LARGE = await encodeImage('png', noise(2048, 2048, 1));
/** Thin bars, of which no small level passes a cutoff of a half. */
const BARS = await encodeImage(
  'png',
  noise(2049, 1801, 2, (x) => (x % 32 < 6 ? 255 : 0)),
);
const MEDIUM = await encodeImage('png', noise(700, 1030, 3));

/** Of a quad from -1 to 1. */
const lookAt = (x, y, orthoHeight) => ({ eye: [x, y, 3], target: [x, y, 0], orthoHeight });
const CLOSE = lookAt(0.24, 0.26, 0.15);

async function addQuad(scene, bytes, { sampling, material = (baseColorTexture) => ({ baseColorTexture }) } = {}) {
  const texture = await scene.loadTexture(bytes, sampling);
  scene.add({ mesh: scene.createMesh(QUAD), material: scene.createMaterial({ unlit: true, ...material(texture) }) });
  return texture;
}

async function refined(view) {
  await view.refine();
  return view.readPixels();
}

function stage(memoryBudget, settings) {
  const staged = gpu.stage({ ...SIZE, camera: CLOSE, ...settings });
  staged.scene.memoryBudget = memoryBudget;
  return staged;
}

/** The first frame must lack detail, or nothing was paged. A page's place in the atlas can change a rounding. */
async function expectAsResident(build, settings) {
  const [whole, paged] = [stage(Infinity, settings), stage(BUDGET, settings)];
  await Promise.all([build(whole.scene), build(paged.scene)]);
  const expected = await refined(whole.view);
  const first = await gpu.shoot(paged.view);
  expect(countDifferent(first, expected, 4)).toBeGreaterThan(300);
  expect(countDifferent(await refined(paged.view), expected, 1)).toBe(0);
  return { ...paged, first, expected };
}

function atlasBytes(alive) {
  const atlases = [...alive].filter(({ label }) => label === 'texture atlas');
  return atlases.reduce(
    (sum, { width, height, depthOrArrayLayers }) => sum + width * height * depthOrArrayLayers * 4,
    0,
  );
}

describe('a paged texture gives the picture of a resident one', () => {
  test('with no holes before its pages arrive', async () => {
    const { first } = await expectAsResident((scene) => addQuad(scene, LARGE));
    expect(countPixels(first, ([r, g, b, a]) => a === 255 && Math.min(r, g, b) > 20)).toBe(96 * 96);
  });

  test.each([
    ['repeat', 'mirror', 'srgb', 0.2],
    ['clamp', 'repeat', 'linear', 0.7],
  ])('at an odd size, across its edges, with wraps %s and %s, in %s', async (wrapU, wrapV, colorSpace, span) => {
    const material = (texture) => ({ baseColorTexture: { texture, offset: [0.5, 0.5] } });
    const sampling = { wrapU, wrapV, colorSpace };
    await expectAsResident((scene) => addQuad(scene, BARS, { sampling, material }), { camera: lookAt(0, 0, span) });
  });

  test('without mips', async () => {
    const sampling = { mipFilter: 'none' };
    await expectAsResident((scene) => addQuad(scene, LARGE, { sampling }), { camera: lookAt(0, 0, 0.6) });
  });

  test('seen at a grazing angle, and refined with many samples', async () => {
    const camera = { eye: [0, -0.2, 0.05], target: [0, -0.1, 0], up: [0, 0, 1] };
    await expectAsResident((scene) => addQuad(scene, LARGE), { camera, samples: 2, refine: 4 });
  });

  test.each(COMPILING_RASTERS)('in a mask whose small levels show nothing, with raster %s', async (raster) => {
    const material = (baseColorTexture) => ({ baseColorTexture, alphaMode: 'mask' });
    const { first, expected } = await expectAsResident((scene) => addQuad(scene, BARS, { material }), { raster });
    expect([countPixels(first), countPixels(expected) > 1000]).toEqual([0, true]);
  });

  test('in the shadow of a mask that is out of sight', async () => {
    const build = async (scene) => {
      const baseColorTexture = await scene.loadTexture(BARS);
      const mesh = scene.createMesh(QUAD);
      scene.add({ mesh, material: scene.createMaterial() });
      scene.add({
        mesh,
        position: [1.5, 0, 1],
        material: scene.createMaterial({ baseColorTexture, alphaMode: 'mask' }),
      });
      scene.setLighting({ sunDirection: [1.5, 0, 1], sunColor: [3, 3, 3] });
    };
    await expectAsResident(build, { shadows: true });
  });

  test('in a transparent layer', async () => {
    const material = (baseColorTexture) => ({ baseColorTexture, alphaMode: 'blend', baseColor: [1, 1, 1, 0.7] });
    await expectAsResident((scene) => addQuad(scene, BARS, { material }), { background: [0, 0, 0, 1] });
  });

  test("in a material's own code", async () => {
    const surface = 'fn shade() { surface.baseColor = sample(params.map, fragment.uv).bgr; }';
    await expectAsResident((scene) => addQuad(scene, LARGE, { material: (map) => ({ surface, params: { map } }) }));
  });

  test('in code that places instances, which cannot ask', async () => {
    const compute = `fn place(index: u32) {
      let texel = sample(params.map, vec2f(f32(index) / 64.0, 0.3));
      instance.position = vec3f(texel.rg * 2.0 - 1.0, 0.0);
      instance.scale = vec3f(0.03);
    }`;
    const build = async (scene) => {
      await scene.loadTexture(LARGE);
      const [, map] = await Promise.all([scene.loadTexture(MEDIUM), scene.loadTexture(MEDIUM)]);
      const material = scene.createMaterial({ unlit: true });
      scene.addInstances({ mesh: scene.createMesh(QUAD), material, count: 64, compute, params: { map } });
    };
    await expectAsResident(build, { camera: lookAt(0, 0, 1.5) });
  });

  test('in a file that uses one image in two ways', async () => {
    const json = quadGltf(dataUri(LARGE));
    json.materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, occlusionTexture: { index: 0 } }];
    await expectAsResident(async (scene) => {
      const model = await scene.load(new TextEncoder().encode(JSON.stringify(json)));
      expect(model.textures.length).toBe(2);
    });
  });
});

test('the atlas keeps to the budget on a tour, and each stop is as sharp as if all were resident', async () => {
  const alive = watchObjects(gpu.renderer.device);
  const build = async (scene) => {
    const mesh = scene.createMesh(QUAD);
    for (const [i, bytes] of [MEDIUM, LARGE, BARS].entries()) {
      const material = scene.createMaterial({ unlit: true, baseColorTexture: await scene.loadTexture(bytes) });
      scene.add({ mesh, material, position: [i * 2, 0, 0] });
    }
  };
  // About 25 pages at each stop.
  const stops = [0, 1, 2, 3, 4, 0.1].map((x, i) => lookAt(x, (i % 2) - 0.5, 0.7));
  const size = { width: 384, height: 384 };
  const paged = stage(BUDGET, size);
  await build(paged.scene);
  const pictures = [];
  for (const camera of stops) {
    paged.view.setCamera(camera);
    pictures.push(await refined(paged.view));
    expect(atlasBytes(alive)).toBeLessThanOrEqual(BUDGET);
  }
  const whole = stage(Infinity, size);
  await build(whole.scene);
  for (const [i, camera] of stops.entries()) {
    whole.view.setCamera(camera);
    expect(countDifferent(pictures[i], await refined(whole.view), 1)).toBe(0);
  }
  expect(atlasBytes(alive)).toBeGreaterThan(3 * BUDGET);
});

test('a view that wants more than the budget settles, at the next level', async () => {
  const alive = watchObjects(gpu.renderer.device);
  const { scene, view } = stage(BUDGET, { camera: lookAt(0, 0, 2) });
  await addQuad(scene, LARGE, { sampling: { mipFilter: 'none' } });
  const coarse = await gpu.shoot(view);
  while (!view.isFinal) await gpu.renderer.render(view).then(() => gpu.renderer.finished());
  const settled = await view.readPixels();
  expect([scene.stats.pendingPages, atlasBytes(alive) <= BUDGET]).toEqual([0, true]);
  expect(countDifferent(settled, coarse, 4)).toBeGreaterThan(96 * 48);
  expect(countDifferent(await refined(view), settled)).toBe(0);
});

test('a moving view asks for pages', async () => {
  const { scene, view } = stage(BUDGET);
  await addQuad(scene, LARGE);
  const coarse = await gpu.shoot(view);
  for (let frame = 1; countDifferent(await gpu.shoot(view), coarse, 4) < 96 * 48; frame++)
    view.setCamera({ ...CLOSE, eye: [0.24, 0.26, 3 + frame / 1000] });
  expect(view.isFinal).toBe(false);
});

test('resident textures give way to a lower budget, and those made from pixels do not', async () => {
  const alive = watchObjects(gpu.renderer.device);
  const { scene, view } = stage(Infinity, { camera: lookAt(1, 0.2, 0.15) });
  await scene.loadTexture(BARS);
  await addQuad(scene, LARGE);
  const baseColorTexture = scene.createTexture(noise(512, 512, 4));
  const material = scene.createMaterial({ unlit: true, baseColorTexture });
  scene.add({ mesh: scene.createMesh(QUAD), material, position: [2, 0, 0] });
  const before = await gpu.shoot(view);
  expect([scene.stats.pendingPages, atlasBytes(alive) > 2 * BUDGET]).toEqual([0, true]);
  scene.memoryBudget = BUDGET;
  expect(countPixels(await gpu.shoot(view), ([r, g, b]) => Math.min(r, g, b) > 0)).toBe(96 * 96);
  expect(countDifferent(await refined(view), before, 1)).toBe(0);
  expect(atlasBytes(alive)).toBeLessThanOrEqual(BUDGET);
});

test('pages that an aborted frame took in are not lost', async () => {
  const { renderer } = gpu;
  const [whole, { scene, view }] = [stage(Infinity), stage(BUDGET)];
  await Promise.all([addQuad(whole.scene, LARGE), addQuad(scene, LARGE)]);
  let aborted = 0;
  while (!view.isFinal) {
    if (scene.stats.pendingPages > 0) {
      renderer.beginFrame(renderer.device.createCommandEncoder());
      renderer.paint(view);
      renderer.abortFrame();
      aborted++;
    }
    await renderer.render(view).then(() => renderer.finished());
  }
  expect(aborted).toBeGreaterThan(0);
  expect(countDifferent(await view.readPixels(), await refined(whole.view), 1)).toBe(0);
});

test('a texture can be replaced, or its scene disposed of, while its pages load', async () => {
  const [replaced, disposed] = [stage(BUDGET), stage(BUDGET)];
  const [texture] = await Promise.all([addQuad(replaced.scene, LARGE), addQuad(disposed.scene, LARGE)]);
  for (const { scene, view } of [replaced, disposed]) while (scene.stats.pendingPages === 0) await gpu.shoot(view);
  disposed.scene.dispose();
  texture.update(image(2, 2, () => RED));
  expect(replaced.scene.stats.pendingPages).toBe(0);
  expect(middleOf(await refined(replaced.view))).toEqual(RED);
});

test('an image that is larger than the device takes is paged', async () => {
  const { scene, view } = stage(Infinity, { camera: lookAt(0.9, 0, 0.001) });
  const wide = image(9000, 2, (x) => (Math.abs(x - 8550) < 8 ? RED : [0, 0, 255]));
  await addQuad(scene, await encodeImage('png', wide));
  expectColor(middleOf(await refined(view)), RED);
});

test('a broken image fails its load, though it is over the budget', async () => {
  const { scene } = stage(BUDGET);
  await expect(scene.loadTexture(LARGE.subarray(0, 50_000))).rejects.toMatchObject({ code: 'invalid-file' });
});

describe('a baked texture', () => {
  const write = useFolder();

  async function bakeQuad(bytes, change = () => {}) {
    const json = quadGltf(dataUri(bytes));
    change(json);
    const files = [write('quad.gltf', json), write('quad.drawless')];
    await bake(...files);
    return files;
  }

  async function picturesOf(files, camera) {
    const pictures = [];
    for (const file of files) {
      const { scene, view } = stage(Infinity, { camera, background: [0, 0, 0, 1] });
      await scene.load(file);
      pictures.push(await refined(view));
    }
    return pictures;
  }

  test('gives the picture of a lossless source, near and far', async () => {
    const clear = noise(700, 1030, 5, (x, y) => (x + y) % 256);
    const files = await bakeQuad(await encodeImage('png', clear), (json) => {
      json.materials[0].alphaMode = 'BLEND';
      json.samplers = [{ wrapS: 33648 }];
      json.textures[0].sampler = 0;
    });
    for (const camera of [lookAt(0.9, 0.9, 0.2), lookAt(0, 0, 0.7), lookAt(0, 0, 8)])
      expect(countDifferent(...(await picturesOf(files, camera)), 1)).toBe(0);
  });

  test.each(['jpeg', 'webp'])('is close to a lossy %s, and much smaller than if it were lossless', async (format) => {
    const lossy = await sharp(MEDIUM).toFormat(format).toBuffer();
    const files = await bakeQuad(lossy);
    const { length } = readFileSync(files[1]);
    expect(meanError(...(await picturesOf(files, lookAt(0, 0, 0.15))))).toBeLessThan(3);
    const [, lossless] = await bakeQuad(await sharp(lossy).png().toBuffer());
    expect(length).toBeLessThan(readFileSync(lossless).length / 2);
  });

  test('keeps the levels of a KTX2 file', async () => {
    const files = await bakeQuad(readFileSync('test/fixtures/quadrants-uastc.ktx2'));
    expect(countDifferent(...(await picturesOf(files, lookAt(0, 0, 30))))).toBe(0);
  });

  test('whose tile is damaged says so, and keeps its coarse picture', async () => {
    const [, file] = await bakeQuad(MEDIUM);
    const bytes = readFileSync(file);
    for (let at = bytes.indexOf('IDAT'); at >= 0; at = bytes.indexOf('IDAT', at)) bytes[at] = 0;
    writeFileSync(file, bytes);
    const { scene, view } = gpu.stage({ ...SIZE, camera: CLOSE });
    await scene.load(file);
    await expect(view.refine()).rejects.toThrow(/quad.drawless: .* fails its checksum/);
    expect([errors.length, countPixels(await gpu.shoot(view))]).toEqual([1, 96 * 96]);
  });
});
