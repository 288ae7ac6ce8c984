// The one seam between Node and the browser.
import type { ByteStream } from '../formats/input.js';
import type { Image } from '../formats/model-data.js';
import type { ReadRange } from './ranges.js';

/** `total` is 0 where it is not known. */
export type OnBytes = (done: number, total: number) => void;

export interface ReadOptions {
  onBytes?: OnBytes;
  signal?: AbortSignal;
  /** The untrusted model that refers to the file. The platform refuses what such a model may not reach. */
  model?: URL;
  /** On a disk, a path that does not exist may mean one in another case, as it does on Windows. */
  anyCase?: boolean;
  /** Whether the thread has nothing else to do, and so may wait for a disk. That is faster than a task for each read. */
  blocks?: boolean;
}

export type OpenFile = (url: URL, options?: ReadOptions) => Promise<ByteStream>;
export type ReadFile = (url: URL, options?: ReadOptions) => Promise<Uint8Array>;

export interface WorkerHandle {
  post(message: unknown, transfer: ArrayBuffer[]): void;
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
  readonly read: ReadFile;
  /** `onBytes` hears of a download of the whole file, where a server has no ranges. */
  openRanges(url: URL, onBytes: OnBytes): ReadRange;
  readonly cores: number;
  openAdapter(): Promise<OpenAdapter>;
  toUrl(source: string | URL): URL;
  /** Decodes PNG, JPEG or WebP off the calling thread, with no colour conversion and no premultiplying. */
  decodeImage(bytes: Uint8Array): Promise<Image>;
  /** Resolves in a later task, and without a timer's delay, which is long in a hidden page. */
  nextTask(): Promise<unknown>;
  spawnWorker(onMessage: (message: unknown) => void, onError: (error: unknown) => void): WorkerHandle;
}
