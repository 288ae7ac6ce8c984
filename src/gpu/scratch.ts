import type { Frames } from './frames.js';
import { Pool } from './pool.js';
import type { Resource, Resources } from './resources.js';
import { alignUp, ceilPowerOfTwo, type Size } from './sizes.js';
import { BufferUsage, TextureUsage } from './usage.js';

/**
 * Working memory for recorded passes. The GPU runs passes in order, so what one view or frame has finished recording
 * with, the next can use at once: views of like size share all their scratch.
 */
export class Scratch {
  /** One for each label. */
  private readonly pools = new Map<string, Pool<Resource>>();
  private readonly borrowed: { pool: Pool<Resource>; size: number; item: Resource }[] = [];

  constructor(
    private readonly resources: Resources,
    private readonly frames: Frames,
    private readonly maxBufferBytes: number,
    private readonly spareBlocks: number,
  ) {}

  /** At least `bytes`, holding whatever its last user with the same label left. */
  buffer(label: string, bytes: number, usage: number): GPUBuffer {
    // Four sizes an octave: a growing scene seldom reallocates, and at most a fifth is wasted.
    const size = Math.min(alignUp(Math.max(bytes, 256), ceilPowerOfTwo(Math.max(bytes, 256)) / 8), this.maxBufferBytes);
    return this.borrow(label, size, () => this.resources.buffer({ label, size, usage }));
  }

  /** The same, for something that each pixel has. */
  pixels(label: string, bytes: number): GPUBuffer {
    return this.resources.target(this.buffer(label, bytes, BufferUsage.STORAGE | BufferUsage.COPY_DST));
  }

  /** It can be read in shaders, besides `usage`. The size must settle the number of levels. */
  texture(label: string, size: Size, format: GPUTextureFormat, usage: number, mipLevelCount = 1): GPUTexture {
    const { width, height } = size;
    return this.borrow(label, width * 2 ** 16 + height, () =>
      this.resources.target(
        this.resources.texture({
          label,
          size: [width, height],
          format,
          mipLevelCount,
          usage: usage | TextureUsage.TEXTURE_BINDING,
        }),
      ),
    );
  }

  /** Gives back everything that is borrowed, in an order that gives each borrower the same again. */
  release(): void {
    for (const { pool, size, item } of this.borrowed.splice(0).reverse()) pool.give(size, item, this.frames.current);
  }

  /** Drops spares that the open frame did not use, beyond the number to keep. */
  trim(): void {
    for (const pool of this.pools.values()) pool.trim(this.frames.current);
  }

  private borrow<T extends Resource>(label: string, size: number, create: () => T): T {
    const pool = this.pools.get(label) ?? new Pool(this.spareBlocks, (item) => this.frames.retire(item));
    this.pools.set(label, pool);
    const item = (pool.take(size) as T | undefined) ?? create();
    this.borrowed.push({ pool, size, item });
    return item;
  }
}
