import { DrawlessError, messageOf } from '../errors.js';
import { maxBindingBytes } from '../gpu/device.js';
import type { Gpu } from '../gpu/gpu.js';

export interface DeviceEvents {
  /**
   * Hears of what frames go on without: WGSL of yours with a mistake, a page that cannot be loaded, or memory that the GPU
   * does not have; and of a device that could not be replaced. Default `console.error`.
   */
  onError(error: DrawlessError): void;
  /** Drawless then opens another. If the device is yours, hand in a new one with `renderer.setDevice`. */
  onDeviceLost?(error: DrawlessError): void;
  /** The place to make your own buffers and target textures again, and to give them to the scene and its views. */
  onDeviceRestored?(device: GPUDevice): void;
}

/** What the keeper needs of its renderer, once the GPU's objects are gone. */
export interface Kept {
  /** Forgets them all. Resolves when frames can be whole again. */
  renew(): Promise<unknown>;
  /** Gives views the pictures that they had. */
  redraw(): Promise<unknown>;
}

/** A frame that hangs the GPU would otherwise have it reset for ever. */
const MAX_LOSSES = 3;
const LOSSES_WITHIN_MS = 30_000;
/** A read-back can fail before the loss behind it is told. */
const LOSS_DELAY_MS = 1000;

/** Watches a renderer's device, and starts afresh from the CPU's copy of all when it is lost or runs out of memory. */
export class DeviceKeeper {
  kept: Kept | undefined;
  /** While frames must wait, and while read-backs must. */
  mending: Promise<void> | undefined;
  redrawing: Promise<unknown> | undefined;
  /** No picture after it can be trusted. */
  private failure: DrawlessError | undefined;
  /** It is thrown once. */
  private shortage: DrawlessError | undefined;
  private losses: number[] = [];

  /** Without `reopen` the device is the host's. */
  constructor(
    private readonly gpu: Gpu,
    private readonly events: DeviceEvents,
    private readonly reopen?: () => Promise<GPUDevice>,
  ) {
    gpu.resources.onShortage = (label, bytes) => this.noteShortage(label, bytes);
    this.watch(gpu.device);
  }

  check(): void {
    if (this.failure) throw this.failure;
  }

  /** For a call that draws or reads. */
  checkFrames(): void {
    const { shortage } = this;
    this.shortage = undefined;
    if (shortage) throw shortage;
    this.check();
  }

  /** Resolves when all that has gone wrong so far is known, and mended if it can be. */
  async settled(): Promise<void> {
    await this.gpu.resources.checked();
    await this.mending;
  }

  /** After a read-back has failed. Resolves to whether that was because of something that is now mended. */
  async isMendedSince(generation: number): Promise<boolean> {
    await this.settled();
    if (this.gpu.generation === generation) {
      let timer: ReturnType<typeof setTimeout> | undefined;
      await Promise.race([
        this.gpu.device.lost,
        new Promise((resolve) => (timer = setTimeout(resolve, LOSS_DELAY_MS))),
      ]);
      clearTimeout(timer);
      await this.settled();
    }
    this.checkFrames();
    return this.gpu.generation !== generation && this.reopen !== undefined;
  }

  /** The host's new device. It can record frames at once. */
  take(device: GPUDevice): Promise<void> {
    const renewing = this.renew(device);
    this.failure = undefined;
    return this.mend(renewing.then(() => this.events.onDeviceRestored?.(device)));
  }

  get isOwn(): boolean {
    return this.reopen !== undefined;
  }

  private watch(device: GPUDevice): void {
    device.lost.then((info) => this.kept && device === this.gpu.device && this.noteLoss(info));
    // On a host's device, errors can be the host's, and are the host's to hear.
    if (!this.reopen) return;
    device.addEventListener('uncapturederror', async ({ error }) => {
      const { generation, resources } = this.gpu;
      // Whatever uses an object that got no memory is an error too.
      if (resources.isChecking) await resources.checked();
      if (this.mending || generation !== this.gpu.generation || device !== this.gpu.device) return;
      if (error.constructor.name === 'GPUOutOfMemoryError') this.noteShortage('a command');
      else this.failure ??= new DrawlessError('gpu-error', `The GPU reported an error: ${error.message}`);
    });
  }

  private noteLoss({ reason, message }: GPUDeviceLostInfo): void {
    const { reopen, events } = this;
    const lost = (more: string) =>
      new DrawlessError('device-lost', `The GPU device was lost (${message.trim()})${more}`);
    const now = performance.now();
    if (reason !== 'destroyed') this.losses = [...this.losses.filter((then) => now - then < LOSSES_WITHIN_MS), now];
    const restore = async (open: () => Promise<GPUDevice>) => {
      try {
        if (this.losses.length > MAX_LOSSES) throw new Error(`that makes ${this.losses.length} times in half a minute`);
        const device = await open();
        if (!this.kept) return;
        await this.renew(device);
        this.failure = undefined;
      } catch (error) {
        this.failure = lost(`, and is not replaced: ${messageOf(error)}`);
        if (this.kept) events.onError(this.failure);
        return;
      }
      this.redrawing = this.redrawAfter(this.mending);
      // A callback that throws is the page's own error.
      queueMicrotask(() => events.onDeviceRestored?.(this.gpu.device));
    };
    if (reopen) this.mend(restore(reopen));
    else this.failure = lost('; hand in a new one with renderer.setDevice');
    queueMicrotask(() => events.onDeviceLost?.(lost('')));
  }

  /** A frame that used the object was dropped whole, uploads and all, so nothing on the GPU is as the CPU thinks. */
  private noteShortage(label: string, bytes?: number): void {
    if (!this.kept || this.mending) return;
    const size = bytes === undefined ? '' : ` (${Math.ceil(bytes / 2 ** 20)} MiB)`;
    const advice = 'dispose of something, lower memoryBudget or make a view smaller, and draw again';
    this.shortage = new DrawlessError('out-of-memory', `The GPU has no memory for ${label}${size}: ${advice}`);
    const { device } = this.gpu;
    // The errors of the frames in flight come first.
    this.mend(
      device.queue
        .onSubmittedWorkDone()
        .then(() => this.renew(device))
        .then(() => device.queue.onSubmittedWorkDone()),
    );
    this.events.onError(this.shortage);
  }

  /** It throws at once for a device that will not do. */
  private renew(device: GPUDevice): Promise<unknown> {
    const { gpu } = this;
    const { maxTextureDimension2D: side } = gpu.device.limits;
    if (maxBindingBytes(device) < gpu.maxBindingBytes || device.limits.maxTextureDimension2D < side)
      throw new DrawlessError('limit', 'The new device must allow buffers and textures as large as the old one did');
    if (device !== gpu.device) this.watch(device);
    if (!this.kept) return Promise.resolve();
    gpu.renew(device);
    return this.kept.renew();
  }

  private mend(work: Promise<unknown>): Promise<void> {
    const ended: Promise<void> = Promise.allSettled([work]).then(() => {
      if (this.mending === ended) this.mending = undefined;
      return this.mending;
    });
    this.mending = ended;
    return work.then(() => ended);
  }

  private async redrawAfter(mending: Promise<void> | undefined): Promise<void> {
    await mending;
    // What fails here fails again for whoever draws next.
    await this.kept?.redraw().catch(() => {});
    this.redrawing = undefined;
  }
}
