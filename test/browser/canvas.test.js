import { readdirSync, readFileSync } from 'node:fs';

import sharp from 'sharp';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { bake } from '../../dist/node/bake.js';
import { projectFile, useChromium } from '../support/chromium.js';
import { compressedQuad, dataUri, encodeImage, quadGltf, useFolder } from '../support/gltf.js';
import { expectColor, GREEN, image, middleOf, pixelAt, QUADRANTS, quadrantsOf } from '../support/pictures.js';
import { useServer } from '../support/server.js';

const PAGE = `<!doctype html><link rel="icon" href="data:,"><body style="margin: 0; background: #f0f"><canvas></canvas>
<script type="module">
  import { createRenderer } from '/dist/browser/index.js';
  window.ready = createRenderer({ splitPixels: 6 }).then((renderer) => {
    window.renderer = renderer;
    window.show = async (source, size) => {
      window.scene?.dispose();
      window.scene = renderer.createScene();
      const target = Object.assign(document.querySelector('canvas'), size);
      window.view = renderer.createView({ scene, target, camera: { eye: [0, 0, 3], orthoHeight: 2 } });
      await scene.load(source);
      await renderer.render();
    };
  });
</script>`;

const textured = (bytes) => JSON.stringify(quadGltf(dataUri(bytes)));
/** More than one layer of the atlas holds. Its small levels are even, and nothing in it has any alpha. */
const STRIPES = textured(
  await encodeImage(
    'png',
    image(2048, 2048, (x) => (x & 4 ? [10, 200, 90, 0] : [250, 20, 0, 0])),
  ),
);
const write = useFolder();
await bake(write('stripes.gltf', STRIPES), write('stripes.drawless'));
const FILES = {
  '/stripes.gltf': STRIPES,
  '/stripes.drawless': readFileSync(write('stripes.drawless')),
  '/index.html': PAGE,
  '/green.gltf': JSON.stringify(quadGltf()),
  '/draco.glb': await compressedQuad('draco'),
  '/meshopt.glb': await compressedQuad('meshopt'),
  '/ktx2.gltf': textured(readFileSync('test/fixtures/quadrants-uastc.ktx2')),
  '/models/webp.gltf': JSON.stringify(quadGltf('my image.webp')),
  '/models/my image.webp': await encodeImage('webp'),
  '/exif.gltf': textured(
    await sharp(await encodeImage('png'))
      .withMetadata({ orientation: 3 })
      .jpeg({ quality: 100 })
      .toBuffer(),
  ),
  '/clear.gltf': textured(
    await encodeImage(
      'png',
      image(2, 2, () => [10, 200, 90, 0]),
    ),
  ),
};
const server = useServer((path) => FILES[path] ?? projectFile(path));
const browser = useChromium();
const SQUARE = { width: 64, height: 64 };
let page;

beforeAll(async () => {
  ({ page } = browser);
  await page.goto(`${server.url}/index.html`);
  await page.evaluate(() => window.ready);
});
afterEach(() => page.evaluate(() => renderer.finished()));

const show = (source, size = SQUARE) => page.evaluate((args) => window.show(...args), [source, size]);

async function screenshot() {
  await page.evaluate(() => renderer.finished());
  return browser.screenshot();
}

test('a model shows on a canvas, over the page, and no decoder is fetched for it', async () => {
  await show('/green.gltf', { width: 128, height: 64 });
  const picture = await screenshot();
  expect([middleOf(picture), pixelAt(picture, 10, 32)]).toEqual([GREEN, [255, 0, 255, 255]]);
  expect(server.requests.filter((path) => /draco|ktx2|basis|decoder/.test(path))).toEqual([]);
});

test.each(['draco.glb', 'meshopt.glb', 'ktx2.gltf', 'models/webp.gltf'])(
  '%s is decoded in the browser',
  async (name) => {
    await show(name);
    for (const [i, color] of quadrantsOf(await screenshot()).entries()) expectColor(color, QUADRANTS[i]);
  },
);

