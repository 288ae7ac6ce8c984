#!/usr/bin/env node
import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
// Runs the command in a child process; output.ts says why. It also turns a driver's crash into one message.
import { printable } from '../errors.js';

const main = fileURLToPath(new URL('./cli-main.js', import.meta.url));
const drivers = process.env.DRAWLESS_DEBUG ? 2 : 'ignore';
// Images are decoded and encoded on libuv's threads, of which there are otherwise four.
process.env.UV_THREADPOOL_SIZE ??= String(Math.max(availableParallelism(), 4));
const child = spawn(process.execPath, [main, ...process.argv.slice(2)], { stdio: [0, drivers, drivers, 1, 2] });

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
child.on('exit', (code, signal) => {
  if (signal && !child.killed) {
    const command = printable(process.argv.slice(2).join(' '));
    console.error(
      `drawless: ${command}: the process was ended by ${signal}. DRAWLESS_DEBUG=1 shows the driver's messages.`,
    );
  }
  process.exitCode = code ?? 1;
});
