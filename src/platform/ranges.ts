import { DrawlessError, messageOf } from '../errors.js';
import { failToRead, toBytes } from './bytes.js';

/** Reads part of a file. It gives fewer bytes only where the file ends. */
export type ReadRange = (offset: number, length: number, signal: AbortSignal) => Promise<Uint8Array>;

export interface Patience {
  /** A request from which nothing comes for this long has failed. */
  stallMs: number;
  /** The wait before each further try. */
  retryMs: number[];
}

const PATIENCE: Patience = { stallMs: 10_000, retryMs: [200, 800, 2400] };
/** Besides the server's own faults. */
const PASSING_STATUSES = [408, 425, 429];

export function rangesOf(file: Uint8Array | ArrayBuffer | Blob): ReadRange {
  const whole = file instanceof ArrayBuffer ? new Uint8Array(file) : file;
  // Not `slice`, which for Node's Buffer does not copy.
  return async (offset, length) =>
    whole instanceof Blob
      ? toBytes(whole.slice(offset, offset + length)).catch(failToRead)
      : new Uint8Array(whole.subarray(offset, offset + length));
}

/** By range requests. If the server answers one with the whole file, that is kept and serves the rest. */
export function fetchRanges(url: URL, onBytes?: (done: number, total: number) => void, patience = PATIENCE): ReadRange {
  let whole: ReadRange | undefined;

  const tryOnce = async (offset: number, length: number, outer: AbortSignal): Promise<Uint8Array> => {
    const stalled = new AbortController();
    const stall = () => stalled.abort(new Error(`nothing came for ${patience.stallMs / 1000} s`));
    let timer = setTimeout(stall, patience.stallMs);
    try {
      const signal = AbortSignal.any([outer, stalled.signal]);
      // A browser's cache lets only one request for a URL run at a time.
      const init = { signal, headers: { range: `bytes=${offset}-${offset + length - 1}` }, cache: 'no-store' } as const;
      const { status, statusText, headers, body } = await fetch(url, init);
      if (status !== 200 && status !== 206) {
        await body?.cancel();
        if (status === 416) return new Uint8Array();
        const message = `the server answered ${status} ${statusText}`.trim();
        throw status >= 500 || PASSING_STATUSES.includes(status)
          ? new Error(message)
          : new DrawlessError('unreadable-file', message);
      }
      const parts: Uint8Array<ArrayBuffer>[] = [];
      const reader = body?.getReader();
      for (let part = await reader?.read(), done = 0; part?.value; part = await reader?.read()) {
        clearTimeout(timer);
        timer = setTimeout(stall, patience.stallMs);
        parts.push(part.value);
        done += part.value.length;
        if (status === 200)
          onBytes?.(done, headers.has('content-encoding') ? 0 : Number(headers.get('content-length')));
      }
      if (status === 206) return await toBytes(new Blob(parts));
      whole = rangesOf(new Blob(parts));
      return await whole(offset, length, outer);
    } finally {
      clearTimeout(timer);
    }
  };

  return async (offset, length, signal) => {
    for (let tries = 1; ; tries++) {
      try {
        return await (whole ?? tryOnce)(offset, length, signal);
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof DrawlessError) throw error;
        if (tries > patience.retryMs.length)
          failToRead(new Error(`after ${tries} tries, ${messageOf(error)}`, { cause: Object(error).cause }));
      }
      await pause(patience.retryMs[tries - 1], signal);
    }
  };
}

/** An abort ends it, since its timer would keep Node running. */
function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal.addEventListener('abort', end);
  });
}
