import { parentPort } from 'node:worker_threads';
import { serveTasks } from '../tasks.js';
import { read } from './files.js';

parentPort?.on(
  'message',
  serveTasks(read, (reply, transfer) => parentPort?.postMessage(reply, transfer)),
);
