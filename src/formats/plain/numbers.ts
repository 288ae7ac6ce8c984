// Decimal numbers, straight from their bytes.
import { Byte } from './byte.js';
import { type Lines, quote } from './lines.js';

/** The powers of ten that a double holds exactly. */
const POWERS = Float64Array.from({ length: 23 }, (_, i) => Number(`1e${i}`));

/** Reads up to `most` numbers from the line into `out` at `to`, and says how many there were. */
export function readNumbers(lines: Lines, out: Float64Array, to: number, most: number): number {
  const { bytes } = lines;
  let count = 0;
  for (; count < most; count++) {
    let byte = lines.peek();
    if (byte === Byte.LF || byte === Byte.HASH) break;
    let { at } = lines;
    const sign = byte === Byte.MINUS ? -1 : 1;
    if (byte === Byte.MINUS || byte === Byte.PLUS) byte = bytes[++at];
    const first = at;
    // Integers add up faster than doubles, and most numbers fit in one.
    let small = 0;
    let power = 0;
    for (; (byte - Byte.ZERO) >>> 0 < 10; byte = bytes[++at]) small = (Math.imul(small, 10) + byte - Byte.ZERO) | 0;
    let digits = at - first;
    if (byte === Byte.DOT) {
      for (byte = bytes[++at]; (byte - Byte.ZERO) >>> 0 < 10; byte = bytes[++at])
        small = (Math.imul(small, 10) + byte - Byte.ZERO) | 0;
      power = first + digits + 1 - at;
      digits -= power;
    }
    let value = digits > 9 ? 0 : small;
    for (let i = first; digits > 9 && i < at; i++)
      if (bytes[i] !== Byte.DOT) value = value * 10 + (bytes[i] - Byte.ZERO);
    if ((byte | Byte.SPACE) === Byte.LOWER_E) {
      byte = bytes[++at];
      const direction = byte === Byte.MINUS ? -1 : 1;
      if (byte === Byte.MINUS || byte === Byte.PLUS) byte = bytes[++at];
      if ((byte - Byte.ZERO) >>> 0 >= 10) digits = 0;
      let exponent = 0;
      for (; (byte - Byte.ZERO) >>> 0 < 10; byte = bytes[++at]) exponent = exponent * 10 + (byte - Byte.ZERO);
      power += direction * exponent;
    }
    if (byte > Byte.SPACE || digits === 0 || digits > 300 || Math.abs(power) >= POWERS.length) {
      out[to + count] = readRare(lines);
      continue;
    }
    out[to + count] = sign * (power < 0 ? value / POWERS[-power] : value * POWERS[power]);
    lines.at = at;
  }
  return count;
}

/** Like `readNumbers`, for a line that starts with a position. */
export function readPoint(lines: Lines, out: Float64Array, most: number): number {
  const count = readNumbers(lines, out, 0, most);
  if (count < 3) throw lines.fail(`a vertex has ${count} of its 3 numbers`);
  if (!Number.isFinite(Math.fround(Math.abs(out[0]) + Math.abs(out[1]) + Math.abs(out[2]))))
    throw lines.fail("a vertex's position is not a finite number");
  return count;
}

/** Besides very large and small ones: Fortran's exponents, and what C libraries print for NaN and infinity. */
function readRare(lines: Lines): number {
  const start = lines.at;
  const word = lines.word();
  const [, plain, comment] = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[ed][+-]?\d+)?)(#.*)?$/i.exec(word) ?? [];
  if (/^[+-]?(nan(\(\w*\))?|inf(inity)?|1\.#(ind|inf|[qs]nan)\d*(e[+-]\d+)?)$/i.test(word)) return Number.NaN;
  if (comment) lines.at = start + plain.length;
  if (plain) return Number(plain.replace(/d/i, 'e'));
  const hint = word.includes(',') ? ': numbers take a decimal point, and only blanks between them' : '';
  throw lines.fail(`${quote(word)} is not a number${hint}`);
}
