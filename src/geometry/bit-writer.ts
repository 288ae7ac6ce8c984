/** Appends fields of up to 32 bits to a growing array, lowest bits first. */
export class BitWriter {
  private words: Uint32Array;
  private word = 0;
  private bit = 0;

  constructor(expectedWords: number) {
    this.words = new Uint32Array(expectedWords + 2);
  }

  /** `value` must fit in `bits`. */
  write(value: number, bits: number): void {
    if (this.word + 2 > this.words.length) {
      const grown = new Uint32Array(this.words.length * 2);
      grown.set(this.words);
      this.words = grown;
    }
    this.words[this.word] |= value << this.bit;
    this.words[this.word + 1] = (value >>> 1) >>> (31 - this.bit);
    this.bit += bits;
    this.word += this.bit >> 5;
    this.bit &= 31;
  }

  /** Moves on to a whole word, and returns its index. */
  align(): number {
    if (this.bit > 0) this.word++;
    this.bit = 0;
    return this.word;
  }

  finish(): Uint32Array {
    return this.words.subarray(0, this.align());
  }
}
