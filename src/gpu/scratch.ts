import type { Frames } from './frames.js';
import { Pool } from './pool.js';
import type { Resource, Resources } from './resources.js';
import { alignUp, ceilPowerOfTwo } from './sizes.js';

/**
 * Working memory for recorded passes. The GPU runs passes in order, so what one view or frame has finished recording
 * with, the next can use at once: views of like size share all their scratch.
 */
export class Scratch {
  private readonly pool: Pool<Resource>;
  private readonly borrowed: { key: string; item: Resource }[] = [];

  constructor(
    private readonly resources: Resources,
    private readonly frames: Frames,
    private readonly maxBufferBytes: number,
    spareBlocks: number,
  ) {
    this.pool = new Pool(spareBlocks, (item) => frames.retire(item));
  }

  /** At least `bytes`, holding whatever its last user with the same label left. */
  buffer(label: string, bytes: number, usage: number): GPUBuffer {
    // Four sizes an octave: a growing scene seldom reallocates, and at most a fifth is wasted.
    const size = Math.min(alignUp(Math.max(bytes, 256), ceilPowerOfTwo(Math.max(bytes, 256)) / 8), this.maxBufferBytes);
    return this.borrow(`${label} ${size}`, () => this.resources.buffer({ label, size, usage }));
  }

  texture(label: string, width: number, height: number, format: GPUTextureFormat, usage: number): GPUTexture {
    const create = () => this.resources.texture({ label, size: [width, height], format, usage });
    return this.borrow(`${label} ${width}x${height}`, create);
  }

  /** Gives back everything that is borrowed. */
  release(): void {
    for (const { key, item } of this.borrowed.splice(0)) this.pool.give(key, item, this.frames.current);
  }

  /** Drops spares that the open frame did not use, beyond the number to keep. */
  trim(): void {
    this.pool.trim(this.frames.current);
  }

  private borrow<T extends Resource>(key: string, create: () => T): T {
    const item = (this.pool.take(key) as T | undefined) ?? create();
    this.borrowed.push({ key, item });
    return item;
  }
}
