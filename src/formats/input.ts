import { DrawlessError } from '../errors.js';

/** A file that is read once, from its start. */
export interface ByteStream {
  /** Only where it is certain. */
  size?: number;
  /** Only where the file is in memory already. */
  whole?: Uint8Array;
  /** Writes the next bytes to the start of `into`, and says how many: 0 at the end. */
  read(into: Uint8Array): Promise<number>;
  close(): void;
}

/** Opens what a name in a model refers to. Its errors begin with that name. */
export type OpenUri = (uri: string) => Promise<Input>;

/** Small enough to be parsed from the processor's cache. */
const WINDOW_BYTES = 2 ** 20;
/** The longest line or record. */
const MAX_WINDOW_BYTES = 2 ** 26;

/** A window that moves over a stream. Readers parse `bytes` from `at` to `end`, and advance `at`. */
export class Input {
  /** Has a byte to spare after `end`. Both are replaced when the window grows. */
  bytes: Uint8Array;
  view: DataView;
  at = 0;
  end = 0;
  /** Whether the file ends at `end`. */
  isLast = false;
  /** How many bytes have come from the stream. */
  private received = 0;

  constructor(private readonly stream: ByteStream) {
    this.bytes = new Uint8Array(Math.min((stream.size ?? Infinity) + 1, WINDOW_BYTES) + 1);
    this.view = new DataView(this.bytes.buffer);
  }

  get size(): number | undefined {
    return this.stream.size;
  }

  /** Of `at`, in the file. */
  get position(): number {
    return this.received - this.end + this.at;
  }

  /** Moves the window until it holds `length` bytes from `at`. False if the file ends first. */
  async need(length: number): Promise<boolean> {
    if (this.end - this.at < length && !this.isLast) this.makeRoom(length);
    while (this.end - this.at < length && !this.isLast) {
      const count = await this.receive(this.bytes.subarray(this.end, -1));
      this.end += count;
    }
    return this.end - this.at >= length;
  }

  /** The next bytes, or as many as there are, without passing them. They are good until the window moves. */
  async peek(length: number): Promise<Uint8Array> {
    await this.need(length);
    return this.bytes.subarray(this.at, Math.min(this.at + length, this.end));
  }

  /** Passes `length` bytes, or as many as there are. */
  async skip(length: number): Promise<void> {
    for (let left = length; left > 0 && (await this.need(1)); ) {
      const step = Math.min(left, this.end - this.at);
      this.at += step;
      left -= step;
    }
  }

  /** The next bytes, or as many as there are, to keep. Memory is taken only for bytes that the file has. */
  async take(length = Infinity): Promise<Uint8Array> {
    const { position, size = Infinity } = this;
    const most = Math.max(Math.min(length, size - position), 0);
    if (this.stream.whole)
      return this.skip(most).then(() => this.stream.whole?.subarray(position, position + most) as Uint8Array);
    let filled = Math.min(most, this.end - this.at);
    let taken = new Uint8Array(size < Infinity ? most : Math.min(most, filled + WINDOW_BYTES));
    taken.set(this.bytes.subarray(this.at, this.at + filled));
    this.at += filled;
    while (filled < most && !this.isLast) {
      if (filled === taken.length) {
        const larger = new Uint8Array(Math.min(most, filled * 2));
        larger.set(taken);
        taken = larger;
      }
      filled += await this.receive(taken.subarray(filled));
    }
    return taken.subarray(0, filled);
  }

  /** All that is left. It closes the stream. */
  rest(): Promise<Uint8Array> {
    return this.take().finally(() => this.close());
  }

  close(): void {
    this.stream.close();
  }

  private async receive(into: Uint8Array): Promise<number> {
    const count = await this.stream.read(into);
    this.received += count;
    this.isLast = count === 0;
    return count;
  }

  private makeRoom(length: number): void {
    const { bytes, at, end } = this;
    if (length > MAX_WINDOW_BYTES)
      throw new DrawlessError('limit', `byte ${this.position}: a line or record is longer than 64 MiB`);
    if (length >= bytes.length) {
      this.bytes = new Uint8Array(Math.max(length + 1, bytes.length * 2));
      this.view = new DataView(this.bytes.buffer);
      this.bytes.set(bytes.subarray(at, end));
    } else bytes.copyWithin(0, at, end);
    this.at = 0;
    this.end = end - at;
  }
}

export function streamOf(whole: Uint8Array): ByteStream {
  let at = 0;
  return {
    size: whole.length,
    whole,
    async read(into) {
      const next = whole.subarray(at, at + into.length);
      into.set(next);
      at += next.length;
      return next.length;
    },
    close() {},
  };
}
