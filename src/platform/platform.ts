// The one seam between Node and the browser.
import type { Image } from '../formats/model-data.js';

/** `total` is 0 where it is not known. */
export type OnBytes = (done: number, total: number) => void;

/** What a worker needs. */
export interface Files {
  read(url: URL, onBytes?: OnBytes, signal?: AbortSignal): Promise<Uint8Array>;
  /** Throws if the model at `from` may not refer to `url`. */
  checkReference(from: URL, url: URL): Promise<void>;
}

export interface WorkerHandle {
  post(message: unknown): void;
  /** An idle worker must not keep a process alive. */
  setBusy(busy: boolean): void;
  terminate(): void;
}

export interface OpenAdapter {
  adapter: GPUAdapter;
  /** The software driver that had to be found, if any. */
  driver?: string;
  release(): void;
}

export interface Platform {
  readonly files: Files;
  readonly cores: number;
  openAdapter(): Promise<OpenAdapter>;
  toUrl(source: string | URL): URL;
  /** Decodes PNG, JPEG or WebP off the calling thread, with no colour conversion and no premultiplying. */
  decodeImage(bytes: Uint8Array): Promise<Image>;
  spawnWorker(onMessage: (message: unknown) => void, onError: (error: unknown) => void): WorkerHandle;
}
