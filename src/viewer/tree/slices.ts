const SLICE_MS = 8;
/** The clock is read once in this many steps. */
const STRIDE = 64;

/** Calls `step` until it returns false, and lets the page breathe in between. Rejects if `signal` is aborted. */
export async function inSlices(step: () => boolean, signal: AbortSignal): Promise<void> {
  for (let count = 1, end = performance.now() + SLICE_MS; step(); count++) {
    if (count % STRIDE !== 0 || performance.now() < end) continue;
    await nextTask();
    signal.throwIfAborted();
    end = performance.now() + SLICE_MS;
  }
}

/** A message, since a tab in the background gets one timer a second. */
export function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  }).finally(() => port1.close());
}
