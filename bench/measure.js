// One engine in one mode on one scene, in a process of its own. It answers the requests of run.js.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setImmediate as nextTick } from 'node:timers/promises';
import sharp from 'sharp';
import { readTexture } from './read-texture.js';
import { SCENES } from './scenes/catalog.js';
import { LAP_FRAMES } from './scenes/generated.js';
import { median } from './statistics.js';

const ENGINES = {
  drawless: () => import('./engines/drawless.js'),
  three: () => import('./engines/three.js'),
  'three-lit': () => import('./engines/three-lit.js'),
  babylon: () => import('./engines/babylon.js'),
  playcanvas: () => import('./engines/playcanvas.js'),
};
/** A run is whole passes over this stretch of the camera's path, so that all engines draw the same frames. */
const PASS_FRAMES = 30;
const MIN_RUN_MS = 250;
const WARM_UP_MS = 1000;
const PICTURE_FRAME = 21;
/** Frames before a lit scene's picture, for temporal anti-aliasing to settle. */
const LIT_RUN_UP = 12;
/** A scene's time follows from the frame, so that all engines draw the same poses. */
const FRAME_SECONDS = 1 / 60;

let description;
let engine;
let passFrames;
const errors = [];

function submit(frame) {
  engine.aim(description.cameras(frame));
  engine.setTime?.(frame * FRAME_SECONDS);
  if (description.moving) engine.move(description.matrices(frame));
  if (description.lights) engine.moveLights(description.lights.positions(frame));
  return engine.render();
}

async function waitedFrame(frame) {
  const started = performance.now();
  const submitted = submit(frame);
  const cpuMs = performance.now() - started;
  await submitted;
  await engine.device.queue.onSubmittedWorkDone();
  const latencyMs = performance.now() - started;
  await nextTick();
  return { cpuMs, latencyMs };
}

async function takePicture() {
  for (let left = description.lit ? LIT_RUN_UP : 1; left >= 0; left--) await waitedFrame(PICTURE_FRAME - left);
  const { data, ...size } = await readTexture(engine.device, engine.picture());
  return {
    data: await sharp(data, { raw: { ...size, channels: 4 } })
      .removeAlpha()
      .raw()
      .toBuffer(),
    raw: { ...size, channels: 3 },
  };
}

const requests = {
  async setUp({ scene, engine: name, mode, size, seed, count, frames = PASS_FRAMES }) {
    description = SCENES[scene].create(seed, count);
    passFrames = frames;
    // The peers look for a browser as they load.
    if (name !== 'drawless') await import('./engines/headless.js');
    const { setUp } = await ENGINES[name]();
    const started = performance.now();
    engine = await setUp(description, mode, size, SCENES[scene]);
    await waitedFrame(0);
    engine.device.addEventListener('uncapturederror', ({ error }) => errors.push(error.message));
    const firstPictureMs = performance.now() - started;
    await engine.ready?.();
    const { vendor, device } = engine.device.adapterInfo;
    return { adapter: `${vendor} ${device}`, firstPictureMs };
  },

  async warmUp() {
    const started = performance.now();
    for (let i = 0; i < 3 || performance.now() - started < WARM_UP_MS; i++) await waitedFrame(i % LAP_FRAMES);
  },

  async run() {
    const waited = [];
    for (let frame = 0; frame < passFrames; frame += 3) waited.push(await waitedFrame(frame));
    const latencyMs = median(waited, 'latencyMs');
    const passes = Math.ceil(MIN_RUN_MS / (latencyMs * passFrames));
    const started = performance.now();
    // There and back again, so that the camera never jumps.
    for (let pass = 0; pass < passes; pass++) {
      for (let i = 0; i < passFrames; i++) {
        await submit(pass % 2 === 0 ? passFrames - 1 - i : i + 1);
        await nextTick();
      }
    }
    await engine.device.queue.onSubmittedWorkDone();
    const frameMs = (performance.now() - started) / (passes * passFrames);
    return { frameMs, cpuMs: median(waited, 'cpuMs'), latencyMs };
  },

  async finish({ picturePath, referencePath }) {
    const { data, raw } = await takePicture();
    if (!data.some(Boolean)) throw new Error('the picture is blank');
    if (picturePath) await sharp(data, { raw }).toFile(picturePath);
    const details = { gpuBytes: engine.gpuBytes(), ...(await engine.details?.(() => waitedFrame(PICTURE_FRAME + 1))) };
    if (!referencePath || engine.lacksReference) return { ...details, pictureError: null };
    if (!engine.fullDetail) return { ...details, pictureError: 0 };
    if (!existsSync(referencePath)) {
      engine.fullDetail();
      // With small bindings Drawless refuses full detail of a large scene.
      const reference = await takePicture().catch((error) =>
        error.code === 'limit' ? undefined : Promise.reject(error),
      );
      if (!reference) return { ...details, pictureError: null };
      writeFileSync(referencePath, reference.data);
    }
    const full = readFileSync(referencePath);
    return {
      ...details,
      pictureError: data.reduce((sum, value, i) => sum + Math.abs(value - full[i]), 0) / data.length,
    };
  },
};

process.on('disconnect', () => process.exit());
process.on('message', async ({ request, ...input }) => {
  try {
    const result = await requests[request](input);
    process.send(errors.length > 0 ? { error: errors[0] } : { ...result });
  } catch (error) {
    process.send({ error: error.message });
  }
});
