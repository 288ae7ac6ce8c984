import { DrawlessError } from '../errors.js';

const SIGNATURES = { png: /^\x89PNG/, jpeg: /^\xff\xd8\xff/, webp: /^RIFF.{4}WEBP/s, ktx2: /^\xabKTX 20/ };

/** Goes by content, since names and MIME types in files are often wrong. No other format reaches a decoder. */
export function imageFormat(bytes: Uint8Array): keyof typeof SIGNATURES {
  const head = String.fromCharCode(...bytes.subarray(0, 12));
  const found = Object.entries(SIGNATURES).find(([, signature]) => signature.test(head));
  if (!found) throw new DrawlessError('invalid-file', 'it is not a PNG, JPEG, WebP or KTX2 image');
  return found[0] as keyof typeof SIGNATURES;
}
