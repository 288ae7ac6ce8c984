const NAP_MS = 8;

/**
 * Dawn in Node spins while it waits for the device, and so takes a core from a software driver. This has the thread
 * sleep most of the time, until the function that it returns is called.
 */
export function startNapping(): () => void {
  const neverSet = new Int32Array(new SharedArrayBuffer(4));
  let timer: NodeJS.Timeout;
  const nap = () => {
    Atomics.wait(neverSet, 0, 0, NAP_MS);
    timer = setTimeout(nap, 1);
  };
  timer = setTimeout(nap, 1);
  return () => clearTimeout(timer);
}
