import { test } from 'vitest';
import { projectFile, useChromium } from '../support/chromium.js';
import { EXAMPLES, expectToMove, SIZE } from '../support/examples.js';
import { useServer } from '../support/server.js';

const NAV_HEIGHT = 40;
const server = useServer(projectFile);
const browser = useChromium({ viewport: { width: SIZE.width, height: SIZE.height + NAV_HEIGHT } });

test.each(EXAMPLES)('the example %s runs in Chromium', async (name, colors) => {
  const { page } = browser;
  await page.goto(`${server.url}/examples/index.html?${name}&paused`);
  await page.waitForFunction(
    () => window.example || document.querySelector('nav').lastChild.nodeType === Node.TEXT_NODE,
  );
  const shoot = async (seconds) => {
    await page.evaluate((time) => example.draw(time), seconds);
    return browser.screenshot();
  };
  await expectToMove(shoot, colors);
});
