import { describe, expect, onTestFinished, test } from 'vitest';
import { expectNear, useControlsPage } from '../support/controls.js';

const browser = useControlsPage({ deviceScaleFactor: 2, hasTouch: true });
const { run, setUp, settle } = browser;
/** On the fronts of the two boxes. */
const [LEFT, RIGHT] = [
  [-1.2, 0.2, 0.5],
  [1.1, -0.2, -1.5],
];
const EMPTY = [120, 30];
const plus = (a, b) => a.map((value, i) => value + b[i]);
const shownAt = (point) => run((given) => shownAt(given), point);
const camera = () => run(() => view.camera);
const selected = () => run(() => selected());
const depthOf = (point) => run((given) => view.project(given).distance, point);
const gazeOf = ({ eye, target }) => {
  const step = target.map((value, axis) => value - eye[axis]);
  return step.map((value) => value / Math.hypot(...step));
};

/** The place of the window that a point shows in, made whole since browsers round a wheel's, and what is there. */
async function grab(point) {
  const place = (await shownAt(point)).map(Math.round);
  const hit = await run(async ([x, y]) => (await view.pick((x - 20) * 2, (y - 20) * 2)).point, place);
  return [place, hit];
}

async function drag(from, by, { button, key, before } = {}) {
  const { mouse, keyboard } = browser.page;
  if (key) await keyboard.down(key);
  await mouse.move(...from);
  await mouse.down({ button });
  await settle();
  await mouse.move(...plus(from, by), { steps: 4 });
  await before?.();
  await mouse.up({ button });
  if (key) await keyboard.up(key);
  await settle();
}

/** One scroll. Its steps are stamped close together, however slowly the machine sends them. */
async function scroll([x, y], deltaY, steps = 1, more = {}) {
  const cdp = await browser.page.context().newCDPSession(browser.page);
  await browser.page.waitForTimeout(300);
  const timestamp = Date.now() / 1000;
  for (let i = 0; i < steps; i++)
    await cdp.send('Input.dispatchMouseEvent', { type: 'mouseWheel', x, y, deltaX: 0, deltaY, timestamp, ...more });
  await settle();
}

async function click(place, { key, ...options } = {}) {
  const { mouse, keyboard } = browser.page;
  if (key) await keyboard.down(key);
  await mouse.click(...place, options);
  if (key) await keyboard.up(key);
  await settle();
}

async function press(key) {
  await browser.page.keyboard.press(key);
  await settle();
}

/** Each step lists where the fingers are. */
async function touch(...steps) {
  const cdp = await browser.page.context().newCDPSession(browser.page);
  for (const [i, fingers] of [...steps, []].entries()) {
    const type = fingers.length === 0 ? 'touchEnd' : i === 0 ? 'touchStart' : 'touchMove';
    await cdp.send('Input.dispatchTouchEvent', { type, touchPoints: fingers.map(([x, y], id) => ({ x, y, id })) });
    await settle();
  }
}

describe.each([
  ['with perspective', [0, 0, 0], {}],
  ['orthographic', [0, 0, 0], { orthoHeight: 4 }],
  ['5,000 km out', [5e6, 1e6, -3e6], {}],
])('%s', (_, origin, lens) => {
  const start = async () => {
    await setUp({ origin, camera: lens });
    return grab(plus(origin, RIGHT));
  };

  test('a drag orbits about the point under the cursor', async () => {
    const [place, point] = await start();
    await drag(place, [-75, 0]);
    expectNear(await shownAt(point), place, 0.6);
    expectNear(gazeOf(await camera()), [-1, 0, 0], 1e-6);
  });

  test('the right button keeps the point under the cursor, outside the canvas too', async () => {
    const [place, point] = await start();
    await drag(place, [150, 30], { button: 'right' });
    expectNear(await shownAt(point), plus(place, [150, 30]), 0.6);
    expectNear(gazeOf(await camera()), [0, 0, -1], 1e-6);
  });

  test('the wheel zooms to the cursor, and the page stays', async () => {
    const [place, point] = await start();
    const before = await shownAt(point);
    await scroll(place, -200, 3);
    const grown = (await shownAt(plus(point, [0.1, 0, 0])))[0] - (await shownAt(point))[0];
    // The pick is of a pixel's middle, and that gap grows with the picture.
    expectNear(await shownAt(point), before, 1.2);
    await scroll(place, 200, 3);
    const width = (await shownAt(plus(point, [0.1, 0, 0])))[0] - (await shownAt(point))[0];
    expect(grown / width).toBeGreaterThan(1.5);
    expect(await run(() => scrollY)).toBe(0);
  });
});

