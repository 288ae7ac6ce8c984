// Bakes generated scans, serves the largest by ranges, and flies over it.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, mkdtempSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTick } from 'node:timers/promises';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { Command } from 'commander';
import sharp from 'sharp';
import { createRenderer, NO_EFFECTS } from '../dist/node/index.js';
import { heightAt, writeScan } from './scan.js';

const MODES = { auto: {}, portable: { portable: true }, hardware: { portable: true, splitPixels: 0 } };
const LOOKS = { default: {}, none: NO_EFFECTS };
/** Metres above the ground, and metres a second. */
const [ALTITUDE, SPEED] = [3, 60];

/** On a thread of its own, as a server is on a machine of its own. */
async function serve({ path, sent }) {
  const { size } = statSync(path);
  const server = createServer(({ headers }, response) => {
    const [start, end] = headers.range.match(/\d+/g).map(Number);
    Atomics.add(sent, 0, BigInt(end - start + 1));
    response.writeHead(206, { 'content-range': `bytes ${start}-${end}/${size}`, 'content-length': end - start + 1 });
    createReadStream(path, { start, end }).pipe(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  parentPort.postMessage(`http://127.0.0.1:${server.address().port}/scan.drawless`);
}

/** Around a circle, looking ahead and a little down. */
function cameraAt(seconds, metres) {
  const radius = metres * 0.35;
  const placeAt = (angle, above) => {
    const [x, z] = [radius * Math.cos(angle), radius * Math.sin(angle)];
    return [x, heightAt(x, z) + above, z];
  };
  const angle = (seconds * SPEED) / radius;
  const eye = placeAt(angle, ALTITUDE);
  return { eye, target: [eye[0] - Math.sin(angle) * 10, eye[1] - 2.5, eye[2] + Math.cos(angle) * 10], fov: 60 };
}

async function fly(url, sent, [source, mode, look], { size, budget, seconds, pictures }) {
  const renderer = await createRenderer(MODES[mode]);
  const scene = renderer.createScene({ memoryBudget: budget * 1e6 });
  const [width, height] = size.split('x').map(Number);
  const view = renderer.createView({ scene, target: { width, height }, ...LOOKS[look] });
  const before = sent[0];
  const sentMB = () => Number(sent[0] - before) / 1e6;
  const save = async (name) => {
    if (!pictures) return;
    const { data } = await view.readPixels();
    await sharp(data, { raw: { width, height, channels: 4 } })
      .flatten({ background: '#f0f' })
      .toFile(join(pictures, `scan-${name}.png`));
  };

  const model = await scene.load(url);
  const metres = model.bounds().max[0] * 2;
  view.setCamera(cameraAt(0, metres));
  model.materials[0].update({ baseColor: [0.36, 0.3, 0.24] });
  await renderer.render();
  const firstPictureMB = sentMB();
  await save('first');
  let started = performance.now();
  do {
    await renderer.render();
    await nextTick();
  } while (!view.isFinal);
  const [finalMs, finalMB] = [performance.now() - started, sentMB()];
  await save('final');

  const times = [];
  const most = { gpuMB: 0, geometryMB: 0 };
  let [pending, cpuMs, triangles] = [0, 0, []];
  started = performance.now();
  for (let last = started; last - started < seconds * 1000; ) {
    view.setCamera(cameraAt((last - started) / 1000, metres));
    const submitted = renderer.render();
    cpuMs += performance.now() - last;
    await submitted;
    if (times.length % 100 === 0) triangles.push(view.readStats());
    await nextTick();
    most.gpuMB = Math.max(most.gpuMB, renderer.stats.gpuBytes / 1e6);
    most.geometryMB = Math.max(most.geometryMB, scene.stats.geometryBytes / 1e6);
    pending += scene.stats.pendingPages;
    times.push(performance.now() - last);
    last += times.at(-1);
  }
  await renderer.finished();
  const frameMs = (performance.now() - started) / times.length;
  triangles = await Promise.all(triangles);
  await save('flying');
  const loadedMB = sentMB();
  const { targetBytes } = renderer.stats;
  const timing = renderer.device.features.has('timestamp-query') ? renderer.timeNextFrame() : undefined;
  view.setCamera(cameraAt(Number(seconds) + 0.002, metres));
  await renderer.render();
  const passMs = Object.entries((await timing) ?? {}).filter(([, ms]) => ms > 0.04);
  renderer.dispose();
  times.sort((a, b) => a - b);
  return {
    source,
    mode,
    look,
    budgetMB: Number(budget),
    firstPictureMB,
    finalMs,
    finalMB,
    frameMs,
    cpuMs: cpuMs / times.length,
    p99Ms: times[Math.floor(times.length * 0.99)],
    worstMs: times.at(-1),
    triangles: triangles.reduce((sum, stats) => sum + stats.triangles, 0) / triangles.length,
    pendingPages: pending / times.length,
    loadedMB,
    ...most,
    targetMB: targetBytes / 1e6,
    passMs: Object.fromEntries(passMs),
  };
}

async function main() {
  const options = new Command('node bench/streaming.js')
    .option('--millions <counts...>', 'of triangles in each scan; the last is flown over', ['10', '100'])
    .option('--flights <flights...>', 'each is source:mode:look, and then perhaps a budget in MB', [
      'disk:auto:none',
      'disk:auto:default',
      'disk:auto:default:160',
      'disk:portable:default',
      'disk:hardware:none',
      'http:auto:none',
      'http:auto:default',
    ])
    .option('--file <path>', 'of a scan that is baked already')
    .option('--size <WxH>', 'of the view', '1920x1080')
    .option('--seconds <seconds>', 'of each flight', '8')
    .option('--pictures <folder>', 'where to write some of the first flight')
    .parse()
    .opts();
  const print = (row) =>
    console.log(JSON.stringify(row, (_, value) => (typeof value === 'number' ? Number(value.toPrecision(4)) : value)));
  const folder = mkdtempSync(join(tmpdir(), 'drawless-'));
  const [source, path] = [join(folder, 'scan.ply'), options.file ?? join(folder, 'scan.drawless')];
  try {
    for (const millions of options.file ? [] : options.millions) {
      await writeScan(source, millions * 1e6);
      const command = ['dist/node/cli.js', 'bake', source, '-o', path, '--json', '--no-progress'];
      const { output, ...baked } = JSON.parse(execFileSync(process.execPath, command));
      print({ ...baked, millionsASecond: baked.triangles / baked.bakeMs / 1000 });
    }
    const sent = new BigInt64Array(new SharedArrayBuffer(8));
    const server = new Worker(new URL(import.meta.url), { workerData: { path, sent } });
    const [url] = await once(server, 'message');
    for (const [i, flight] of options.flights.entries()) {
      const [from, mode, look, budget = 512] = flight.split(':');
      print(
        await fly(from === 'http' ? url : path, sent, [from, mode, look], {
          ...options,
          budget,
          pictures: i === 0 && options.pictures,
        }),
      );
    }
    await server.terminate();
  } finally {
    rmSync(folder, { recursive: true });
  }
}

await (isMainThread ? main() : serve(workerData));
