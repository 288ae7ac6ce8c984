// Rearranges a page so that an entropy coder can shrink it, and back, to the bit. Each number becomes its difference from
// the one before it, and each byte of those goes to a plane with others of its kind. docs/baked-format.md has the order.
import { type AttributeName, Cluster, Directory } from '../layout.js';
import { columnsOf } from '../vertices.js';
import { Piece, quadsOf } from './pages.js';

/** The bits of each number of an attribute. */
const FIELDS: Record<AttributeName, number[]> = {
  NORMAL: [12, 12],
  TANGENT: [12, 12, 1],
  UV0: [32, 32],
  UV1: [32, 32],
  COLOR: [16, 16, 16, 16],
  SKIN0: [16, 16, 16, 16, 16, 16, 16, 16],
  SKIN1: [16, 16, 16, 16, 16, 16, 16, 16],
  MORPH: [32],
};
/** The first of the four planes of each kind. Indices take one. */
const Plane = { HEAD: 0, POSITION: 4, ATTRIBUTE: 8, INDEX: 12 } as const;
const PLANES = 13;

/** Goes one way between a page's words and its planes. */
interface Coder {
  /** For `count` numbers of `width` bits, which start at `bit` and are `stride` bits apart. */
  field(plane: number, bit: number, stride: number, count: number, width: number): void;
  indices(bit: number, count: number, width: number): void;
}

/** Visits every field of a page, each after those that say where it is. */
function walk(words: Uint32Array, pieces: Uint32Array, coder: Coder): void {
  for (let row = 0, at = 0; row < pieces.length; at += pieces[row + Piece.quads] * 4, row += Piece.words) {
    const clusters = pieces[row + Piece.clusters];
    const first = at + Directory.words;
    const groupsAt = first + clusters * Cluster.words;
    coder.field(Plane.HEAD, at * 32, 32, Directory.words, 32);
    for (let i = 0; i < Cluster.words; i++) coder.field(Plane.HEAD, (first + i) * 32, Cluster.words * 32, clusters, 32);
    const groups = (at + words[first + Cluster.at.dataOffset] - groupsAt) / 8;
    if (!(groups >= 0 && groups <= clusters * 2)) throw new Error('a page is malformed');
    for (let i = 0; i < 8; i++) coder.field(Plane.HEAD, (groupsAt + i) * 32, 8 * 32, groups, 32);
    for (let header = first; header < groupsAt; header += Cluster.words) walkCluster(words, at, header, coder);
  }
}

function walkCluster(words: Uint32Array, piece: number, header: number, coder: Coder): void {
  const counts = words[header + Cluster.at.counts];
  const widths = words[header + Cluster.at.widths];
  const vertices = counts & 255;
  const indices = ((counts >> 8) & 255) * 3;
  const indexBits = (counts >> 16) & 255;
  let bit = (piece + words[header + Cluster.at.dataOffset]) * 32;
  coder.indices(bit, indices, indexBits);
  bit += indices * indexBits;
  const stride = (widths & 255) + ((widths >> 8) & 255) + ((widths >> 16) & 255);
  for (let axis = 0, from = bit; axis < 3; from += (widths >> (axis++ * 8)) & 255)
    coder.field(Plane.POSITION, from, stride, vertices, (widths >> (axis * 8)) & 255);
  bit += vertices * stride;
  for (const { name, bits } of columnsOf(widths >>> 24)) {
    for (let i = 0, from = bit; i < FIELDS[name].length; from += FIELDS[name][i++])
      coder.field(Plane.ATTRIBUTE, from, bits, vertices, FIELDS[name][i]);
    bit += vertices * bits;
  }
}

