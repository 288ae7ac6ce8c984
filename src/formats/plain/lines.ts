import type { DrawlessError } from '../../errors.js';
import { broken } from '../gltf/document.js';
import type { Input } from '../input.js';
import { Byte } from './byte.js';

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
      input.bytes[input.end] = Byte.LF;
      end = input.end + 1;
    }
    [this.bytes, this.at, this.end] = [input.bytes, input.at, end];
    return this.at < end;
  }

  /** Passes blanks, and gives the next byte without passing it. At the end of the line it is LF. */
  peek(): number {
    const { bytes } = this;
    for (;;) {
      let { at } = this;
      let byte = bytes[at];
      while (byte <= Byte.SPACE && byte !== Byte.LF && byte !== Byte.CR) byte = bytes[++at];
      this.at = at;
      if (byte !== Byte.BACKSLASH || !this.joinLines()) return byte === Byte.CR ? Byte.LF : byte;
    }
  }

  /** Whether only blanks or a comment are left on the line. */
  isAtEnd(): boolean {
    const byte = this.peek();
    return byte === Byte.LF || byte === Byte.HASH;
  }

  /** Passes the rest of the line. */
  next(): void {
    const { bytes } = this;
    const { view } = this.input;
    let { at } = this;
    // Four bytes at a time, while none is as low as a line's end.
    for (const last = this.end - 4; at < last; at += 4) {
      const four = view.getInt32(at, true);
      if ((four - 0x0e0e0e0e) & ~four & 0x80808080) break;
    }
    while (bytes[at] !== Byte.LF && bytes[at] !== Byte.CR) at++;
    this.at = bytes[at] === Byte.CR && bytes[at + 1] === Byte.LF ? at + 2 : at + 1;
    this.line++;
  }

  /** Has the input go on after this line. If lines end with CR alone, an LF that follows is data. */
  leave(endsWithCr: boolean): void {
    this.next();
    const isLfData = endsWithCr && this.bytes[this.at - 1] === Byte.LF && this.bytes[this.at - 2] === Byte.CR;
    this.input.at = Math.min(this.at - Number(isLfData), this.input.end);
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
    for (let i = 0; i < word.length; i++) if ((bytes[at + i] | Byte.SPACE) !== word[i]) return false;
    if (!this.endsWord(at + word.length)) return false;
    this.at += word.length;
    return true;
  }

  /** What is left of the line, trimmed. */
  rest(): string {
    let text = '';
    while (this.peek() !== Byte.LF) {
      const start = this.at;
      while (!this.endsWord(this.at)) this.at++;
      while (this.bytes[this.at] === Byte.SPACE || this.bytes[this.at] === Byte.TAB) this.at++;
      text += decoder.decode(this.bytes.subarray(start, this.at));
    }
    return text.trim();
  }

  /** An error that names the line. */
  fail(cause: string): DrawlessError {
    return broken(`line ${this.line}: ${cause}`);
  }

  private endsWord(at: number): boolean {
    return this.bytes[at] <= Byte.SPACE || (this.bytes[at] === Byte.BACKSLASH && this.breakAfter(at) > 0);
  }

  /** Where the line ends if the backslash at `at` continues it, or else 0. */
  private breakAfter(at: number): number {
    let next = at + 1;
    while (this.bytes[next] === Byte.SPACE || this.bytes[next] === Byte.TAB) next++;
    return this.continues && (this.bytes[next] === Byte.LF || this.bytes[next] === Byte.CR) ? next : 0;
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
    for (let last = bytes[end - 1] === Byte.CR ? end - 2 : end - 1; last >= at; last--) {
      if (bytes[last] !== Byte.LF && bytes[last] !== Byte.CR) continue;
      const after = last + 1;
      if (bytes[last] === Byte.LF && last > at && bytes[last - 1] === Byte.CR) last--;
      while (last > at && (bytes[last - 1] === Byte.SPACE || bytes[last - 1] === Byte.TAB)) last--;
      if (!this.continues || last === at || bytes[last - 1] !== Byte.BACKSLASH) return after;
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
