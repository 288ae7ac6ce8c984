import type { DrawlessError } from '../../errors.js';
import { broken } from '../gltf/document.js';
import type { Input } from '../input.js';

const [TAB, LF, CR, SPACE, HASH, PLUS, MINUS, DOT, ZERO, BACKSLASH, LOWER_E] = Array.from('\t\n\r #+-.0\\e', (c) =>
  c.charCodeAt(0),
);
const LOWER_CASE = 0x20;
/** The powers of ten that a double holds exactly. */
const POWERS = Float64Array.from({ length: 23 }, (_, i) => Number(`1e${i}`));
const decoder = new TextDecoder();

/**
 * Reads text as bytes, a run of whole lines at a time: `while (await lines.more()) while (lines.at < lines.end) ...`.
 * A line ends with LF, CRLF or CR, and a run always ends with one of them, so that scanning needs no other bound.
 */
export class Lines {
  bytes: Uint8Array;
  at: number;
  end: number;
  /** Counts from 1. */
  line = 1;

  /** With `continues`, a backslash at the end of a line joins it to the next. */
  constructor(
    private readonly input: Input,
    private readonly continues = false,
  ) {
    this.bytes = input.bytes;
    this.at = input.at;
    this.end = input.at;
  }

  /** False at the end of the file. */
  async more(): Promise<boolean> {
    if (this.at < this.end) return true;
    const { input } = this;
    input.at = Math.min(this.at, input.end);
    if (input.position === 0 && String(await input.peek(3)) === '239,187,191') input.at += 3;
    let end = this.lastBreak();
    while (end === input.at && !input.isLast) {
      // Asking for an eighth more keeps the search linear, however long the line is.
      await input.need(Math.floor((input.end - input.at) * 1.125) + 1);
      end = this.lastBreak();
    }
    if (end === input.at && end < input.end) {
      input.bytes[input.end] = LF;
      end = input.end + 1;
    }
    [this.bytes, this.at, this.end] = [input.bytes, input.at, end];
    return this.at < end;
  }

  /** Passes blanks, and gives the next byte without passing it. At the end of the line it is LF. */
  peek(): number {
    const { bytes } = this;
    let { at } = this;
    let byte = bytes[at];
    while (byte <= SPACE && byte !== LF && byte !== CR) byte = bytes[++at];
    this.at = at;
    return byte === CR ? LF : byte === BACKSLASH && this.joinLines() ? this.peek() : byte;
  }

  /** Whether only blanks or a comment are left on the line. */
  isAtEnd(): boolean {
    const byte = this.peek();
    return byte === LF || byte === HASH;
  }

  /** Passes the rest of the line. */
  next(): void {
    const { bytes } = this;
    let { at } = this;
    while (bytes[at] !== LF && bytes[at] !== CR) at++;
    this.at = bytes[at] === CR && bytes[at + 1] === LF ? at + 2 : at + 1;
    this.line++;
  }

  /** Empty at the end of the line. */
  word(): string {
    this.peek();
    const start = this.at;
    while (!this.endsWord(this.at)) this.at++;
    return decoder.decode(this.bytes.subarray(start, this.at));
  }

  /** Passes the next word if it is `word`, which is in lower case, in any case. */
  accept(word: Uint8Array): boolean {
    this.peek();
    const { bytes, at } = this;
    for (let i = 0; i < word.length; i++) if ((bytes[at + i] | LOWER_CASE) !== word[i]) return false;
    if (!this.endsWord(at + word.length)) return false;
    this.at += word.length;
    return true;
  }

  /** What is left of the line, trimmed. */
  rest(): string {
    let text = '';
    while (this.peek() !== LF) {
      const start = this.at;
      while (!this.endsWord(this.at)) this.at++;
      while (this.bytes[this.at] === SPACE || this.bytes[this.at] === TAB) this.at++;
      text += decoder.decode(this.bytes.subarray(start, this.at));
    }
    return text.trim();
  }

