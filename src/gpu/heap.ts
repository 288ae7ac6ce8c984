import { DrawlessError } from '../errors.js';
import { DirtyRanges } from './dirty-ranges.js';
import { type Mirror, QUAD_BYTES, TEXTURE_ROW_QUADS } from './mirrors.js';
import { RangeAllocator } from './range-allocator.js';
import { alignUp, mebibytes } from './sizes.js';

const MIN_QUADS = 256;
/** The GPU's copy has this much room to grow, and shrinks when it has three times that. */
const GPU_SLACK = 1 / 32;
/** Past this share of a ceiling it takes all of that, since while it grows the old copy is there too. */
const CEILING_SHARE = 1 / 32;

/**
 * Growable memory that the CPU writes and mirrors copy to the GPU, addressed in quads of 16 bytes. Write through `u32`,
 * `i32` or `f32` and call `touch`; only what was touched is uploaded. `allocate` can replace the three arrays.
 */
export class Heap {
  u32 = new Uint32Array(MIN_QUADS * 4);
  i32 = new Int32Array(this.u32.buffer);
  f32 = new Float32Array(this.u32.buffer);
  /** See `setCeiling`. */
  ceiling = 0;
  /** How many quads the GPU holds. */
  private mirrored = 0;
  private flushedEnd = 0;
  private reservations = 0;
  readonly allocator: RangeAllocator;
  private readonly dirty = new DirtyRanges();

  constructor(
    private readonly label: string,
    readonly maxQuads: number,
  ) {
    this.allocator = new RangeAllocator(maxQuads);
  }

  /** One past the last quad in use. */
  get end(): number {
    return this.allocator.end;
  }

  get changed(): boolean {
    return !this.dirty.empty || this.end !== this.flushedEnd;
  }

  /** The address of `quads` quads. The first `cleared` are zeroed, and will be uploaded. */
  allocate(quads: number, cleared = quads): number {
    const address = this.allocator.allocate(quads);
    if (address === undefined) {
      const [needed, most] = [this.end + quads, this.maxQuads].map((count) => mebibytes(count * QUAD_BYTES));
      throw new DrawlessError(
        'limit',
        `The scene's ${this.label} would take ${needed}, and this device holds at most ${most}`,
      );
    }
    if (this.end * 4 > this.u32.length) this.resize(this.end * 1.25);
    if (cleared > 0) this.clear(address, cleared);
    return address;
  }

  /** Makes room on the CPU for `quads` more, and keeps it at least until the function that it returns is called. */
  reserve(quads: number): () => void {
    if (Math.min(this.end + quads, this.maxQuads) * 4 > this.u32.length) this.resize((this.end + quads) * 1.1);
    this.reservations++;
    return () => this.reservations--;
  }

  /** For a heap that will fill to about this size: the GPU's copy then grows to it in a few steps. 0 is none. */
  setCeiling(quads: number): void {
    this.ceiling = quads;
    if (quads * 4 > this.u32.length) this.resize(quads * 1.25);
  }

  /** Moves a block down to `address`. */
  move(block: { address: number; readonly quads: number }, address: number): void {
    this.u32.copyWithin(address * 4, block.address * 4, (block.address + block.quads) * 4);
    this.touch(address, block.quads);
    block.address = address;
  }

  free(address: number, quads: number): void {
    this.allocator.free(address, quads);
  }

  clear(address: number, quads: number): void {
    this.u32.fill(0, address * 4, (address + quads) * 4);
    this.touch(address, quads);
  }

  /** For mirrors that hold nothing. */
  touchAll(): void {
    this.touch(0, this.end);
  }

  touch(address: number, quads: number): void {
    this.dirty.add(address, address + quads);
  }

  /** Call in an open frame. The function that it returns brings a mirror of the quads from `start` to `end` up to date. */
  flush(): <T>(mirror: Mirror<T>, start?: number, end?: number) => T {
    const { end, ceiling } = this;
    const isBelowCeiling = end <= ceiling;
    const most = this.rounded(isBelowCeiling ? ceiling * (1 + GPU_SLACK) : end * (1 + 3 * GPU_SLACK));
    if (this.mirrored < Math.max(end, 1) || this.mirrored > most) {
      const roomy = end > ceiling * CEILING_SHARE ? ceiling : end * 2;
      this.mirrored = this.rounded(isBelowCeiling ? roomy : end * (1 + GPU_SLACK));
      const isTooLong = this.reservations === 0 && ceiling === 0 && this.u32.length > this.mirrored * 16;
      if (this.u32.length < this.mirrored * 4 || isTooLong) this.resize(this.mirrored);
    }
    const ranges = this.dirty.take(this.end);
    this.flushedEnd = this.end;
    return (mirror, start = 0, end = this.maxQuads) => {
      const inside = ranges.filter((range) => range.start < end && range.end > start);
      const changed = inside.map((range) => ({
        start: Math.max(range.start - start, 0),
        end: Math.min(range.end, end) - start,
      }));
      return mirror.sync(this.u32.subarray(start * 4, Math.min(end, this.mirrored) * 4), changed);
    };
  }

  /** A large heap is whole rows of a texture, in case one mirrors it. */
  private rounded(quads: number): number {
    return Math.min(
      alignUp(Math.max(quads, 1), quads > TEXTURE_ROW_QUADS * 64 ? TEXTURE_ROW_QUADS : MIN_QUADS),
      this.maxQuads,
    );
  }

  private resize(quads: number): void {
    const words = new Uint32Array(this.rounded(quads) * 4);
    words.set(this.u32.subarray(0, this.end * 4));
    this.u32 = words;
    this.i32 = new Int32Array(words.buffer);
    this.f32 = new Float32Array(words.buffer);
  }
}
