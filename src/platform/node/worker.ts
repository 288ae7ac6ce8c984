import { parentPort } from 'node:worker_threads';
import { gunzipSync } from 'node:zlib';
import { serveTasks } from '../tasks.js';
import { open } from './files.js';

parentPort?.on(
  'message',
  serveTasks(
    open,
    (reply, transfer) => parentPort?.postMessage(reply, transfer),
    (bytes, size) => gunzipSync(bytes, { chunkSize: Math.max(size + 1, 64), maxOutputLength: size + 1 }),
  ),
);