  /** Reads up to `most` numbers from the line into `out` at `to`, and says how many there were. */
  numbers(out: Float64Array, to: number, most: number): number {
    const { bytes } = this;
    let count = 0;
    for (; count < most; count++) {
      let byte = this.peek();
      if (byte === LF || byte === HASH) break;
      let { at } = this;
      const sign = byte === MINUS ? -1 : 1;
      if (byte === MINUS || byte === PLUS) byte = bytes[++at];
      const first = at;
      let value = 0;
      let power = 0;
      for (; (byte - ZERO) >>> 0 < 10; byte = bytes[++at]) value = value * 10 + (byte - ZERO);
      let digits = at - first;
      if (byte === DOT) {
        for (byte = bytes[++at]; (byte - ZERO) >>> 0 < 10; byte = bytes[++at], power--)
          value = value * 10 + (byte - ZERO);
        digits -= power;
      }
      if ((byte | LOWER_CASE) === LOWER_E) {
        byte = bytes[++at];
        const direction = byte === MINUS ? -1 : 1;
        if (byte === MINUS || byte === PLUS) byte = bytes[++at];
        if ((byte - ZERO) >>> 0 >= 10) digits = 0;
        let exponent = 0;
        for (; (byte - ZERO) >>> 0 < 10; byte = bytes[++at]) exponent = exponent * 10 + (byte - ZERO);
        power += direction * exponent;
      }
      if (byte > SPACE || digits === 0 || digits > 300 || Math.abs(power) >= POWERS.length) {
        out[to + count] = this.rareNumber();
        continue;
      }
      out[to + count] = sign * (power < 0 ? value / POWERS[-power] : value * POWERS[power]);
      this.at = at;
    }
    return count;
  }

  /** Like `numbers`, for a line that starts with a position. */
  point(out: Float64Array, most: number): number {
    const count = this.numbers(out, 0, most);
    if (count < 3) throw this.fail(`a vertex has ${count} of its 3 numbers`);
    if (!Number.isFinite(Math.fround(Math.abs(out[0]) + Math.abs(out[1]) + Math.abs(out[2]))))
      throw this.fail("a vertex's position is not a finite number");
    return count;
  }

  /** An error that names the line. */
  fail(cause: string): DrawlessError {
    return broken(`line ${this.line}: ${cause}`);
  }

  /** Besides very large and small ones: Fortran's exponents, and what C libraries print for NaN and infinity. */
  private rareNumber(): number {
    const start = this.at;
    const word = this.word();
    const [, plain, comment] = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[ed][+-]?\d+)?)(#.*)?$/i.exec(word) ?? [];
    if (/^[+-]?(nan(\(\w*\))?|inf(inity)?|1\.#(ind|inf|[qs]nan)\d*(e[+-]\d+)?)$/i.test(word)) return Number.NaN;
    if (comment) this.at = start + plain.length;
    if (plain) return Number(plain.replace(/d/i, 'e'));
    const hint = word.includes(',') ? ': numbers take a decimal point, and only blanks between them' : '';
    throw this.fail(`${quote(word)} is not a number${hint}`);
  }

  private endsWord(at: number): boolean {
    return this.bytes[at] <= SPACE || (this.bytes[at] === BACKSLASH && this.breakAfter(at) > 0);
  }

  /** Where the line ends if the backslash at `at` continues it, or else 0. */
  private breakAfter(at: number): number {
    let next = at + 1;
    while (this.bytes[next] === SPACE || this.bytes[next] === TAB) next++;
    return this.continues && (this.bytes[next] === LF || this.bytes[next] === CR) ? next : 0;
  }

  private joinLines(): boolean {
    const lineEnd = this.breakAfter(this.at);
    if (lineEnd === 0) return false;
    this.next();
    // The file's last line has none to join.
    if (this.at >= this.end) [this.at, this.line] = [lineEnd, this.line - 1];
    return true;
  }

  /** Just past the last whole line in the window. A CR at its very end may be half of a CRLF. */
  private lastBreak(): number {
    const { bytes, at, end } = this.input;
    for (let last = bytes[end - 1] === CR ? end - 2 : end - 1; last >= at; last--) {
      if (bytes[last] !== LF && bytes[last] !== CR) continue;
      const after = last + 1;
      if (bytes[last] === LF && last > at && bytes[last - 1] === CR) last--;
      while (last > at && (bytes[last - 1] === SPACE || bytes[last - 1] === TAB)) last--;
      if (!this.continues || last === at || bytes[last - 1] !== BACKSLASH) return after;
    }
    return at;
  }
}

/** Words as `accept` takes them. */
export function keywords<Word extends string>(...words: Word[]): Record<Word, Uint8Array> {
  return Object.fromEntries(words.map((word) => [word, new TextEncoder().encode(word)])) as Record<Word, Uint8Array>;
}

/** A file's own text, short enough for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}
