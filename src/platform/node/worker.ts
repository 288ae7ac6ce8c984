import { parentPort } from 'node:worker_threads';
import { serveTasks } from '../tasks.js';
import { open } from './files.js';

parentPort?.on(
  'message',
  serveTasks(open, (reply, transfer) => parentPort?.postMessage(reply, transfer)),
);
