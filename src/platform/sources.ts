import { invalid } from '../check.js';
import type { Source } from '../scene/loader.js';

export function isLocation(source: Source): source is string | URL {
  return typeof source === 'string' || source instanceof URL;
}

export function nameOf(source: Source): string {
  if (isLocation(source)) return /^data:/.test(String(source)) ? 'The data URL' : String(source);
  if (source instanceof File) return source.name;
  if (source instanceof Uint8Array || source instanceof ArrayBuffer || source instanceof Blob) return 'The file';
  throw invalid('source must be a path or URL, a Uint8Array, an ArrayBuffer or a Blob');
}
