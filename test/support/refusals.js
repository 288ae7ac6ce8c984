// A program that reads each file that it is given, and prints how each ended.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { bake } from '../../dist/node/bake.js';

/** Only a renderer reads these kinds, and a driver has no place under a cap on memory. */
const worker = new Worker(new URL('../../dist/node/worker.js', import.meta.url));
async function inWorker(task, input) {
  worker.postMessage({ task, input });
  const [{ error }] = await once(worker, 'message');
  if (error) throw error;
}

function read(path) {
  if (/\.(hdr|exr)$/.test(path)) return inWorker('readPanorama', readFileSync(path));
  if (!path.endsWith('.gz')) return bake(path, `${path}.drawless`);
  const bytes = readFileSync(path);
  return inWorker('readDirectory', { bytes, extent: [32, bytes.length, 1000] });
}

const outcomes = {};
for (const path of process.argv.slice(2))
  outcomes[path] = await read(path).then(
    () => 'it loads',
    ({ code, message }) => `${code}: ${message}`,
  );
console.log(JSON.stringify(outcomes));
await worker.terminate();
