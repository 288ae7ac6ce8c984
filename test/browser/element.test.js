import { spawnSync } from 'node:child_process';
import { beforeAll, describe, expect, test } from 'vitest';
import { projectFile, useChromium } from '../support/chromium.js';
import { quadGltf } from '../support/gltf.js';
import { countDifferent, countPixels, pixelAt } from '../support/pictures.js';
import { useServer } from '../support/server.js';

const FILES = {
  '/index.html': `<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">
    <style>drawless-viewer { width: 96px; height: 64px }</style>
    <drawless-viewer plain></drawless-viewer>
    <script>
      window.first = document.querySelector('drawless-viewer');
      first.src = 'quad.gltf';
      window.next = (element, name) => new Promise((resolve) => element.addEventListener(name, resolve, { once: true }));
      window.heard = [];
      for (const name of ['ready', 'progress', 'load', 'error', 'pick', 'select'])
        first.addEventListener(name, () => heard.at(-1) === name || heard.push(name));
      window.started = Promise.race([next(first, 'load'), next(first, 'error')]);
      window.add = async (attributes) => {
        const element = document.body.appendChild(Object.assign(document.createElement('drawless-viewer'), attributes));
        await next(element, 'load');
        return element;
      };
    </script>
    <script type="module" src="/dist/browser/element.js"></script>`,
  '/quad.gltf': JSON.stringify(quadGltf()),
  '/<img src=x>.glb': 'This is no model',
  '/red.hdr': Buffer.concat([
    Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n'),
    Buffer.alloc(32, Uint8Array.of(128, 0, 0, 129)),
  ]),
};
const slow = { isAsked: false, isClosed: false };
const server = useServer((path, response) => {
  if (path !== '/slow.glb') return FILES[path] ?? projectFile(path);
  slow.isAsked = true;
  return new Promise((resolve) => response.on('close', resolve)).then(() => {
    slow.isClosed = true;
  });
});
const browser = useChromium({ viewport: { width: 192, height: 200 } });
const run = (code, argument) => browser.page.evaluate(code, argument);
const poll = (read) => expect.poll(read, { timeout: 200_000, interval: 100 });
const isGreen = ([red, green]) => green > 200 && red < 50;
const green = async () => countPixels(await browser.screenshot(), isGreen);
const corner = async () => pixelAt(await browser.screenshot(), 3, 3);
const message = () => browser.page.getByRole('alert');

test('a server can import it', () => {
  const code = "console.log((await import('drawless/element')).DrawlessViewer.observedAttributes[0])";
  const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', code], { encoding: 'utf8' });
  expect([stdout, stderr]).toEqual(['src\n', '']);
});

