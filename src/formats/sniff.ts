// Tells a model's format from its first bytes and, where they do not say, from its name.
import { MAGIC } from './baked/container.js';
import { broken } from './gltf/document.js';
import type { Input } from './input.js';

export type Format = 'baked' | 'gltf' | 'obj' | 'ply' | 'stl';

export const STL_HEADER_BYTES = 84;
export const STL_FACET_BYTES = 50;

const HEAD_BYTES = 4096;
const BY_EXTENSION = new Map<string | undefined, Format>(
  Object.entries({ gltf: 'gltf', glb: 'gltf', obj: 'obj', ply: 'ply', stl: 'stl' } as const),
);

export async function sniffFormat(input: Input, name: string): Promise<Format> {
  const head = String.fromCharCode(...(await input.peek(HEAD_BYTES)));
  if (head === '') throw broken('the file is empty');
  // A binary STL's header can say anything.
  if (fitsStl(input)) return 'stl';
  if (head.startsWith(MAGIC)) return 'baked';
  if (head.startsWith('glTF')) return 'gltf';
  const text = head.replace(/^\xef\xbb\xbf/, '').trimStart();
  if (/^ply\s*[\r\n]/i.test(text)) return 'ply';
  if (/^(\xff\xfe|\xfe\xff)/.test(head)) throw broken('it is text in UTF-16: save it as UTF-8');

  const named = BY_EXTENSION.get(/\.(\w+)(\?[^/]*|#[^/.]*)?$/.exec(name)?.[1].toLowerCase());
  if (await isText(input)) {
    if (text.startsWith('{')) return 'gltf';
    if (/^(solid\b|facet\s)/i.test(text)) return 'stl';
    if (/^[ \t]*(v[ \t]+[-+.\d]|mtllib[ \t])/m.test(text)) return 'obj';
    if (named === 'obj' || (!named && text.startsWith('#'))) return 'obj';
  } else if (named === 'stl' || (!named && startsWithFacet(input))) return 'stl';
  if (named === 'gltf') return named;
  throw broken(`it is not glTF, GLB, OBJ, PLY or STL: it starts with ${JSON.stringify(head.slice(0, 24))}`);
}

/** A binary STL has a NUL early on, in its count of triangles if nowhere else. Text can be padded with them. */
export async function isText(input: Input): Promise<boolean> {
  const head = await input.peek(HEAD_BYTES);
  const nul = head.indexOf(0);
  const isPadding = nul >= STL_HEADER_BYTES && head.subarray(nul).every((byte) => byte < 32);
  return (nul < 0 || isPadding) && !fitsStl(input);
}

function fitsStl({ view, end, size }: Input): boolean {
  return end >= STL_HEADER_BYTES && size === STL_HEADER_BYTES + view.getUint32(80, true) * STL_FACET_BYTES;
}

/** Whether a normal is where a binary STL has its first: of length 1, or left at 0. */
function startsWithFacet({ view, end }: Input): boolean {
  if (end < STL_HEADER_BYTES + STL_FACET_BYTES || view.getUint32(80, true) === 0) return false;
  const length = Math.hypot(...[0, 4, 8].map((at) => view.getFloat32(STL_HEADER_BYTES + at, true)));
  return length === 0 || Math.abs(length - 1) < 0.01;
}