test('a pick that is late does not make the camera jump', async () => {
  await setUp();
  const [place, point] = await grab(RIGHT);
  const { mouse } = browser.page;
  await run(() => holdPicks());
  await mouse.move(...place);
  await mouse.down();
  await mouse.move(...plus(place, [10, 0]));
  await browser.page.waitForFunction(() => view.camera.eye[0] !== 0);
  const [before, shown] = [await camera(), await shownAt(point)];
  await run(() => releasePicks());
  await settle();
  expect(await camera()).toEqual(before);
  await mouse.move(...plus(place, [40, 20]));
  await mouse.up();
  await settle();
  expect(await camera()).not.toEqual(before);
  expectNear(await shownAt(point), shown, 0.01);
});

test('over empty space a drag orbits the scene, even if the target has drifted away', async () => {
  await setUp({ camera: { target: [0, 0, -500] } });
  await drag(EMPTY, [60, 0]);
  expectNear(await shownAt([0, 0, -2.5]), [120, 95], 0.01);
  expect((await camera()).eye[0]).toBeLessThan(-5);
});

test('a scroll stops before a surface, and the next goes through it', async () => {
  await setUp({ options: { zoomSpeed: 4 } });
  const [place, point] = await grab(LEFT);
  await scroll(place, -400, 6);
  expect(await depthOf(point)).toBeCloseTo(Math.sqrt(3) / 100, 3);
  expect(await run(async () => (await view.pick(200, 150))?.name)).toBe('left');
  await scroll(place, -100);
  expect((await camera()).eye[2]).toBeLessThan(0.5);
  expect((await camera()).eye[2]).toBeGreaterThan(0.48);
  await scroll(place, -100, 3);
  expect((await camera()).eye[2]).toBeLessThan(0.3);
});

test('zooming over empty space never stalls, and zooming out ends', async () => {
  await setUp({ options: { zoomSpeed: 10 } });
  await scroll(EMPTY, -400, 4);
  const before = (await camera()).eye[2];
  await scroll(EMPTY, -400);
  expect(before - (await camera()).eye[2]).toBeGreaterThan(1e-3);
  await scroll(EMPTY, 400, 6);
  expect((await camera()).eye[2]).toBeGreaterThan(1000);
  expect((await camera()).eye[2]).toBeLessThan(10_000);
});

test('a trackpad pinches, and pans with Shift', async () => {
  await setUp();
  const [place, point] = await grab(LEFT);
  await scroll(place, -10, 5, { modifiers: 2 });
  expect(await depthOf(point)).toBeLessThan(4);
  const before = await shownAt(point);
  await scroll(place, 20, 1, { modifiers: 8 });
  const after = await shownAt(point);
  expect(Math.hypot(after[0] - before[0], after[1] - before[1])).toBeGreaterThan(9);
});

test('with rotation locked a drag pans, and so do the arrows', async () => {
  await setUp({ camera: { eye: [0, 9, 0], orthoHeight: 6 }, options: { lockRotation: true } });
  const [place, point] = await grab([-1, 0.5, 0]);
  await drag(place, [30, -20]);
  expectNear(await shownAt(point), plus(place, [30, -20]), 0.6);
  await press('ArrowRight');
  expect((await shownAt(point))[0]).toBeLessThan(place[0] + 26);
  expectNear(gazeOf(await camera()), [0, -1, 0], 1e-9);
});

test('one finger orbits, two pinch and pan, and a tap selects', async () => {
  await setUp();
  const [place, point] = await grab(LEFT);
  await touch([place], [plus(place, [20, 0])], [plus(place, [25, 0])]);
  expectNear(await shownAt(point), place, 0.6);
  expectNear(gazeOf(await camera()), [0.5, 0, -Math.sqrt(0.75)], 1e-3);

  const [depth, moved] = [await depthOf(point), plus(place, [30, 10])];
  const about = (middle, reach) => [plus(middle, [-reach, 0]), plus(middle, [reach, 0])];
  await touch(about(place, 20), about(moved, 40));
  expectNear(await shownAt(point), moved, 1.5);
  expect((await depthOf(point)) / depth).toBeCloseTo(0.5, 2);
  expect(await selected()).toEqual([]);
  await touch([moved]);
  expect(await selected()).toEqual(['left']);
  expect(await run(() => scrollY)).toBe(0);
});

