import { broken } from './gltf/document.js';
import type { Input } from './input.js';

export type Format = 'gltf' | 'ply';

const HEAD_BYTES = 4096;

/** Tells a model's format from its first bytes. */
export async function sniffFormat(input: Input, _name: string): Promise<Format> {
  const head = String.fromCharCode(...(await input.peek(HEAD_BYTES)));
  if (head === '') throw broken('the file is empty');
  return /^(\xef\xbb\xbf)?\s*ply\s/i.test(head) ? 'ply' : 'gltf';
}
