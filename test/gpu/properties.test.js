// CHURN_SEEDS, CHURN_STEPS and CHURN_FRAMES make it a long run.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { NO_EFFECTS } from '../../dist/node/index.js';
import { Churn } from '../support/churn.js';
import { TOO_SLOW, useRenderer } from '../support/gpu.js';
import { countDifferent, countPixels } from '../support/pictures.js';

const { CHURN_SEEDS = TOO_SLOW ? 1 : 2, CHURN_STEPS = TOO_SLOW ? 200 : 1000, CHURN_FRAMES = 400 } = process.env;
const STEPS_PER_CHECK = 50;
const LONG = { timeout: 2 ** 30 };
const gpu = useRenderer();

/** So that the shaders are the same from the first step to the last. */
function stage(settings) {
  const { scene, view } = gpu.stage({ lodError: 0, camera: { eye: [0, 2, 9], target: [0, 0, 0] }, ...settings });
  const baseColorTexture = scene.createTexture({ width: 1, height: 1, data: new Uint8Array(4) });
  scene.createMaterial({ baseColorTexture, alphaMode: 'mask' });
  scene.createMesh({ positions: [0, 0, 0], topology: 'points' });
  return { scene, view };
}

/** Besides a change to the scene, now and then one to the views, and a frame that nobody waits for or that is dropped. */
async function step(churn, views) {
  const { renderer } = gpu;
  churn.change();
  if (churn.random() < 0.05) {
    const size = { width: 16 + churn.below(90), height: 16 + churn.below(60) };
    for (const view of views) view.setTarget(size);
  }
  if (churn.random() < 0.1) {
    const camera = { eye: churn.vector(9), target: churn.vector(1), orthoHeight: churn.oneOf([null, null, 9]) };
    for (const view of views) view.setCamera(camera);
  }
  if (churn.random() < 0.03 && renderer.stats.framesInFlight < 3) {
    renderer.beginFrame(renderer.device.createCommandEncoder());
    renderer.paint(views);
    renderer.abortFrame();
  }
  if (churn.random() < 0.3) await renderer.render(views);
}

test.each(Array.from({ length: CHURN_SEEDS }, (_, i) => i + 1))(
  'random changes with seed %i give the picture of a scene built afresh and encoded directly',
  LONG,
  async (seed) => {
    const { scene, view } = stage({ raster: 'hardware' });
    const target = { width: view.area.width, height: view.area.height };
    const inCompute = gpu.renderer.createView({
      scene,
      target,
      camera: view.camera,
      ...NO_EFFECTS,
      lodError: 0,
      raster: 'compute',
    });
    const churn = new Churn(scene, seed);
    let covered = 0;
    for (let done = 1; done <= CHURN_STEPS; done++) {
      await step(churn, [view, inCompute]);
      if (done % STEPS_PER_CHECK > 0) continue;
      const { width, height } = view.area;
      const fresh = stage({ width, height, camera: view.camera, encode: 'direct' });
      churn.build(fresh.scene);
      const expected = await gpu.shoot(fresh.view);
      for (const each of [view, inCompute]) {
        const { raster } = each.settings;
        const picture = await gpu.shoot(each);
        const unculled = await gpu.shoot(fresh.view, { encode: 'gpu', raster, cull: false });
        expect(countDifferent(picture, unculled), `step ${done}, ${raster}`).toBe(0);
        if (raster === 'hardware') expect(countDifferent(picture, expected), `step ${done}`).toBe(0);
      }
      covered += countPixels(expected) / (width * height);
      fresh.scene.dispose();
    }
    expect(covered / (CHURN_STEPS / STEPS_PER_CHECK)).toBeGreaterThan(0.05);
  },
);

test.skipIf(TOO_SLOW)('memory stays flat while a scene churns', LONG, async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const { renderer } = gpu;
  const { scene, view } = stage({ width: 16, height: 16, lodError: 1, raster: 'compute' });
  const churn = new Churn(scene, 9);
  const QUARTERS = [0, 1, 2, 3];
  const marks = [];
  for (const _ of QUARTERS) {
    const most = { gpuBytes: 0, gpuObjects: 0 };
    for (let frame = 0; frame < CHURN_FRAMES / QUARTERS.length; frame++) {
      for (let i = 0; i < 5; i++) churn.change();
      await renderer.render(view);
      for (const name in most) most[name] = Math.max(most[name], renderer.stats[name]);
    }
    await scene.ready();
    await renderer.finished();
    collect();
    await new Promise((resolve) => setTimeout(resolve, 50));
    collect();
    const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
    marks.push({ ...most, heapUsed, arrayBuffers, rss });
  }
  if (process.env.CHURN_FRAMES) console.table(marks);
  const [second, last] = [marks[1], marks[3]];
  expect(last.gpuBytes).toBeLessThan(second.gpuBytes * 1.25);
  expect(last.gpuObjects).toBeLessThan(second.gpuObjects * 1.25);
  expect(last.heapUsed - second.heapUsed).toBeLessThan(3e6);
  expect(last.arrayBuffers - second.arrayBuffers).toBeLessThan(3e6);
});
