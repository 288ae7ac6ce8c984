// Flies over a floor of large textures, ten times what the budget holds: as a glTF file, and then baked.
import { mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import sharp from 'sharp';
import { createRenderer } from './engines/drawless.js';
import { bake, COLUMNS, writeFloor } from './scenes/floor.js';

const FRAME_MS = 1000 / 60;

const options = new Command('node bench/textures.js')
  .option('--count <textures>', 'how many there are', Number, 80)
  .option('--side <texels>', 'the size of each', Number, 4096)
  .option('--size <WxH>', 'of the view', '1920x1080')
  .option('--frames <count>', 'of the flight', Number, 180)
  .option('--no-baked', 'fly only over the glTF file')
  .option('--portable', 'use no optional feature')
  .option('--picture <file>', 'where to write the settled picture of the glTF file')
  .parse()
  .opts();
const { count, side, frames } = options;
const [width, height] = options.size.split('x').map(Number);

/** Low over the floor, along its diagonal. */
function cameraAt(share) {
  const [x, z] = [Math.min(count, COLUMNS), Math.ceil(count / COLUMNS)].map((length) => length * share * 0.6);
  return { eye: [x, 0.3, z], target: [x + 0.6, 0, z + 0.5] };
}

async function timed(run) {
  const started = performance.now();
  await run();
  return performance.now() - started;
}

function report(file, figures) {
  console.log(JSON.stringify({ file, ...figures }, (_, value) => (value % 1 ? Number(value.toFixed(2)) : value)));
}

async function fly(renderer, name, file, picture) {
  const scene = renderer.createScene();
  const view = renderer.createView({ scene, target: { width, height }, camera: cameraAt(0) });
  let peakGpuBytes = 0;
  const draw = async () => {
    await renderer.render();
    peakGpuBytes = Math.max(peakGpuBytes, renderer.stats.gpuBytes);
    await renderer.finished();
  };
  /** Each frame is waited for, at no more than a display's rate, so that pages have the time that they would have. */
  const flight = async (cameraOf) => {
    const times = [];
    for (let frame = 0; frame < frames; frame++) {
      view.setCamera(cameraOf(frame / frames));
      times.push(await timed(draw));
      await sleep(Math.max(FRAME_MS - times[frame], 0));
    }
    return times.sort((a, b) => a - b);
  };
  const loadMs = await timed(() => scene.load(file));
  const firstFrameMs = await timed(draw);
  const times = await flight(cameraAt);
  const settleMs = await timed(async () => {
    while (!view.isFinal) await draw();
  });
  const [frameMs, slowFrameMs] = [0.5, 0.99].map((share) => times[Math.floor(frames * share)]);
  const { gpuBytes, targetBytes } = renderer.stats;
  const peakRssBytes = process.resourceUsage().maxRSS * 1024;
  report(name, {
    loadMs,
    firstFrameMs,
    frameMs,
    slowFrameMs,
    settleMs,
    gpuBytes,
    targetBytes,
    peakGpuBytes,
    peakRssBytes,
  });
  if (picture) await sharp((await view.readPixels()).data, { raw: { width, height, channels: 4 } }).toFile(picture);
  scene.dispose();
}

const folder = await mkdtemp(join(tmpdir(), 'drawless-'));
const renderer = await createRenderer({ portable: options.portable });
try {
  const source = await writeFloor(folder, count, side);
  await fly(renderer, 'gltf', source, options.picture);
  if (options.baked) {
    const baked = join(folder, 'floor.drawless');
    const bakeMs = await timed(() => bake(source, baked));
    const images = await Promise.all(Array.from({ length: count }, (_, i) => stat(join(folder, `${i}.jpg`))));
    report('bake', {
      bakeMs,
      sourceBytes: images.reduce((sum, { size }) => sum + size, 0),
      bytes: (await stat(baked)).size,
    });
    await fly(renderer, 'baked', baked);
  }
} finally {
  renderer.dispose();
  await rm(folder, { recursive: true });
}
