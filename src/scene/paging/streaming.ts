import type { DrawlessError } from '../../errors.js';
import type { Gpu } from '../../gpu/gpu.js';
import { alignUp } from '../../gpu/sizes.js';
import type { Pager } from './pager.js';

/** What a laptop's or a phone's shared memory can spare. */
export const DEFAULT_MEMORY_BUDGET = 512 * 2 ** 20;
/** However much of the budget is taken by what cannot be evicted, pages get this share of it. */
const LEAST_SHARE = 1 / 16;
/** A frame that someone may be watching uploads about this much of each kind of page. */
const BYTES_PER_FRAME = 4 * 2 ** 20;
/** Failures this close together are told as one, and a page that failed is left alone for as long. */
const FAILURE_MS = 15_000;

/** Memory that holds pages of one kind, beside what is always resident. */
export interface PagedMemory {
  readonly pager: Pager;
  /** What it would take with no page resident. */
  readonly fixedBytes: number;
  /** The share of its size that pages can fill. */
  readonly density: number;
  /** Its size is a multiple of this. Default 1. */
  readonly grain?: number;
  /** The most that the device lets it hold. */
  readonly maxBytes: number;
  /** Hears the size that it must stay within, or 0 if it has no pages. */
  setCeiling(bytes: number): void;
  /** Of the wants that passes write: a word for each page's number. */
  readonly wantsBytes: number;
  /** Records a copy of the wants, and clears them. */
  takeWants(into: GPUBuffer): void;
}

/** What it would take with every page resident. */
function wholeOf({ fixedBytes, pager, density, maxBytes, grain = 1 }: PagedMemory): number {
  return Math.min(alignUp(fixedBytes + pager.wholeBytes / density, grain), maxBytes);
}

/** Shares a scene's budget between its kinds of memory, and tells their pagers what the GPU has asked for. */
export class Streaming {
  budget = DEFAULT_MEMORY_BUDGET;
  readonly memories: PagedMemory[] = [];
  /** While it is set, pages are asked for and loaded, but what is resident stays as it is. */
  isPaused = false;
  /** See `age`. */
  epoch = 0;
  private readonly readbacks = new Set<Promise<unknown>>();
  private failedAt: number | undefined;

  constructor(
    private readonly gpu: Gpu,
    private readonly onError: (error: DrawlessError) => void,
  ) {}

  /** Whether any page is not resident. */
  get isActive(): boolean {
    return this.memories.some(({ pager }) => !pager.isComplete);
  }

  /** Whether the next flush will change anything. */
  get isDue(): boolean {
    return !this.isPaused && this.memories.some(({ pager }) => pager.isDue);
  }

  /** Whether pages are on their way. */
  get isLoading(): boolean {
    return this.memories.some(({ pager }) => pager.isBusy);
  }

  /** Whether they are, or a frame has yet to be heard. */
  get isBusy(): boolean {
    return this.isLoading || this.readbacks.size > 0;
  }

  get pending(): number {
    return this.memories.reduce((sum, { pager }) => sum + pager.pending, 0);
  }

  /** For the pagers to call. */
  readonly onFailure = (error: unknown): void => {
    if (this.failedAt !== undefined) return;
    this.failedAt = performance.now();
    this.onError(error as DrawlessError);
  };

  /** Call when a camera or the scene has changed, so that what was wanted before may not be now. */
  age(): void {
    this.epoch++;
    if (this.failedAt !== undefined && performance.now() > this.failedAt + FAILURE_MS) this.forgive();
  }

  forgive(): void {
    this.failedAt = undefined;
    for (const { pager } of this.memories) pager.forgive();
  }

  wantAll({ pager }: PagedMemory): void {
    pager.wantAll(this.epoch);
  }

  /** Call when the budget has changed, or what shares it. The smaller need is met first, up to an equal share. */
  share(): void {
    if (this.memories.every(({ pager }) => pager.wholeBytes === 0)) {
      for (const memory of this.memories) memory.setCeiling(0);
      return;
    }
    let left = this.budget;
    this.memories
      .toSorted((a, b) => wholeOf(a) - wholeOf(b))
      .forEach((memory, i, all) => {
        const { fixedBytes, pager, density, grain = 1 } = memory;
        const even = Math.floor(left / (all.length - i) / grain) * grain;
        const most = Math.max(even, alignUp(fixedBytes + this.budget * LEAST_SHARE, grain));
        const ceiling = Math.min(wholeOf(memory), most);
        left -= ceiling;
        memory.setCeiling(pager.wholeBytes > 0 ? ceiling : 0);
        pager.setRoom(Math.max((ceiling - fixedBytes) * density + 1, 0));
      });
  }

  /** The most that `share` would give a memory that needed it. */
  mostFor(memory: PagedMemory): number {
    const others = this.memories.reduce((sum, other) => sum + (other === memory ? 0 : wholeOf(other)), 0);
    return Math.min(Math.max(this.budget - others, this.budget / this.memories.length), memory.maxBytes);
  }

  /** Installs and evicts pages, in the open frame. */
  flush(isWatched: boolean): void {
    if (this.isPaused) return;
    for (const { pager } of this.memories) pager.flush(isWatched ? BYTES_PER_FRAME : Infinity);
  }

  /** Call in the open frame, after its views. Resolves to whether the pagers then heard what those asked for. */
  listen(): Promise<boolean> {
    const { epoch, gpu } = this;
    const reads = this.memories
      .filter(({ pager }) => !pager.isComplete)
      .map((memory) =>
        gpu.readbacks.read(
          memory.wantsBytes,
          (into) => memory.takeWants(into),
          (bytes) => memory.pager.hear(new Uint32Array(bytes), epoch),
        ),
      );
    // It fails if the frame is aborted or the device is gone, and both are told elsewhere.
    const heard = Promise.allSettled(reads).then((results) => {
      this.readbacks.delete(heard);
      return results.every(({ status }) => status === 'fulfilled');
    });
    this.readbacks.add(heard);
    return heard;
  }

  /** Resolves when what has been asked for waits only for a frame. Rejects if some of it cannot be loaded. */
  async loaded(): Promise<void> {
    await Promise.all(this.readbacks);
    await Promise.all(this.memories.map(({ pager }) => pager.loaded()));
    for (const { pager } of this.memories) if (pager.failure) throw pager.failure;
  }

  dispose(): void {
    for (const { pager } of this.memories.splice(0)) pager.dispose();
  }
}
