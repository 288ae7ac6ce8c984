// Radiance's picture format: Greg Ward, "Real Pixels", Graphics Gems II.

import { DrawlessError } from '../../errors.js';
import { Allowance } from '../allowance.js';
import { checkSize, type RadianceImage, truncated } from './image.js';

const MAX_HEADER_BYTES = 65536;
/** A count above this starts a run of one value; up to it, that many values follow. */
const RUN = 128;

/** One character for each byte. */
function textOf(bytes: Uint8Array, length: number): string {
  return new TextDecoder('latin1').decode(bytes.slice(0, length));
}

export function isRgbe(bytes: Uint8Array): boolean {
  return /^#\?(RADIANCE|RGBE)/.test(textOf(bytes, 10));
}

export function readRgbe(bytes: Uint8Array): RadianceImage {
  const { start, exposure, outer, inner, width, height } = readHeader(bytes);
  // Where a scanline's texels go: the file's Y points up, and scanlines can be columns.
  const [lineStep, texelStep] = [outer, inner].map(({ axis, sign }) => sign * (axis === 'X' ? 3 : -3 * width));
  const first = Math.max(-lineStep, 0) * (outer.count - 1) + Math.max(-texelStep, 0) * (inner.count - 1);
  const scales = Float64Array.from({ length: 256 }, (_, power) => (power ? 2 ** (power - 136) / exposure : 0));

  new Allowance(bytes.length).spend(width * height * 12);
  const data = new Float32Array(width * height * 3);
  const line = new Uint8Array(inner.count * 4);
  for (let index = 0, at = start; index < outer.count; index++) {
    const packed = bytes[at] === 2 && bytes[at + 1] === 2 && bytes[at + 2] < 128 && inner.count >= 8;
    at = packed ? readPackedLine(bytes, at, line) : readFlatLine(bytes, at, line);
    for (let from = 0, to = first + index * lineStep; from < line.length; from += 4, to += texelStep) {
      for (let channel = 0; channel < 3; channel++) data[to + channel] = line[from + channel] * scales[line[from + 3]];
    }
  }
  return { width, height, data };
}

function readHeader(bytes: Uint8Array) {
  const text = textOf(bytes, MAX_HEADER_BYTES);
  const size = /\n([-+])([XY]) +(\d+) +([-+])(?!\2)([XY]) +(\d+) *\r?\n/.exec(text);
  if (!size) throw new Error('its header is truncated, or has no size such as "-Y 512 +X 1024"');
  const [outer, inner] = [1, 4].map((at) => ({
    sign: size[at] === '+' ? 1 : -1,
    axis: size[at + 1],
    count: Number(size[at + 2]),
  }));
  const [width, height] = outer.axis === 'Y' ? [inner.count, outer.count] : [outer.count, inner.count];
  checkSize(width, height);

  const header = text.slice(0, size.index);
  const format = /^FORMAT= *(\S+)/m.exec(header)?.[1] ?? '32-bit_rle_rgbe';
  if (format !== '32-bit_rle_rgbe') throw new DrawlessError('unsupported-file', `it is ${format}, and not RGBE`);
  // Each EXPOSURE is a factor that the stored values have been multiplied by.
  const exposure = [...header.matchAll(/^EXPOSURE=(.*)/gm)].reduce((product, [, factor]) => product * +factor, 1);
  if (!(exposure > 0 && Number.isFinite(exposure))) throw new Error(`its EXPOSURE is ${exposure}`);
  return { start: size.index + size[0].length, exposure, outer, inner, width, height };
}

/** A scanline whose four channels are run-length coded one after another. Returns where it ends. */
function readPackedLine(bytes: Uint8Array, start: number, line: Uint8Array): number {
  if (start + 4 > bytes.length) throw truncated();
  if ((bytes[start + 2] * 256 + bytes[start + 3]) * 4 !== line.length) throw new Error('a scanline has a wrong length');
  let at = start + 4;
  for (let channel = 0; channel < 4; channel++) {
    for (let to = 0; to < line.length; ) {
      const isRun = bytes[at] > RUN;
      const count = bytes[at++] - (isRun ? RUN : 0);
      const end = at + (isRun ? 1 : count);
      if (!(end <= bytes.length)) throw truncated();
      if (count === 0 || to + count * 4 > line.length) throw new Error('a run does not fit its scanline');
      for (let i = 0; i < count; i++, to += 4) line[to + channel] = bytes[isRun ? at : at + i];
      at = end;
    }
  }
  return at;
}

/** A scanline of whole texels, in which (1, 1, 1, n) repeats the one before. Returns where it ends. */
function readFlatLine(bytes: Uint8Array, start: number, line: Uint8Array): number {
  let at = start;
  for (let to = 0, weight = 1; to < line.length; at += 4) {
    if (at + 4 > bytes.length) throw truncated();
    if (to > 0 && bytes[at] === 1 && bytes[at + 1] === 1 && bytes[at + 2] === 1) {
      const end = to + bytes[at + 3] * weight * 4;
      if (!(end <= line.length)) throw new Error('a run does not fit its scanline');
      for (; to < end; to++) line[to] = line[to - 4];
      weight *= 256;
    } else {
      for (let channel = 0; channel < 4; channel++) line[to++] = bytes[at + channel];
      weight = 1;
    }
  }
  return at;
}