test('a model finds its image among files that lost their folders', async () => {
  await show('/green.gltf');
  await page.evaluate(
    async (json) => {
      const image = await (await fetch('/models/my image.webp')).blob();
      const files = new Map(Object.entries({ 'a.gltf': new File([json], 'a.gltf'), 'Image.webp': image }));
      scene.children[0].remove();
      await scene.load('a.gltf', { files });
      await renderer.render();
    },
    JSON.stringify(quadGltf('maps/image.webp')),
  );
  for (const [i, color] of quadrantsOf(await screenshot()).entries()) expectColor(color, QUADRANTS[i]);
});

test("a JPEG's Exif orientation is ignored", async () => {
  await show('/exif.gltf');
  for (const [i, color] of quadrantsOf(await screenshot()).entries()) expectColor(color, QUADRANTS[i], 4);
});

test('colour under zero alpha is kept', async () => {
  await show('/clear.gltf');
  expectColor(middleOf(await screenshot()), [10, 200, 90]);
});

test.each(['stripes.gltf', 'stripes.drawless'])('the pages of %s arrive, with their colour', async (name) => {
  await show('/green.gltf');
  await page.evaluate(async (source) => {
    scene.children[0].remove();
    scene.memoryBudget = 2 ** 20;
    view.configure({ antialias: false, refine: 0, occlusion: false, shadows: false });
    view.setCamera({ orthoHeight: 1 / 16 });
    await scene.load(source);
    await view.refine();
  }, name);
  const picture = await screenshot();
  expectColor(pixelAt(picture, 33, 20), [250, 20, 0]);
  expectColor(pixelAt(picture, 37, 20), [10, 200, 90]);
});

test('a canvas that starts at size zero draws once it has a size', async () => {
  await page.evaluate(() => document.querySelector('canvas').replaceWith(document.createElement('canvas')));
  await show('/green.gltf', { width: 0, height: 0 });
  await page.evaluate(() => {
    Object.assign(document.querySelector('canvas'), { width: 50, height: 30 });
    return renderer.render();
  });
  expect(middleOf(await screenshot())).toEqual(GREEN);
});

test('a canvas that is hidden and shown again draws', async () => {
  await show('/green.gltf');
  await page.evaluate(async () => {
    for (const width of [0, 40]) {
      document.querySelector('canvas').width = width;
      await renderer.render();
      await renderer.finished();
    }
  });
  expect(middleOf(await screenshot())).toEqual(GREEN);
});

test('four views share a canvas, each with its own way of drawing', async () => {
  await show('/draco.glb');
  await page.evaluate(() => {
    const modes = [{ raster: 'hardware' }, { raster: 'compute' }, { encode: 'cpu' }, { encode: 'direct' }];
    const views = modes.map((mode, i) => {
      const [x, y] = [0.5 - (i % 2), (i >> 1) - 0.5];
      const camera = { eye: [x, y, 3], target: [x, y, 0], orthoHeight: 1 };
      const viewport = { x: (i % 2) * 32, y: (i >> 1) * 32, width: 32, height: 32 };
      return renderer.createView({ scene, target: document.querySelector('canvas'), camera, viewport, ...mode });
    });
    return renderer.render(views);
  });
  expect(quadrantsOf(await screenshot())).toEqual(QUADRANTS.toReversed());
});

test("a broken file's error reaches the page", async () => {
  const error = await page.evaluate(() =>
    scene.load(new File(['{'], 'drop.gltf')).catch(({ code, message }) => ({ code, message })),
  );
  expect(error).toEqual({ code: 'invalid-file', message: expect.stringMatching(/^drop\.gltf: it is neither/) });
});

test("the browser's bundle imports nothing of Node's", () => {
  const scripts = readdirSync('dist/browser').filter((name) => name.endsWith('.js'));
  expect(scripts).toContain('index.js');
  for (const name of scripts) {
    expect(readFileSync(`dist/browser/${name}`, 'utf8'), name).not.toMatch(/(from |import\()"(node:|sharp|webgpu)/);
  }
});
