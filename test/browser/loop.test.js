import { expect, onTestFinished, test } from 'vitest';
import { useControlsPage } from '../support/controls.js';
import { countPixels } from '../support/pictures.js';

const browser = useControlsPage({ deviceScaleFactor: 2 });
const { run, setUp, settle } = browser;
const sizeOfCanvas = () => run(() => [canvas.width, canvas.height, canvas.clientWidth, canvas.clientHeight]);
const isGreen = ([red, green]) => green > 200 && red < 50;
/** How many frames are drawn after a change. */
async function framesAfter(change) {
  const before = await run(() => seen.drawn);
  await run(change);
  await run(() => afterFrames(10).then(settle));
  return (await run(() => seen.drawn)) - before;
}

test('it draws only when something changed', async () => {
  await setUp();
  await run(() => scene.ready().then(settle));
  expect(await framesAfter(() => {})).toBe(0);
  expect(await framesAfter(() => view.setCamera({ eye: [0, 1, 5] }))).toBe(1);
  expect(await framesAfter(() => left.setTransform({ position: [0, 0, 0] }))).toBeGreaterThan(0);
  expect(await framesAfter(() => loop.invalidate())).toBe(1);
  expect(await framesAfter(() => {})).toBe(0);
  const drawnAfterStop = await run(async () => {
    const { drawn } = seen;
    loop.stop();
    view.setCamera({ eye: [1, 1, 5] });
    await afterFrames(5);
    return seen.drawn - drawn;
  });
  expect(drawnAfterStop).toBe(0);
});

test('it follows the size within the padding, and the pixel ratio up to its limit', async () => {
  await setUp({ style: 'width: 100px; height: 60px; padding: 7px; border: 3px solid' });
  expect(await run(() => seen.sizes)).toEqual([{ width: 200, height: 120, pixelRatio: 2 }]);
  await run(() => canvas.style.setProperty('width', '50px'));
  await expect.poll(sizeOfCanvas).toEqual([100, 120, 64, 74]);

  const cdp = await browser.page.context().newCDPSession(browser.page);
  const setRatio = (deviceScaleFactor) =>
    cdp.send('Emulation.setDeviceMetricsOverride', { width: 700, height: 400, deviceScaleFactor, mobile: false });
  onTestFinished(() => setRatio(2));
  for (const [ratio, width] of [
    [1.5, 75],
    [1, 50],
    [3, 100],
  ]) {
    await setRatio(ratio);
    await browser.page.waitForFunction((wanted) => canvas.width === wanted, width);
  }
  await settle();
  expect(countPixels(await browser.screenshot(), isGreen)).toBeGreaterThan(50);
});

test.each([
  ['no size', '', [600, 300, 300, 150]],
  ['only a width', 'width: 101px', [202, 101, 101, 51]],
  ['only a height', 'height: 40px', [160, 80, 80, 40]],
  ['a width and a ratio', 'width: 90px; aspect-ratio: 1', [180, 180, 90, 90]],
])('a canvas with %s in CSS keeps the size that it had', async (_, style, size) => {
  await setUp({ style });
  await run(() => afterFrames(10));
  expect(await sizeOfCanvas()).toEqual(size);
  await run(() => {
    loop.stop();
    window.loop = startLoop(renderer, { canvas });
    return afterFrames(10);
  });
  expect(await sizeOfCanvas()).toEqual(size);
});

test.each([
  ['display: none; width: 80px; height: 60px', 'display', 'block'],
  ['width: 0; height: 60px', 'width', '80px'],
])('a canvas with "%s" is not drawn until it shows', async (style, name, value) => {
  await run((style) => void setUp({ style }), style);
  await run(() => afterFrames(10));
  expect(await run(() => [seen.drawn, seen.errors])).toEqual([0, []]);
  await run((change) => canvas.style.setProperty(...change), [name, value]);
  await settle();
  expect(await sizeOfCanvas()).toEqual([160, 120, 80, 60]);
  expect(countPixels(await browser.screenshot(), isGreen)).toBeGreaterThan(100);
});

test("a change to one view draws all of the canvas's views, and no others", async () => {
  await setUp({ viewports: [0, 200].map((x) => ({ x, y: 0, width: 200, height: 300 })) });
  const both = countPixels(await browser.screenshot(), isGreen);
  await run(() => {
    window.other = renderer.createView({ scene, target: { width: 8, height: 8 } });
    views[0].setCamera({ target: [0, 0, 9] });
    return settle();
  });
  expect(countPixels(await browser.screenshot(), isGreen)).toBe(both / 2);
  expect(await run(() => other.readStats().catch(({ code }) => code))).toBe('frame-order');
  await run(() => void views.pop().dispose());
  await settle();
  expect(countPixels(await browser.screenshot(), isGreen)).toBe(0);
});

test('it waits for the GPU, however much changes', async () => {
  await setUp();
  const drawn = await run(async () => {
    const { queue } = renderer.device;
    const slow = Promise.withResolvers();
    queue.onSubmittedWorkDone = () => slow.promise;
    seen.drawn = 0;
    for (let frame = 1; frame < 12; frame++) {
      view.setCamera({ eye: [0, frame, 5] });
      await afterFrames(1);
    }
    const held = seen.drawn;
    delete queue.onSubmittedWorkDone;
    slow.resolve(queue.onSubmittedWorkDone());
    await settle();
    return [held, seen.drawn];
  });
  expect(drawn).toEqual([1, 2]);
});

test('an error is reported once, and drawing goes on', async () => {
  await setUp();
  const drawn = await framesAfter(() => {
    window.onFrame = () => {
      throw new Error('mine');
    };
    loop.invalidate();
  });
  expect(drawn).toBe(1);
  expect(await run(() => seen.errors)).toEqual(['mine']);
});

test('a device that is lost for good is reported once, and ends the loop', async () => {
  await setUp();
  const [errors, calls] = await run(async () => {
    const [{ requestAdapter }, { error }] = [GPU.prototype, console];
    GPU.prototype.requestAdapter = async () => null;
    console.error = () => {};
    renderer.device.destroy();
    await renderer.device.lost;
    await renderer.finished().catch(() => {});
    [GPU.prototype.requestAdapter, console.error] = [requestAdapter, error];
    loop.invalidate();
    await afterFrames(3);
    let calls = 0;
    window.onFrame = () => calls++;
    await afterFrames(3);
    return [seen.errors, calls];
  });
  expect(errors).toEqual([expect.stringContaining('device was lost')]);
  expect(calls).toBe(0);
});
