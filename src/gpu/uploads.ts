import type { Frames } from './frames.js';
import { Pool } from './pool.js';
import type { Resources } from './resources.js';
import { alignUp, ceilPowerOfTwo } from './sizes.js';
import { BufferUsage, MapMode } from './usage.js';

/** No block is larger: longer uploads are split, which bounds what the spares can hold. */
export const MAX_BLOCK_BYTES = 16 * 2 ** 20;

interface Block {
  buffer: GPUBuffer;
  words: Uint32Array;
  used: number;
}

/**
 * A ring of mapped buffers that uploads are staged in. `queue.writeBuffer` is slower, and lands ahead of the whole
 * submit, so two views in one encoder would overwrite each other's data. An empty ring grows and never waits; the
 * number of frames in flight bounds it.
 */
export class UploadRing {
  private readonly spares: Pool<GPUBuffer>;
  private readonly open: Block[] = [];

  constructor(
    private readonly resources: Resources,
    private readonly frames: Frames,
    private readonly blockBytes: number,
    spareBlocks: number,
  ) {
    this.spares = new Pool(spareBlocks, (buffer) => resources.destroy(buffer));
  }

  /** Copies at most `MAX_BLOCK_BYTES` into the ring, and says where they are for the open frame. */
  stage(words: Uint32Array): { buffer: GPUBuffer; byteOffset: number } {
    const block =
      this.open.find((candidate) => candidate.used + words.length <= candidate.words.length) ??
      this.openBlock(words.byteLength);
    block.words.set(words, block.used);
    const byteOffset = block.used * 4;
    // Whole quads, which a copy to a texture needs.
    block.used += alignUp(words.length, 4);
    return { buffer: block.buffer, byteOffset };
  }

  /** Unmaps the open frame's blocks, which a submit requires. */
  seal(): void {
    for (const { buffer } of this.open.splice(0)) buffer.unmap();
  }

  private openBlock(bytes: number): Block {
    const size = bytes <= this.blockBytes ? this.blockBytes : ceilPowerOfTwo(bytes);
    const usage = BufferUsage.MAP_WRITE | BufferUsage.COPY_SRC;
    const spare = this.spares.take(size);
    // Losing the device unmaps them, some time before that is told.
    const buffer =
      spare?.mapState === 'mapped'
        ? spare
        : this.resources.buffer({ label: 'upload block', size, usage, mappedAtCreation: true });
    const block = { buffer, words: new Uint32Array(buffer.getMappedRange()), used: 0 };
    this.open.push(block);
    this.frames.afterUse(() => this.recycle(buffer));
    return block;
  }

  private recycle(buffer: GPUBuffer): void {
    buffer.mapAsync(MapMode.WRITE).then(
      () => {
        this.spares.give(buffer.size, buffer, this.frames.completed);
        this.spares.trim(this.frames.current);
      },
      // Mapping fails only once the buffer or the device is gone.
      () => this.resources.destroy(buffer),
    );
  }
}
