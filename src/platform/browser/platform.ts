import { DrawlessError } from '../../errors.js';
import { withoutExif } from '../../formats/images.js';
import { openUrl, readWholeWith } from '../bytes.js';
import type { Platform } from '../platform.js';
import { fetchRanges } from '../ranges.js';

export const platform: Platform = {
  read: readWholeWith(openUrl),
  openRanges: fetchRanges,

  get cores() {
    return navigator.hardwareConcurrency;
  },

  async openAdapter() {
    const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
    if (adapter) return { adapter, release() {} };
    const cause = isSecureContext
      ? 'this browser or its GPU does not offer it'
      : 'the page must be on https or localhost';
    throw new DrawlessError('no-adapter', `WebGPU is not available: ${cause}`);
  },

  toUrl: (source) => new URL(source, globalThis.document?.baseURI ?? location.href),

  decodeImage: (bytes) =>
    createImageBitmap(new Blob(withoutExif(bytes) as Uint8Array<ArrayBuffer>[]), {
      premultiplyAlpha: 'none',
      colorSpaceConversion: 'none',
    }),

  nextTask() {
    const { port1, port2 } = new MessageChannel();
    port2.postMessage(null);
    return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
  },

  spawnWorker(onMessage, onError) {
    const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }) => onMessage(data);
    worker.onerror = ({ message }) => onError(message ?? 'its script could not be loaded');
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      setBusy() {},
      terminate: () => worker.terminate(),
    };
  },
};
