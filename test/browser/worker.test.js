import { expect, test } from 'vitest';
import { projectFile, useChromium } from '../support/chromium.js';
import { countDifferent, countPixels } from '../support/pictures.js';
import { useServer } from '../support/server.js';

const server = useServer(projectFile);
const browser = useChromium({ viewport: { width: 160, height: 160 }, deviceScaleFactor: 1.5 });
const isOrange = ([red, green, blue]) => red > 120 && red > green + 20 && green > blue + 20;
const poll = (read) => expect.poll(read, { timeout: 200_000, interval: 250 });

test('the example draws in a worker, follows the canvas, and takes input', async () => {
  const { page, screenshot } = browser;
  const { mouse, keyboard } = page;
  const said = () => page.locator('output').textContent();
  const orange = async () => countPixels(await screenshot(), isOrange);
  const size = () => page.locator('canvas').evaluate(({ width, height }) => [width, height]);
  await page.addInitScript(() =>
    Object.defineProperty(navigator, 'gpu', { get: () => reportError('GPU on the page') }),
  );
  await page.goto(`${server.url}/examples/worker/index.html`);
  await poll(orange).toBeGreaterThan(2000);
  expect(await size()).toEqual([240, 180]);

  await mouse.click(70, 60);
  await poll(said).toMatch(/^Box \d+$/);
  await keyboard.press('Escape');
  await poll(said).toBe('Click a box');

  await keyboard.down('Shift');
  await mouse.move(2, 2);
  await mouse.down();
  await mouse.move(150, 110);
  await poll(() => page.locator('.drawless-band').count()).toBe(1);
  await mouse.up();
  await keyboard.up('Shift');
  await poll(async () => (await said()).split(',').length).toBeGreaterThan(18);
  expect(await page.locator('.drawless-band').count()).toBe(0);
  await keyboard.press('Escape');

  await page.setViewportSize({ width: 120, height: 160 });
  await poll(size).toEqual([180, 180]);
  const before = await screenshot();
  await mouse.move(60, 60);
  for (let i = 0; i < 3; i++) await mouse.wheel(0, 300);
  await poll(orange).toBeLessThan(countPixels(before, isOrange) / 2);
  expect(countDifferent(before, await screenshot(), 16)).toBeGreaterThan(2000);
});
