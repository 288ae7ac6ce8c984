import { checkInteger } from '../check.js';
import { DrawlessError } from '../errors.js';
import type { Resource, Resources } from './resources.js';

interface Waiter {
  fence: number;
  resolve(): void;
  reject(error: Error): void;
}

/** Numbers the frames with fence values, and holds work back until the GPU has passed a fence. */
export class Frames {
  /** The fence of the last frame that was ended. Fences count from 1. */
  ended = 0;
  completed = 0;
  /** The latest fence that recorded work belongs to. An aborted frame hands its fence to the next. */
  private started = 0;
  private open = false;
  private disposal: DrawlessError | undefined;
  private readonly deferred: { fence: number; run(): void }[] = [];
  private waiters: Waiter[] = [];

  constructor(
    private readonly resources: Resources,
    private readonly maxInFlight: number,
  ) {}

  /** The fence of the open frame, or of the next. */
  get current(): number {
    return this.ended + 1;
  }

  get full(): boolean {
    return this.ended - this.completed >= this.maxInFlight;
  }

  /** A frame that only reads may go past the limit: waiting would let it see a later picture. */
  begin(onlyReads = false): void {
    if (this.open) throw new DrawlessError('frame-order', 'A frame is already open: call endFrame or abortFrame first');
    if (!onlyReads) this.checkRoom();
    this.open = true;
    this.started = this.current;
  }

  checkRoom(): void {
    if (!this.full) return;
    throw new DrawlessError(
      'too-many-frames',
      `${this.maxInFlight} frames are in flight: report fence ${this.completed + 1} with frameComplete first, or raise framesInFlight`,
    );
  }

  end(): number {
    this.open = false;
    return ++this.ended;
  }

  abort(): void {
    this.open = false;
    this.rejectAfter(this.ended, new DrawlessError('frame-order', 'The frame was aborted'));
  }

  /** Frames complete in order, so a fence stands for all earlier ones too. */
  complete(fence: number): void {
    if (checkInteger('fence', fence, 0) > this.ended) {
      throw new DrawlessError('frame-order', `Fence ${fence} was not issued: the last endFrame gave ${this.ended}`);
    }
    this.completed = Math.max(this.completed, fence);
    const later = this.deferred.findIndex((entry) => entry.fence > this.completed);
    for (const { run } of this.deferred.splice(0, later < 0 ? this.deferred.length : later)) run();
    for (const waiter of this.waiters) if (waiter.fence <= this.completed) waiter.resolve();
    this.waiters = this.waiters.filter((waiter) => waiter.fence > this.completed);
  }

  /** Takes every frame to be complete, and forgets what was to be done after them. */
  skip(): void {
    this.deferred.length = 0;
    this.started = this.ended;
    this.complete(this.ended);
  }

  /** Runs `run` once the GPU is done with all that has been recorded so far. */
  afterUse(run: () => void): void {
    if (this.started <= this.completed) run();
    else this.deferred.push({ fence: this.started, run });
  }

  /** Destroys a GPU object once no recorded frame can use it. */
  retire(resource: Resource | undefined): void {
    if (resource) this.afterUse(() => this.resources.destroy(resource));
  }

  /** Resolves when the fence has passed; rejects if its frame is aborted or the renderer disposed. */
  passed(fence: number): Promise<void> {
    if (fence <= this.completed) return Promise.resolve();
    if (this.disposal) return Promise.reject(this.disposal);
    return new Promise((resolve, reject) => this.waiters.push({ fence, resolve, reject }));
  }

  dispose(): void {
    this.deferred.length = 0;
    this.disposal = new DrawlessError('disposed', 'The renderer was disposed before the frame completed');
    this.rejectAfter(0, this.disposal);
  }

  private rejectAfter(fence: number, error: Error): void {
    for (const waiter of this.waiters) if (waiter.fence > fence) waiter.reject(error);
    this.waiters = this.waiters.filter((waiter) => waiter.fence <= fence);
  }
}