test('a pinch stops before a surface, and the next goes through it', async () => {
  await setUp({ camera: { eye: [-1, 0, 0.6], target: [-1, 0, 0] } });
  const spread = (...reaches) => touch(...reaches.map((reach) => [-reach, reach].map((x) => [120 + x, 95])));
  await spread(5, 90);
  expect((await camera()).eye[2]).toBeCloseTo(0.5 + Math.sqrt(3) / 100, 3);
  await spread(30, 60);
  expect((await camera()).eye[2]).toBeLessThan(0.5);
});

test('a drag ends if its release is missed', async () => {
  await setUp();
  const { mouse } = browser.page;
  await mouse.move(...EMPTY);
  await mouse.down();
  await run(() => document.body.prepend(canvas));
  await mouse.move(500, 300);
  await mouse.up();
  await mouse.move(100, 100, { steps: 2 });
  await settle();
  expect((await camera()).eye).toEqual([0, 0, 5]);
});

test('clicks select, add, take away and clear', async () => {
  await setUp();
  const [left, right, before] = [await shownAt(LEFT), await shownAt(RIGHT), await camera()];
  await click(left);
  expect(await run(() => [selected(), left.state.selected, seen.events[0].hit.name])).toEqual([['left'], true, 'left']);
  await click(right, { key: 'Shift' });
  expect(await selected()).toEqual(['left', 'right']);
  await click(left, { key: 'Control' });
  expect(await run(() => [selected(), left.state.selected])).toEqual([['right'], false]);
  await run(() => controls.addEventListener('click', (event) => event.preventDefault(), { once: true }));
  await click(left);
  await click(EMPTY, { button: 'right' });
  expect(await selected()).toEqual(['right']);
  await click(EMPTY);
  expect(await selected()).toEqual([]);
  expect(await camera()).toEqual(before);
});

test('a rectangle shows a band, and selects what is in it', async () => {
  await setUp();
  const band = browser.page.locator('.drawless-band');
  const before = async () => {
    const { x, y, width, height } = await band.boundingBox();
    expectNear([x, y, width, height], [40, 50, 70, 90], 1);
  };
  await drag([110, 140], [-70, -90], { key: 'Shift', before });
  expect([await selected(), await band.count()]).toEqual([['left'], 0]);
  await drag([125, 50], [300, 300], { key: 'Control' });
  expect(await selected()).toEqual(['left', 'right']);
  expect(await run(() => seen.events[1].area)).toEqual({ x: 210, y: 60, width: 190, height: 240 });
  await drag([110, 140], [-70, -90], { key: 'Shift', before: () => browser.page.keyboard.press('Escape') });
  expect([await selected(), await band.count()]).toEqual([['left', 'right'], 0]);
  await press('Escape');
  expect(await selected()).toEqual([]);
});

test('a double click, F and Home frame, in a glide unless motion is reduced', async () => {
  await setUp();
  await run(() => controls.addEventListener('change', () => window.steps++));
  const stepsOf = async (act) => {
    await run(() => Object.assign(window, { steps: 0 }) && undefined);
    await act();
    return run(() => steps);
  };
  await click(await shownAt(RIGHT), { clickCount: 2 });
  expectNear((await camera()).target, [1, 0, -2], 1e-4);
  await press('Home');
  expectNear((await camera()).target, [0, 0, -1], 1e-4);
  await run(() => controls.configure({ glideSeconds: 2 }));
  expect(await stepsOf(() => press('f'))).toBeGreaterThan(1);
  expectNear((await camera()).target, [1, 0, -2], 1e-4);

  // Another's change of the camera ends a glide.
  await run(() => [controls.frame(left), view.setCamera({ target: [7, 7, 7] })]);
  await settle();
  expect((await camera()).target).toEqual([7, 7, 7]);

  await browser.page.emulateMedia({ reducedMotion: 'reduce' });
  onTestFinished(() => browser.page.emulateMedia({ reducedMotion: null }));
  expect(await stepsOf(() => run(() => controls.frame(left)))).toBe(1);
  expectNear((await camera()).target, [-1, 0, 0], 1e-4);
});

test('in flight keys move and a drag looks around; keys need the focus, and do not stick', async () => {
  await setUp({ options: { mode: 'fly' } });
  const { keyboard } = browser.page;
  await browser.page.locator('input').focus();
  await press('w');
  expect((await camera()).eye).toEqual([0, 0, 5]);

  await drag(EMPTY, [75, 0]);
  expect((await camera()).eye).toEqual([0, 0, 5]);
  expectNear(gazeOf(await camera()), [Math.SQRT1_2, 0, -Math.SQRT1_2], 1e-6);
  for (const [key, way] of Object.entries({ w: [1, 0, -1], a: [-1, 0, -1], e: [0, Math.SQRT2, 0] })) {
    const { eye } = await camera();
    await press(key);
    expectNear(
      gazeOf({ eye, target: (await camera()).eye }),
      way.map((value) => value * Math.SQRT1_2),
      1e-6,
    );
  }

  await keyboard.down('q');
  await browser.page.waitForFunction(() => view.camera.eye[1] < -1);
  await browser.page.locator('input').focus();
  const before = await camera();
  await run(() => afterFrames(5));
  expect(await camera()).toEqual(before);
  await keyboard.up('q');
});

