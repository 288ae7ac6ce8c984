import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { MAX_IMAGE_TEXELS } from '../../formats/images.js';
import type { Platform } from '../platform.js';
import { fetchRanges } from '../ranges.js';
import { openAdapter } from './adapter.js';
import { fileRanges, read } from './files.js';

export const platform: Platform = {
  read,
  openRanges: (url, onBytes) => (url.protocol === 'file:' ? fileRanges(url) : fetchRanges(url, onBytes)),
  openAdapter,
  nextTask: setImmediate,

  get cores() {
    return availableParallelism();
  },

  toUrl: (source) =>
    typeof source === 'string' && !/^(https?|file|data):/i.test(source) ? pathToFileURL(source) : new URL(source),

  async decodeImage(bytes) {
    const { default: sharp } = await import('sharp');
    const image = sharp(bytes, { ignoreIcc: true, failOn: 'error', limitInputPixels: MAX_IMAGE_TEXELS })
      .toColourspace('srgb')
      .ensureAlpha();
    const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
    return { width: info.width, height: info.height, data };
  },

  spawnWorker(onMessage, onError) {
    // The parent's flags, such as --input-type, can be ones that a worker refuses.
    const worker = new Worker(new URL('./worker.js', import.meta.url), { execArgv: [] });
    worker.on('message', onMessage).on('error', onError);
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
      terminate: () => void worker.terminate(),
    };
  },
};
