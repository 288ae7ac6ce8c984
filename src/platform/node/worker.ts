import { parentPort } from 'node:worker_threads';
import { serveTasks } from '../tasks.js';
import { files } from './files.js';

parentPort?.on(
  'message',
  serveTasks(files, (reply, transfer) => parentPort?.postMessage(reply, transfer)),
);
