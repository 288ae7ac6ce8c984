import { readFileSync } from 'node:fs';
import { beforeAll, expect } from 'vitest';
import { projectFile, useChromium } from './chromium.js';
import { useServer } from './server.js';

const FILES = {
  '/index.html': `<!doctype html><link rel="icon" href="data:,"><body style="margin: 20px; height: 3000px">
    <input><script type="module" src="/page.js"></script>`,
  '/page.js': readFileSync('test/support/controls-page.js'),
};

/** Chromium, with controls-page.js open. */
export function useControlsPage(options) {
  const server = useServer((path) => FILES[path] ?? projectFile(path));
  const browser = useChromium({ viewport: { width: 700, height: 400 }, ...options });
  beforeAll(async () => {
    await browser.page.goto(`${server.url}/index.html`);
    await browser.page.waitForFunction(() => window.selected);
  });
  browser.run = (code, argument) => browser.page.evaluate(code, argument);
  browser.setUp = (options) => browser.run((given) => setUp(given), options);
  browser.settle = () => browser.run(() => settle());
  return browser;
}

export function expectNear(got, wanted, within) {
  const error = Math.hypot(...wanted.map((value, i) => got[i] - value));
  expect(error, `${got} should be ${wanted}`).toBeLessThan(within);
}
