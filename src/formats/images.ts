import { DrawlessError } from '../errors.js';

const SIGNATURES = { png: /^\x89PNG/, jpeg: /^\xff\xd8\xff/, webp: /^RIFF.{4}WEBP/s, ktx2: /^\xabKTX 20/ };

/** Goes by content, since names and MIME types in files are often wrong. No other format reaches a decoder. */
export function imageFormat(bytes: Uint8Array): keyof typeof SIGNATURES {
  const head = String.fromCharCode(...bytes.subarray(0, 12));
  const found = Object.entries(SIGNATURES).find(([, signature]) => signature.test(head));
  if (!found) throw new DrawlessError('invalid-file', 'it is not a PNG, JPEG, WebP or KTX2 image');
  return found[0] as keyof typeof SIGNATURES;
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
