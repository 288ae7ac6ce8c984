import { Byte } from '../plain/byte.js';
import { Growing } from '../plain/growing.js';
import { type Lines, quote } from '../plain/lines.js';
import { type Corners, NONE } from './piece.js';

export const KINDS = ['vertex', 'texture coordinate', 'normal'];

/** Reads the corners of a face, a line or some points: `v`, `v/vt`, `v//vn` or `v/vt/vn`. */
export class CornerParser implements Corners {
  readonly indices = new Growing(Uint32Array);
  hasUvs = false;
  hasNormals = false;
  /** For each of `KINDS`: how many the file has had, the highest that was used before it came, and on which line. */
  readonly counts = new Float64Array(3);
  readonly ahead = new Float64Array(3);
  readonly aheadLines = new Float64Array(3);

  constructor(private readonly lines: Lines) {}

  /** Gives how many corners there are. */
  parse(): number {
    const { lines, indices, counts } = this;
    const { bytes } = lines;
    let kinds = 0;
    indices.length = 0;
    for (let byte = lines.peek(); byte !== Byte.LF && byte !== Byte.HASH; byte = lines.peek()) {
      const first = indices.extend(3);
      const out = indices.array;
      let { at } = lines;
      out[first + 1] = out[first + 2] = NONE;
      for (let kind = 0; ; kind++) {
        const isRelative = byte === Byte.MINUS;
        if (isRelative) byte = bytes[++at];
        let index = 0;
        for (; (byte - Byte.ZERO) >>> 0 < 10; byte = bytes[++at]) index = index * 10 + (byte - Byte.ZERO);
        if (index > 0) {
          if (index > counts[kind]) this.noteAhead(kind, index, isRelative);
          out[first + kind] = isRelative ? counts[kind] - index : index - 1;
          kinds |= 1 << kind;
        } else if (kind === 0) throw this.misfit();
        if (byte !== Byte.SLASH || kind === 2) break;
        byte = bytes[++at];
      }
      if (byte > Byte.SPACE && byte !== Byte.HASH && byte !== Byte.BACKSLASH) throw this.misfit();
      lines.at = at;
    }
    this.hasUvs = (kinds & 2) !== 0;
    this.hasNormals = (kinds & 4) !== 0;
    return indices.length / 3;
  }

  private noteAhead(kind: number, index: number, isRelative: boolean): void {
    if (isRelative)
      throw this.lines.fail(`it uses ${KINDS[kind]} -${index}, and only ${this.counts[kind]} come before it`);
    if (index <= this.ahead[kind]) return;
    this.ahead[kind] = index;
    this.aheadLines[kind] = this.lines.line;
  }

  private misfit() {
    const word = quote(this.lines.word());
    return this.lines.fail(`${word} is not a corner, such as 7, 7/2, 7//3 or 7/2/3, whose numbers count from 1`);
  }
}