/** The planes' lengths, and then the planes. */
export function encodePage(words: Uint32Array, pieces: Uint32Array): Uint8Array {
  const planes = Array.from({ length: PLANES }, () => new Uint8Array(words.length));
  const lengths = new Uint32Array(PLANES);
  const planeFor = (plane: number, count: number) => {
    if (lengths[plane] + count > planes[plane].length) {
      const grown = new Uint8Array((lengths[plane] + count) * 2);
      grown.set(planes[plane]);
      planes[plane] = grown;
    }
    lengths[plane] += count;
    return planes[plane];
  };
  const padded = new Int32Array(words.length + 1);
  padded.set(words);
  walk(words, pieces, {
    field(plane, start, stride, count, width) {
      const values = valuesFor(count);
      for (let i = 0, bit = start, last = 0; i < count && width > 0; i++, bit += stride) {
        const value = bitsAt(padded, bit);
        const step = ((value - last) << (32 - width)) >> (32 - width);
        values[i] = (step << 1) ^ (step >> 31);
        last = value;
      }
      for (let shift = 0; shift < width; shift += 8) {
        const at = lengths[plane + shift / 8];
        const bytes = planeFor(plane + shift / 8, count);
        for (let i = 0; i < count; i++) bytes[at + i] = values[i] >> shift;
      }
    },
    // Vertices are numbered in the order of their first use, so an index is the next new one or a little before it.
    indices(start, count, width) {
      const at = lengths[Plane.INDEX];
      const bytes = planeFor(Plane.INDEX, count);
      for (let i = 0, bit = start, next = 0; i < count; i++, bit += width) {
        const back = next - (bitsAt(padded, bit) & ((1 << width) - 1));
        bytes[at + i] = back;
        if (back === 0) next++;
      }
    },
  });
  const out = new Uint8Array(lengths.reduce((sum, length) => sum + length, lengths.byteLength));
  out.set(new Uint8Array(lengths.buffer));
  for (let plane = 0, at = lengths.byteLength; plane < PLANES; at += lengths[plane++])
    out.set(planes[plane].subarray(0, lengths[plane]), at);
  return out;
}

export function decodePage(bytes: Uint8Array, pieces: Uint32Array): Uint32Array {
  const words = new Uint32Array(quadsOf(pieces) * 4 + 1);
  const signed = new Int32Array(words.buffer);
  const lengths = new Uint32Array(bytes.slice(0, PLANES * 4).buffer);
  const next = new Uint32Array(PLANES);
  for (let plane = 0, at = lengths.byteLength; plane < PLANES; at += lengths[plane++]) next[plane] = at;
  walk(words, pieces, {
    field(plane, start, stride, count, width) {
      const values = valuesFor(count).fill(0, 0, count);
      for (let shift = 0; shift < width; shift += 8) {
        const at = next[plane + shift / 8];
        next[plane + shift / 8] += count;
        for (let i = 0; i < count; i++) values[i] |= bytes[at + i] << shift;
      }
      for (let i = 0, bit = start, value = 0; i < count && width > 0; i++, bit += stride) {
        value = (value + ((values[i] >>> 1) ^ -(values[i] & 1))) & (-1 >>> (32 - width));
        putBits(signed, bit, value);
      }
    },
    indices(start, count, width) {
      const at = next[Plane.INDEX];
      next[Plane.INDEX] += count;
      for (let i = 0, bit = start, used = 0; i < count; i++, bit += width) {
        putBits(signed, bit, used - bytes[at + i]);
        if (bytes[at + i] === 0) used++;
      }
    },
  });
  return words.subarray(0, -1);
}

let kept = new Int32Array(256);

function valuesFor(count: number): Int32Array {
  if (count > kept.length) kept = new Int32Array(count);
  return kept;
}

/** The 32 bits from `bit` on. */
function bitsAt(words: Int32Array, bit: number): number {
  return (words[bit >>> 5] >>> (bit & 31)) | ((words[(bit >>> 5) + 1] << 1) << (31 - (bit & 31)));
}

function putBits(words: Int32Array, bit: number, value: number): void {
  words[bit >>> 5] |= value << (bit & 31);
  words[(bit >>> 5) + 1] |= (value >>> 1) >>> (31 - (bit & 31));
}
