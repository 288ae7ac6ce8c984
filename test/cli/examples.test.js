import { expect, onTestFinished, test } from 'vitest';
import { headless } from '../../bench/engines/headless.js';
import { readTexture } from '../../bench/read-texture.js';
import { EXAMPLES, expectToMove, SIZE } from '../support/examples.js';

test.each(EXAMPLES)('the example %s runs in Node', async (name, colors) => {
  const { canvas, engine } = headless(SIZE);
  const example = await (await import(`../../examples/${name}.js`)).default(canvas);
  onTestFinished(() => example.dispose());
  const surface = engine({});
  const shoot = async (seconds) => {
    await example.draw(seconds);
    return readTexture(surface.device, surface.picture());
  };
  await expectToMove(shoot, colors);
  surface.device.pushErrorScope('validation');
  await example.draw(2);
  expect(await surface.device.popErrorScope()).toBeNull();
});