describe('on a page', () => {
  beforeAll(async () => {
    await browser.page.goto(`${server.url}/index.html`);
    await run(() => started);
  });

  test('it shows its model, and tells of a click', async () => {
    await poll(green).toBeGreaterThan(1000);
    await browser.page.mouse.click(48, 32);
    await poll(() => run(() => heard)).toEqual(['ready', 'progress', 'load', 'pick', 'select']);
    expect(await run(() => first.selection.objects[0].node === first.model.find('quad'))).toBe(true);
    await browser.page.keyboard.press('Escape');
    expect(await run(() => first.selection.objects)).toEqual([]);
    expect(await browser.page.getByRole('progressbar').count()).toBe(0);
  });

  test('attributes take effect, and taking them away undoes it', async () => {
    const state = () => run(() => [first.view.settings.exposure, first.view.settings.edges, first.controls.enabled]);
    await run(() => void Object.assign(first, { exposure: 2, edges: true, mode: 'none' }));
    expect(await state()).toEqual([2, true, false]);
    await run(() => void Object.assign(first, { exposure: null, edges: false, mode: null, background: '#00f' }));
    expect(await state()).toEqual([1, false, true]);
    await poll(corner).toEqual([0, 0, 255, 255]);

    const sun = () => run(() => first.scene.lighting.sunColor);
    const before = await sun();
    await run(() => void Object.assign(first, { environment: 'red.hdr', background: 'environment' }));
    await poll(async () => (await corner()).map((value) => value > 128)).toEqual([true, false, false, true]);
    expect(await sun()).toEqual([0, 0, 0]);
    await run(() => void Object.assign(first, { environment: null, background: null }));
    await poll(corner).toEqual([255, 255, 255, 255]);
    expect(await sun()).toEqual(before);

    await run(() => first.setAttribute('exposure', 'bright'));
    expect(await message().textContent()).toBe('exposure must be a number, not bright');
    await run(() => first.removeAttribute('exposure'));
    expect(await message().count()).toBe(0);
  });

  test('a bad file gives an error and a message in plain text, which the next file clears', async () => {
    const code = await run(async () => {
      first.src = '<img src=x>.glb';
      return (await next(first, 'error')).detail.error.code;
    });
    expect(code).toBe('invalid-file');
    expect(await message().textContent()).toContain('<img src=x>.glb: ');
    expect(await run(() => [first.model, first.shadowRoot.querySelector('img')])).toEqual([undefined, null]);
    await run(() => next(Object.assign(first, { src: 'quad.gltf' }), 'load'));
    expect(await message().count()).toBe(0);
  });

  test('a new src cancels the load before it', async () => {
    await run(() => first.setAttribute('src', 'slow.glb'));
    await poll(() => slow.isAsked).toBe(true);
    expect(await browser.page.getByRole('progressbar').count()).toBe(1);
    await run(() => next(Object.assign(first, { src: 'quad.gltf' }), 'load', heard.splice(0)));
    await poll(() => slow.isClosed).toBe(true);
    expect(await run(() => [heard, first.scene.stats.instances])).toEqual([['progress', 'load'], 1]);
  });

  test('elements share a renderer; moving one keeps it whole, and removing one frees its part', async () => {
    const results = await run(async () => {
      const { renderer, model } = first;
      const drawn = async () => {
        do await new Promise(requestAnimationFrame);
        while (!renderer.views.every((view) => view.isFinal));
        await renderer.finished();
        return renderer.stats.gpuObjects;
      };
      const cycle = async () => {
        const others = await Promise.all([1, 2, 3].map(() => add({ plain: true, src: 'quad.gltf' })));
        const isShared = others.every((other) => other.renderer === renderer && other.scene !== first.scene);
        const most = await drawn();
        for (const other of others) other.remove();
        return { isShared, most, least: await drawn(), isGone: others.every((other) => !other.scene) };
      };
      const cycles = [await cycle(), await cycle()];
      document.body.appendChild(document.createElement('div')).append(first);
      await drawn();
      return { cycles, isKept: first.model === model, views: renderer.views.length };
    });
    const [once, twice] = results.cycles;
    expect(results).toMatchObject({ isKept: true, views: 1 });
    expect(twice).toMatchObject({ isShared: true, isGone: true });
    // The renderer's spare upload blocks come and go; each scene has more objects than that.
    expect(twice.most - twice.least).toBeGreaterThan(3 * 6);
    expect(twice.least - once.least).toBeLessThan(3);
    expect(await green()).toBeGreaterThan(1000);
  });

  test('it comes back from a lost device', async () => {
    const isSameModel = await run(async () => {
      const { model, renderer } = first;
      const { device } = renderer;
      device.destroy();
      while (renderer.device === device) await new Promise(requestAnimationFrame);
      await renderer.finished();
      return first.model === model;
    });
    expect(isSameModel).toBe(true);
    await poll(green).toBeGreaterThan(1000);
    expect(await message().count()).toBe(0);
  });

  test('the last to leave takes the device and the workers with it, and it can come back', async () => {
    const reason = await run(async () => {
      const { device } = first.renderer;
      first.remove();
      return (await device.lost).reason;
    });
    expect(reason).toBe('destroyed');
    await poll(() => browser.page.workers().length).toBe(0);
    await run(() => next(document.body.appendChild(first), 'load'));
    expect(await run(() => first.scene.stats.instances)).toBe(1);
  });
});

test('the example swims, and names what is clicked', async () => {
  const { page, screenshot } = browser;
  await page.goto(`${server.url}/examples/element.html`);
  await page.waitForFunction(() => document.querySelector('drawless-viewer').model);
  const isFish = ([red, , blue]) => red + blue > 150;
  await poll(async () => countPixels(await screenshot(), isFish)).toBeGreaterThan(300);
  const before = await screenshot();
  await poll(async () => countDifferent(before, await screenshot(), 60)).toBeGreaterThan(50);
  // It is held still, and clicked where the picture has most of it.
  await run(() => document.querySelector('drawless-viewer').model.setSpeed(0));
  await page.waitForFunction(() => document.querySelector('drawless-viewer').view.isFinal);
  await run(() => document.querySelector('drawless-viewer').renderer.finished());
  const still = await screenshot();
  const columns = Array.from({ length: still.width }, (_, x) =>
    Array.from({ length: still.height }, (_, y) => ({ x, y })).filter(({ y }) => isFish(pixelAt(still, x, y))),
  );
  const tallest = columns.reduce((most, column) => (column.length > most.length ? column : most));
  await page.locator('canvas').click({ position: tallest[tallest.length >> 1] });
  await poll(() => page.locator('output').textContent()).not.toBe('nothing');
});

test('without WebGPU it says so', async () => {
  await browser.page.addInitScript(() => Object.defineProperty(navigator, 'gpu', { value: undefined }));
  await browser.page.goto(`${server.url}/index.html`);
  expect(await run(async () => (await started).detail.error.code)).toBe('no-adapter');
  expect(await message().textContent()).toMatch(/^WebGPU is not available.*\n.*current browser/);
  expect(await browser.page.getByRole('progressbar').count()).toBe(0);
});