test('Tab reaches the canvas, whose arrows orbit and whose + zooms', async () => {
  await setUp();
  await browser.page.locator('input').focus();
  await press('Shift+Tab');
  await press('ArrowDown');
  const { eye } = await camera();
  expect(eye[1]).toBeLessThan(0);
  expect(Math.hypot(...eye)).toBeCloseTo(5, 9);
  await press('+');
  expect(Math.hypot(...(await camera()).eye)).toBeLessThan(4.9);
  expect(await run(() => scrollY)).toBe(0);
});

test('each viewport has its own controls, and a drag stays with the one that it began in', async () => {
  await setUp({ viewports: [0, 200].map((x) => ({ x, y: 0, width: 200, height: 300 })) });
  await drag([200, 30], [-150, 0]);
  await press('ArrowUp');
  const [first, second] = await run(() => views.map(({ camera }) => camera.eye));
  expect(first).toEqual([0, 0, 5]);
  expect(second[1]).toBeGreaterThan(0);
  expect(second[2]).toBeLessThan(-4);
});

test.each([
  ['outside the canvas', () => {}, [400, 100]],
  ['when disabled', () => controls.configure({ enabled: false }), EMPTY],
  ['once disposed', () => controls.dispose(), EMPTY],
])('%s, the wheel scrolls the page and a drag does nothing', async (_, prepare, place) => {
  await setUp();
  await run(prepare);
  await drag(place, [30, 0]);
  await scroll(place, 100);
  await browser.page.waitForFunction(() => scrollY > 0);
  expect((await camera()).eye).toEqual([0, 0, 5]);
});

test('a selection holds copies and nested nodes, and lets go of what is removed', async () => {
  await setUp();
  const results = await run(() => {
    const transforms = [0, 3].flatMap((y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1]);
    const set = scene.addInstances({ mesh, material, count: 2, transforms, parent: left });
    let changes = 0;
    selection.addEventListener('change', () => changes++);
    selection.set([
      { node: set, copy: 1 },
      { node: set, copy: 1 },
    ]);
    const copy = [selection.objects.length, set.stateOf(0).selected, set.stateOf(1).selected, selection.bounds().min];
    selection.set([{ node: set, copy: 1 }]);
    selection.add([left, right]);
    selection.toggle({ node: set, copy: 1 });
    const nested = set.stateOf(1).selected;
    right.remove();
    const kept = selected();
    let refused;
    try {
      selection.set([{ node: set, copy: 2 }]);
    } catch ({ code }) {
      refused = [code, left.state.selected];
    }
    selection.clear();
    return { copy, nested, kept, refused, changes, cleared: left.state.selected };
  });
  expectNear(results.copy.pop(), [-1.5, 2.5, -0.5], 1e-4);
  expect(results).toEqual({
    copy: [1, false, true],
    nested: true,
    kept: ['left'],
    refused: ['invalid-argument', true],
    changes: 4,
    cleared: false,
  });
});

test('bad arguments are refused at the call, and disposing leaves the element as it was', async () => {
  await setUp();
  const messages = await run(() =>
    [
      () => new Controls(canvas, view),
      () => new Controls(view, new OffscreenCanvas(1, 1)),
      () => new Controls(view, canvas, { speed: 2 }),
      () => controls.configure({ mode: 'walk' }),
      () => controls.configure({ up: [0, 0, 0] }),
      () => startLoop(renderer, { canvas, maxPixelRatio: 0 }),
      () => selection.set(left),
    ].map((call) => {
      try {
        return call();
      } catch ({ code, message }) {
        return `${code}: ${message}`;
      }
    }),
  );
  const wanted = ['a view', 'receiveCanvas', 'no option speed', 'not walk', 'up', 'maxPixelRatio', 'an array'];
  expect(messages).toEqual(wanted.map((text) => expect.stringMatching(`^invalid-argument: .*${text}`)));
  const state = () => run(() => [canvas.getAttribute('tabindex'), canvas.style.touchAction]);
  expect(await state()).toEqual(['0', 'none']);
  await run(() => controls.dispose());
  expect(await state()).toEqual([null, '']);
});
