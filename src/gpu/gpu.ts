import { checkInteger, invalid } from '../check.js';
import { DrawlessError } from '../errors.js';
import { ATOMICS_64, maxBindingBytes } from './device.js';
import { Frames } from './frames.js';
import { Pipelines } from './pipelines.js';
import { Readbacks } from './readback.js';
import { Recorder, type Transfer } from './recorder.js';
import { Resources } from './resources.js';
import { Scratch } from './scratch.js';
import { alignUp } from './sizes.js';
import { PassTimer, type PassTimings } from './timings.js';
import { MAX_BLOCK_BYTES, UploadRing } from './uploads.js';

export interface FrameOptions {
  /** Frames that may be ended but not yet complete. Default 3. */
  framesInFlight?: number;
  /** Size of a block in the upload ring. Default 256 KiB. */
  uploadBlockBytes?: number;
  /** Idle blocks that each pool (uploads, read-backs, each kind of scratch) keeps for reuse. Default 4. */
  spareBlocks?: number;
}

/** The frame layer: one device, its memory and its frames. It knows nothing of scenes. */
export class Gpu {
  readonly resources: Resources;
  readonly frames: Frames;

  scratch!: Scratch;
  readbacks!: Readbacks;
  readonly maxBindingBytes: number;
  /** Counts the calls of `renew`. */
  generation = 0;
  /** What the last frame recorded, not counting those that only read. */
  lastFrame = { commands: 0, uploadBytes: 0 };
  private ring!: UploadRing;
  private readonly blocks: { bytes: number; spare: number };
  /** The device that each of the user's objects was given on. */
  private readonly devices = new WeakMap<object, GPUDevice>();
  private open: Recorder | undefined;
  private readonly singletons = new Map<unknown, unknown>();
  private onlyReads = false;
  private abandoned: Transfer[] = [];
  private timingRequests: ((timings: Promise<PassTimings>) => void)[] = [];

  constructor(
    public device: GPUDevice,
    { framesInFlight = 3, uploadBlockBytes = 256 * 1024, spareBlocks = 4 }: FrameOptions,
    readonly pipelines = new Pipelines(device),
  ) {
    checkInteger('framesInFlight', framesInFlight, 1);
    checkInteger('uploadBlockBytes', uploadBlockBytes, 1024, MAX_BLOCK_BYTES);
    checkInteger('spareBlocks', spareBlocks, 0);
    this.maxBindingBytes = maxBindingBytes(device);
    this.resources = new Resources(device);
    this.frames = new Frames(this.resources, framesInFlight);
    this.blocks = { bytes: alignUp(uploadBlockBytes, 8), spare: spareBlocks };
    this.makePools();
  }

  get hasAtomics64(): boolean {
    return this.device.features.has(ATOMICS_64);
  }

  /** Drops every GPU object and the open frame, and goes on with this device or the same one. Owners must follow. */
  renew(device: GPUDevice): void {
    if (this.open) this.abortFrame();
    this.frames.skip();
    this.resources.renew(device);
    if (device !== this.device) this.pipelines.renew(device);
    this.device = device;
    this.generation++;
    this.abandoned = [];
    this.singletons.clear();
    this.makePools();
  }

  /** Notes a buffer or texture of the user's, and refuses one that is known to be of a device that was lost. */
  adopt(name: string, object: object): void {
    if (this.isLost(object)) throw invalid(`${name} is of the device that was lost: make it again on renderer.device`);
    this.devices.set(object, this.device);
  }

  isLost(object: object | undefined): boolean {
    return (this.devices.get(object as object) ?? this.device) !== this.device;
  }

  get recording(): boolean {
    return this.open !== undefined;
  }

  /** The open frame's recorder. */
  get recorder(): Recorder {
    if (!this.open) throw new DrawlessError('frame-order', 'No frame is open: call beginFrame first');
    return this.open;
  }

  /** What `create` made at the first call. It lasts until `renew`. */
  once<T>(create: (gpu: Gpu) => T): T {
    if (!this.singletons.has(create)) this.singletons.set(create, create(this));
    return this.singletons.get(create) as T;
  }

  beginFrame(encoder: GPUCommandEncoder, onlyReads = false): void {
    this.frames.begin(onlyReads);
    this.onlyReads = onlyReads;
    const timer = this.timingRequests.length > 0 && !onlyReads ? new PassTimer(this.resources, this.frames) : undefined;
    this.open = new Recorder(encoder, this.ring, timer);
    for (const transfer of this.abandoned.splice(0)) this.open.transfer(transfer);
    this.open.endPass();
  }

  endFrame(): number {
    const { encoder, timer, commands, uploadBytes } = this.recorder;
    if (timer) {
      const timings = timer.read(encoder, this.readbacks);
      for (const resolve of this.timingRequests.splice(0)) resolve(timings);
    }
    if (!this.onlyReads) this.lastFrame = { commands, uploadBytes };
    this.scratch.trim();
    this.readbacks.trim();
    this.close();
    return this.frames.end();
  }

  /** The aborted frame's fence goes to the next frame, so all that its transfers use stays alive until then. */
  abortFrame(): void {
    this.recorder.aborted = true;
    this.abandoned = [...this.recorder.transfers];
    this.close();
    this.frames.abort();
  }

  timeNextFrame(): Promise<PassTimings> {
    return new Promise((resolve) => this.timingRequests.push(resolve));
  }

  dispose(): void {
    this.open = undefined;
    this.frames.dispose();
    this.resources.dispose();
    for (const resolve of this.timingRequests.splice(0)) {
      resolve(Promise.reject(new DrawlessError('disposed', 'The renderer was disposed before a frame was timed')));
    }
  }

  private makePools(): void {
    const { resources, frames, blocks } = this;
    this.ring = new UploadRing(resources, frames, blocks.bytes, blocks.spare);
    this.scratch = new Scratch(resources, frames, this.maxBindingBytes, blocks.spare);
    this.readbacks = new Readbacks(resources, frames, blocks.spare);
  }

  private close(): void {
    this.recorder.transfers.length = 0;
    this.ring.seal();
    this.open = undefined;
  }
}
