import { locate } from '../errors.js';
import type { Frames } from './frames.js';
import { Pool } from './pool.js';
import type { Resources } from './resources.js';
import { BufferUsage, MapMode } from './usage.js';

/** Brings bytes back from the GPU without making a frame wait. */
export class Readbacks {
  private readonly spares: Pool<GPUBuffer>;

  constructor(
    private readonly resources: Resources,
    private readonly frames: Frames,
    spareBlocks: number,
  ) {
    this.spares = new Pool(spareBlocks, (buffer) => resources.destroy(buffer));
  }

  /**
   * `copy` records, in the open frame, a copy into the buffer that it is given. Once that frame completes, `decode`
   * turns the bytes into the result; it must not keep them.
   */
  async read<T>(size: number, copy: (into: GPUBuffer) => void, decode: (bytes: ArrayBuffer) => T): Promise<T> {
    const usage = BufferUsage.MAP_READ | BufferUsage.COPY_DST;
    const buffer = this.spares.take(size) ?? this.resources.buffer({ label: 'read-back', size, usage });
    let bytes: ArrayBuffer;
    try {
      copy(buffer);
      await this.frames.passed(this.frames.current);
      await buffer.mapAsync(MapMode.READ);
      // A device that is lost after the mapping has resolved takes it back.
      bytes = buffer.getMappedRange();
    } catch (error) {
      this.frames.retire(buffer);
      throw locate('Reading back from the GPU', error, 'device-lost');
    }
    const result = decode(bytes);
    buffer.unmap();
    this.spares.give(size, buffer, this.frames.completed);
    this.trim();
    return result;
  }

  trim(): void {
    this.spares.trim(this.frames.current);
  }
}
