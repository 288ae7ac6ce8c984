import { DrawlessError } from '../errors.js';
import { alignUp, type Size } from '../gpu/sizes.js';
import { MAX_SIDE } from './tiles.js';

export const MAX_IMAGE_TEXELS = 2 ** 28;

const SIGNATURES = { png: /^\x89PNG/, jpeg: /^\xff\xd8\xff/, webp: /^RIFF.{4}WEBP/s, ktx2: /^\xabKTX 20/ };

/** Goes by content, since names and MIME types in files are often wrong. No other format reaches a decoder. */
export function imageFormat(bytes: Uint8Array): keyof typeof SIGNATURES {
  const head = String.fromCharCode(...bytes.subarray(0, 12));
  const found = Object.entries(SIGNATURES).find(([, signature]) => signature.test(head));
  if (!found) throw new DrawlessError('invalid-file', 'it is not a PNG, JPEG, WebP or KTX2 image');
  return found[0] as keyof typeof SIGNATURES;
}

/** What the header says, for planning memory. One that is cut short gives nothing: its decoder will say what is wrong. */
export function imageSize(bytes: Uint8Array): Size {
  const format = imageFormat(bytes);
  try {
    const [width, height] = SIZES[format](new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength));
    return { width, height };
  } catch {
    return { width: 0, height: 0 };
  }
}

/** The size, before a decoder takes memory for it. */
export function checkedSize(bytes: Uint8Array): Size {
  const { width, height } = imageSize(bytes);
  if (Math.max(width, height) <= MAX_SIDE && width * height <= MAX_IMAGE_TEXELS) return { width, height };
  throw new DrawlessError(
    'limit',
    `it is ${width}x${height}, and an image can have at most ${MAX_SIDE} texels a side, and as many in all as 16384x16384`,
  );
}

const SIZES: Record<keyof typeof SIGNATURES, (view: DataView) => number[]> = {
  png: (view) => [view.getUint32(16), view.getUint32(20)],
  ktx2: (view) => [view.getUint32(20, true), view.getUint32(24, true)],
  jpeg(view) {
    for (let at = 2; ; ) {
      const marker = view.getUint16(at);
      // The frame's header is any from C0 to CF but C4, C8 and CC. Decoders pass over stray bytes between segments.
      if (marker >> 4 === 0xffc && (marker === 0xffc0 || marker % 4 > 0))
        return [view.getUint16(at + 7), view.getUint16(at + 5)];
      at += marker > 0xff00 && marker < 0xffff ? 2 + view.getUint16(at + 2) : 1;
    }
  },
  webp(view) {
    const kind = String.fromCharCode(view.getUint8(15));
    if (kind === 'X') return [23, 26].map((at) => (view.getUint32(at, true) >>> 8) + 1);
    if (kind === 'L') return [0, 14].map((shift) => ((view.getUint32(21, true) >>> shift) & 0x3fff) + 1);
    return [26, 28].map((at) => view.getUint16(at, true) & 0x3fff);
  },
};

/** Whether it is a JPEG, or a WebP with a lossy picture. */
export function isLossy(bytes: Uint8Array): boolean {
  const format = imageFormat(bytes);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  // Each of WebP's chunks is a name, a length, and that many bytes, padded to an even number.
  for (let at = 12; format === 'webp' && at + 8 <= bytes.length; at += 8 + alignUp(view.getUint32(at + 4, true), 2))
    if (String.fromCharCode(...bytes.subarray(at, at + 4)) === 'VP8 ') return true;
  return format === 'jpeg';
}

/** The bytes without a JPEG's Exif segments. glTF ignores the orientation that they hold, and browsers apply it. */
export function withoutExif(bytes: Uint8Array): Uint8Array[] {
  if (imageFormat(bytes) !== 'jpeg') return [bytes];
  const parts = [bytes.subarray(0, 2)];
  let at = 2;
  // Application segments come first, each a marker from E0 to EF and a length.
  while (bytes[at] === 0xff && bytes[at + 1] >> 4 === 0xe) {
    const end = at + 2 + bytes[at + 2] * 256 + bytes[at + 3];
    if (bytes[at + 1] !== 0xe1) parts.push(bytes.subarray(at, end));
    at = end;
  }
  return [...parts, bytes.subarray(at)];
}
