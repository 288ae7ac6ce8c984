import type { Gpu } from '../gpu/gpu.js';
import type { DeviceKeeper } from './device-keeper.js';
import { View } from './view.js';

/** The host-driven flow, with the renderer as its own host. */
export class Submitter {
  /** No frame is drawn until it has resolved. */
  hold: Promise<void> | undefined;
  /** The frame that waits for room, and the views that it will draw. */
  private queued: { views: Set<View>; submitted: Promise<void> } | undefined;
  /** The fence of the last frame that it submitted. */
  private lastFence = 0;
  private isDisposed = false;

  /** `check` throws if the renderer is of no more use. */
  constructor(
    private readonly gpu: Gpu,
    private readonly keeper: DeviceKeeper,
    private readonly check: () => void,
  ) {}

  /** See `Renderer.render`. */
  render(views: View[]): Promise<void> | void {
    const { gpu, keeper } = this;
    keeper.checkFrames();
    if (!this.queued && !gpu.frames.full && !this.hold && !keeper.mending)
      return this.submit(() => View.paint(gpu, views));
    // Only the host can report its own frames, so waiting for them could last for ever.
    if (!this.queued && gpu.frames.completed >= this.lastFence) gpu.frames.checkRoom();
    this.queued ??= { views: new Set(), submitted: this.renderQueued() };
    for (const view of views) this.queued.views.add(view);
    return this.queued.submitted;
  }

  async finished(): Promise<void> {
    await this.queued?.submitted;
    await this.gpu.frames.passed(this.gpu.frames.ended);
    await this.keeper.settled();
    this.keeper.checkFrames();
  }

  /** Calls `record` in the open frame, or else in a frame of its own, and again if the device is replaced under that. */
  async read<T>(record: () => Promise<T>): Promise<T> {
    const { gpu, keeper } = this;
    this.check();
    const isOpen = gpu.recording;
    // A render that was called before this read comes before it.
    if (this.queued && !isOpen) await this.queued.submitted;
    while (!isOpen && (keeper.mending ?? keeper.redrawing)) await (keeper.mending ?? keeper.redrawing);
    this.check();
    keeper.checkFrames();
    const { generation } = gpu;
    const [read] = await Promise.allSettled([gpu.recording ? record() : this.submit(record, true)]);
    const isLost = read.status === 'rejected' && Object(read.reason).code === 'device-lost';
    if (isLost && !this.isDisposed && (await keeper.isMendedSince(generation)) && !isOpen) return this.read(record);
    await keeper.settled();
    keeper.checkFrames();
    if (read.status === 'rejected') throw read.reason;
    return read.value;
  }

  submit<T>(record: () => T, onlyReads = false): T {
    const { gpu } = this;
    const encoder = gpu.device.createCommandEncoder({ label: 'drawless frame' });
    gpu.beginFrame(encoder, onlyReads);
    try {
      return record();
    } finally {
      // A view that is refused has recorded nothing, so the others' work is still good.
      const fence = gpu.endFrame();
      this.lastFence = fence;
      gpu.device.queue.submit([encoder.finish()]);
      const complete = () => this.isDisposed || gpu.frames.complete(fence);
      gpu.device.queue.onSubmittedWorkDone().then(complete, complete);
    }
  }

  dispose(): void {
    this.isDisposed = true;
  }

  private async renderQueued(): Promise<void> {
    const { gpu, keeper } = this;
    const { frames } = gpu;
    await this.hold;
    while (keeper.mending) await keeper.mending;
    // It rejects only on dispose, and then there is nothing left to draw.
    while (frames.full && !this.isDisposed) await frames.passed(frames.completed + 1).catch(() => {});
    const views = [...(this.queued?.views ?? [])].filter((view) => !(view instanceof View) || !view.disposed);
    this.queued = undefined;
    if (this.isDisposed) return;
    keeper.checkFrames();
    this.submit(() => View.paint(gpu, views));
  }
}
