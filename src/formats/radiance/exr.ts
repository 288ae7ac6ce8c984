// OpenEXR. The decoder trusts its input: it never returns from a truncated header, and allocates whatever size is
// claimed. So the file's outline is checked here first.
import { DrawlessError } from '../../errors.js';
import { checkSize, type RadianceImage, truncated } from './image.js';

const MAGIC = [0x76, 0x2f, 0x31, 0x01];
const FLAGS_AT = 5;
const TILED = 2;
const DEEP_OR_MULTIPART = 8 | 16;
/** The decoder's name for 32-bit output. */
const FLOAT = 1015;

export function isExr(bytes: Uint8Array): boolean {
  return MAGIC.every((byte, at) => bytes[at] === byte);
}

export async function readExr(bytes: Uint8Array): Promise<RadianceImage> {
  const file = checkedCopy(bytes);
  const { default: parseExr } = await import('parse-exr');
  const { width, height, data: texels } = parseExr(file.buffer, FLOAT);
  // The decoder gives RGBA or grey, bottom row first.
  const channels = texels.length / (width * height);
  const data = new Float32Array(width * height * 3);
  for (let y = height - 1, to = 0; y >= 0; y--) {
    for (let x = 0; x < width; x++) {
      for (let channel = 0; channel < 3; channel++)
        data[to++] = texels[(y * width + x) * channels + (channel % channels)];
    }
  }
  return { width, height, data };
}

/** The file with its chunks from the top down, since the decoder scrambles blocks of lines in any other order. */
function checkedCopy(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  if (bytes[FLAGS_AT] & DEEP_OR_MULTIPART) throw new DrawlessError('unsupported-file', 'it is deep, or has many parts');
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const intAt = (at: number): number => {
    if (at + 4 > bytes.length) throw truncated();
    return view.getInt32(at, true);
  };
  /** Where a field ends whose size is at `at`. */
  const endOfSized = (at: number): number => {
    const end = at + 4 + (intAt(at) >>> 0);
    if (end > bytes.length) throw truncated();
    return end;
  };
  const endOfText = (at: number): number => {
    const zero = bytes.indexOf(0, at);
    if (zero < 0) throw truncated();
    return zero + 1;
  };

  const attributes = new Map<string, number>();
  let at = 8;
  while (bytes[at] !== 0) {
    const typeAt = endOfText(at);
    const sizeAt = endOfText(typeAt);
    attributes.set(new TextDecoder().decode(bytes.slice(at, typeAt - 1)), sizeAt + 4);
    at = endOfSized(sizeAt);
  }
  const [windowAt, orderAt] = [attributes.get('dataWindow'), attributes.get('lineOrder')];
  if (!windowAt || !orderAt) throw new Error('its header lacks dataWindow or lineOrder');
  const [left, top, right, bottom] = [0, 4, 8, 12].map((offset) => intAt(windowAt + offset));
  checkSize(right - left + 1, bottom - top + 1);

  // The table of 64-bit offsets lists the chunks from the top down, and ends where the first in the file begins.
  const chunks: Uint8Array[] = [];
  let tableEnd = bytes.length;
  at++;
  do {
    const start = intAt(at);
    if (start < at + 8) throw new Error('its table of chunks is broken');
    chunks.push(bytes.subarray(start, endOfSized(start + (bytes[FLAGS_AT] & TILED ? 16 : 4))));
    tableEnd = Math.min(tableEnd, start);
    at += 8;
  } while (at < tableEnd);

  const copy = new Uint8Array(bytes.length);
  copy.set(bytes.subarray(0, at));
  copy[orderAt] = 0;
  for (const chunk of chunks) {
    copy.set(chunk, at);
    at += chunk.length;
  }
  return copy;
}
