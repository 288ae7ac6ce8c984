import { DrawlessError } from '../errors.js';

const FREE_BYTES = 2 ** 26;
/** About the most that deflate reaches. */
const BYTES_PER_BYTE = 1024;

/** Bounds what a file may grow to by its size, whether through compression or through using one thing many times. */
export class Allowance {
  private spent = 0;

  constructor(private fileBytes: number) {}

  /** For a further file of the same model. */
  earn(fileBytes: number): void {
    this.fileBytes += fileBytes;
  }

  /** Call before the memory is taken. */
  spend(bytes: number): void {
    this.spent += bytes;
    const most = FREE_BYTES + this.fileBytes * BYTES_PER_BYTE;
    if (this.spent <= most) return;
    const [needed, limit] = [this.spent, most].map((size) => `${Math.ceil(size / 2 ** 20).toLocaleString('en')} MiB`);
    throw new DrawlessError(
      'limit',
      `it would grow to ${needed} or more, and the limit for a file of ${this.fileBytes.toLocaleString('en')} bytes is ${limit}`,
    );
  }
}
