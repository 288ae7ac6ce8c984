import type { Input } from '../input.js';

/** Neighbouring views share an array up to this size. No array could hold all of a large buffer. */
const STRETCH_BYTES = 2 ** 28;
/** A longer gap between views is not kept. */
const GAP_BYTES = 2 ** 20;
const ALIGNMENT = 4;

/** The parts of a buffer that its views cover. */
export class Stretches {
  private readonly stretches: { start: number; end: number; bytes?: Uint8Array }[] = [];
  /** Of the whole buffer. */
  length = 0;

  constructor(ranges: { start: number; end: number }[]) {
    for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
      const start = range.start - (range.start % ALIGNMENT);
      const last = this.stretches.at(-1);
      const joins =
        last && (start < last.end || (start - last.end < GAP_BYTES && range.end - last.start <= STRETCH_BYTES));
      if (joins) last.end = Math.max(last.end, range.end);
      else this.stretches.push({ start, end: range.end });
    }
  }

  /** The buffer is the next `length` bytes of `input`, or all that it has. */
  async read(input: Input, length = Infinity): Promise<void> {
    const first = input.position;
    const passTo = (byte: number) => input.skip(first + Math.min(byte, length) - input.position);
    for (const stretch of this.stretches) {
      await passTo(stretch.start);
      stretch.bytes = await input.take(Math.min(stretch.end, length) - stretch.start);
    }
    await passTo(length);
    this.length = input.position - first;
  }

  /** One of the ranges that were given, which must end within `length`. */
  slice(start: number, end: number): Uint8Array {
    let low = 0;
    for (let high = this.stretches.length; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if (this.stretches[middle].start <= start) low = middle;
      else high = middle;
    }
    const stretch = this.stretches[low];
    return (stretch.bytes as Uint8Array).subarray(start - stretch.start, end - stretch.start);
  }
}
