import { scratch } from './scratch.js';

const wordScratch = scratch(Int32Array);

/** Appends fields of up to 32 bits to a growing array, lowest bits first. It is good until the next one is made. */
export class BitWriter {
  private words: Int32Array;
  private word = 0;
  private bit = 0;

  constructor(expectedWords: number) {
    this.words = wordScratch(expectedWords);
  }

  /** Writes the first `count` values. Their bits are the three `widths` in turn, a byte each, and each must fit. */
  write(values: Int32Array, count: number, widths: number): void {
    this.reserve(count + 2);
    const { words } = this;
    let { word, bit } = this;
    for (let i = 0, turning = widths; i < count; i++, turning = (turning >> 8) | ((turning & 255) << 16)) {
      words[word] |= values[i] << bit;
      words[word + 1] = (values[i] >>> 1) >>> (31 - bit);
      bit += turning & 255;
      word += bit >> 5;
      bit &= 31;
    }
    this.word = word;
    this.bit = bit;
  }

  /** Moves on to a whole word, and returns its index. */
  align(): number {
    if (this.bit > 0) this.word++;
    this.bit = 0;
    return this.word;
  }

  finish(): Int32Array {
    return this.words.subarray(0, this.align());
  }

  private reserve(words: number): void {
    if (this.word + words <= this.words.length) return;
    const grown = new Int32Array((this.word + words) * 2);
    grown.set(this.words);
    this.words = grown;
  }
}
