import type { Platform } from './platform.js';

/** Leaves room in a frame of 60 Hz for drawing. */
const SLICE_MS = 10;

/** Runs steps to their end, and lets the thread do other things between slices of them. An abort takes effect there. */
export async function inSlices(platform: Platform, steps: Iterable<void>, signal: AbortSignal): Promise<void> {
  let start = performance.now();
  for (const _ of steps) {
    if (performance.now() - start < SLICE_MS) continue;
    await platform.nextTask();
    signal.throwIfAborted();
    start = performance.now();
  }
}
