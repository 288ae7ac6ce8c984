import { DrawlessError } from '../errors.js';
import { DirtyRanges } from './dirty-ranges.js';
import type { Gpu } from './gpu.js';
import { RangeAllocator } from './range-allocator.js';
import { scatter } from './scatter.js';
import { alignUp, mebibytes } from './sizes.js';
import { BufferUsage } from './usage.js';

const QUAD_BYTES = 16;
const MIN_QUADS = 256;
/** Up to this many ranges are copied one by one. Past it, those shorter than `SHORT_QUADS` are scattered. */
const MAX_COPIES = 32;
const SHORT_QUADS = 256;

/**
 * A growable storage buffer with a copy on the CPU, addressed in quads of 16 bytes. Write through `u32`, `i32` or
 * `f32` and call `touch`; `flush` then uploads only what was touched. `allocate` can replace the three arrays.
 */
export class Heap {
  u32 = new Uint32Array(MIN_QUADS * 4);
  i32 = new Int32Array(this.u32.buffer);
  f32 = new Float32Array(this.u32.buffer);
  private buffer: GPUBuffer | undefined;
  private readonly allocator: RangeAllocator;
  private readonly dirty = new DirtyRanges();
  private readonly maxQuads: number;

  constructor(
    private readonly gpu: Gpu,
    private readonly label: string,
  ) {
    this.maxQuads = gpu.maxBindingBytes / QUAD_BYTES;
    this.allocator = new RangeAllocator(this.maxQuads);
  }

  /** One past the last quad in use. */
  get end(): number {
    return this.allocator.end;
  }

  /** The address of `quads` zeroed quads. */
  allocate(quads: number): number {
    const address = this.allocator.allocate(quads);
    if (address === undefined) {
      throw new DrawlessError(
        'limit',
        `The scene's ${this.label} would take ${mebibytes((this.end + quads) * QUAD_BYTES)}, and this device binds ` +
          `at most ${mebibytes(this.gpu.maxBindingBytes)}`,
      );
    }
    if (this.end * 4 > this.u32.length) this.resize();
    this.clear(address, quads);
    return address;
  }

  free(address: number, quads: number): void {
    this.allocator.free(address, quads);
  }

  clear(address: number, quads: number): void {
    this.u32.fill(0, address * 4, (address + quads) * 4);
    this.touch(address, quads);
  }

  touch(address: number, quads: number): void {
    this.dirty.add(address, address + quads);
  }

  /** Brings the GPU's copy up to date in the open frame, and returns it. */
  flush(): GPUBuffer {
    if (this.u32.length > Math.max(this.end * 4, MIN_QUADS) * 4) this.resize();
    const buffer = this.buffer?.size === this.u32.byteLength ? this.buffer : this.replaceBuffer();
    if (this.dirty.empty) return buffer;
    const ranges = this.dirty.take(this.end);
    const copiedFrom = ranges.length > MAX_COPIES ? SHORT_QUADS : 0;
    for (const { start, end } of ranges) {
      if (end - start < copiedFrom) continue;
      this.gpu.recorder.upload(buffer, start * QUAD_BYTES, this.u32.subarray(start * 4, end * 4));
    }
    const short = ranges.filter(({ start, end }) => end - start < copiedFrom);
    scatter(this.gpu, buffer, this.u32, short);
    return buffer;
  }

  dispose(): void {
    this.gpu.frames.retire(this.buffer);
    this.buffer = undefined;
  }

  /** Leaves a third as much again as is in use. */
  private resize(): void {
    const quads = Math.min(alignUp(Math.max((this.end * 4) / 3, 1), MIN_QUADS), this.maxQuads);
    const words = new Uint32Array(quads * 4);
    words.set(this.u32.subarray(0, this.end * 4));
    this.u32 = words;
    this.i32 = new Int32Array(words.buffer);
    this.f32 = new Float32Array(words.buffer);
  }

  private replaceBuffer(): GPUBuffer {
    const old = this.buffer;
    const usage = BufferUsage.STORAGE | BufferUsage.COPY_DST | BufferUsage.COPY_SRC;
    const buffer = this.gpu.resources.buffer({ label: this.label, size: this.u32.byteLength, usage });
    if (old) {
      const size = Math.min(old.size, buffer.size);
      this.gpu.recorder.transfer(({ encoder }) => encoder.copyBufferToBuffer(old, 0, buffer, 0, size));
      this.gpu.frames.retire(old);
    }
    this.buffer = buffer;
    return buffer;
  }
}
