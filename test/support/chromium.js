import { existsSync, readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { findChromium, SOFTWARE_WEBGPU } from '../../scripts/setup.js';

/** A file that a page of the project may ask for. */
export function projectFile(path) {
  const isServed = /^\/(dist|examples|node_modules\/three)\//.test(path) && existsSync(`.${path}`);
  return isServed ? readFileSync(`.${path}`) : undefined;
}

/** A page with WebGPU for the tests around it. An error or a warning on it fails the test. */
export function useChromium(options) {
  const context = { problems: [] };
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findChromium(), args: SOFTWARE_WEBGPU });
    context.page = await browser.newPage(options);
    context.page.setDefaultTimeout(200_000);
    context.page.on('pageerror', (error) => context.problems.push(error.message));
    context.page.on(
      'console',
      (message) => ['warning', 'error'].includes(message.type()) && context.problems.push(message.text()),
    );
  });
  afterEach(() => expect(context.problems.splice(0)).toEqual([]));
  afterAll(() => browser?.close());

  context.screenshot = async () => {
    const png = await context.page.locator('canvas').screenshot();
    const { data, info } = await sharp(png).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
    return { ...info, data };
  };
  return context;
}
