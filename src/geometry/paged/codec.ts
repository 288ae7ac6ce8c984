// Rearranges a page so that an entropy coder can shrink it, and back, to the bit. Each number becomes its difference from
// a guess, and each byte of those goes to a plane with others of its kind. docs/baked-format.md has the order.
import { type AttributeName, CLUSTER_INDICES, Cluster, Directory, Link, LodBounds } from '../layout.js';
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
const GROUP_WORDS = LodBounds.words + Link.words;

/** Goes one way between a page's words and its planes. */
interface Coder {
  /** For `count` numbers of `width` bits, which start at `bit` and are `stride` bits apart. */
  field(plane: number, bit: number, stride: number, count: number, width: number): void;
  /** It leaves them in `corners`. */
  indices(bit: number, count: number, width: number): void;
}

const corners = new Uint8Array(CLUSTER_INDICES * 2);
/** For each vertex of the cluster at hand, two earlier ones, each plus one. */
const neighbours = new Uint8Array(512);
/** A field's numbers, after a zero, and their differences. */
let [values, differences] = [new Int32Array(257), new Int32Array(256)];

/** A vertex is guessed from its neighbours, and a word of a header from that of the one before. */
function guess(plane: number, i: number): number {
  if (plane === Plane.HEAD) return values[i];
  const a = values[neighbours[i * 2]];
  const b = values[neighbours[i * 2 + 1]];
  return (a & b) + ((a ^ b) >> 1);
}

/** They are the older corners of the triangle that first uses a vertex, or else the vertex before it. */
function findNeighbours(count: number): void {
  for (let i = 0, next = 0; i < count; i++) {
    if (corners[i] !== next) continue;
    const first = i - (i % 3);
    const a = corners[first + ((i + 1) % 3)];
    const b = corners[first + ((i + 2) % 3)];
    neighbours[next * 2] = a < next ? a + 1 : b < next ? b + 1 : next;
    neighbours[next * 2 + 1] = b < next ? b + 1 : neighbours[next * 2];
    next++;
  }
}

/** Visits every field of a page, each after those that say where it is. */
function walk(words: Uint32Array, pieces: Uint32Array, coder: Coder): void {
  for (let row = 0, at = 0; row < pieces.length; at += pieces[row + Piece.quads] * 4, row += Piece.words) {
    const clusters = pieces[row + Piece.clusters];
    const first = at + Directory.words;
    const groupsAt = first + clusters * Cluster.words;
    if (groupsAt > words.length) throw new Error('a page has more clusters than room');
    if (clusters * 2 > differences.length)
      [values, differences] = [1, 0].map((more) => new Int32Array(clusters * 2 + more));
    coder.field(Plane.HEAD, at * 32, 32, Directory.words, 32);
    for (let i = 0; i < Cluster.words; i++) coder.field(Plane.HEAD, (first + i) * 32, Cluster.words * 32, clusters, 32);
    const groups = (at + words[first + Cluster.at.dataOffset] - groupsAt) / GROUP_WORDS;
    if (!(groups >= 0 && groups <= clusters * 2)) throw new Error('a page has more groups than its clusters use');
    for (let i = 0; i < GROUP_WORDS; i++) coder.field(Plane.HEAD, (groupsAt + i) * 32, GROUP_WORDS * 32, groups, 32);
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
  findNeighbours(indices);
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
  const append = (plane: number, count: number) => {
    const at = lengths[plane];
    if (at + count > planes[plane].length) {
      const grown = new Uint8Array((at + count) * 2);
      grown.set(planes[plane]);
      planes[plane] = grown;
    }
    lengths[plane] += count;
    return { at, bytes: planes[plane] };
  };
  const padded = new Int32Array(words.length + 1);
  padded.set(words);
  walk(words, pieces, {
    field(plane, start, stride, count, width) {
      for (let i = 0, bit = start; i < count && width > 0; i++, bit += stride) {
        values[i + 1] = bitsAt(padded, bit) & (-1 >>> (32 - width));
        const difference = ((values[i + 1] - guess(plane, i)) << (32 - width)) >> (32 - width);
        differences[i] = (difference << 1) ^ (difference >> 31);
      }
      for (let shift = 0; shift < width; shift += 8) {
        const { at, bytes } = append(plane + shift / 8, count);
        for (let i = 0; i < count; i++) bytes[at + i] = differences[i] >> shift;
      }
    },
    // Vertices are numbered in the order of their first use, so an index is the next new one or a little before it.
    indices(start, count, width) {
      const { at, bytes } = append(Plane.INDEX, count);
      for (let i = 0, bit = start, next = 0; i < count; i++, bit += width) {
        corners[i] = bitsAt(padded, bit) & ((1 << width) - 1);
        bytes[at + i] = next - corners[i];
        if (corners[i] === next) next++;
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
  // No byte of a plane stands for more than a byte, but for the padding after each cluster.
  if (quadsOf(pieces) * 8 > bytes.length) throw new Error('a page is smaller than its pieces');
  const words = new Uint32Array(quadsOf(pieces) * 4 + 1);
  const signed = new Int32Array(words.buffer);
  const lengths = new Uint32Array(new Uint8Array(bytes.subarray(0, PLANES * 4)).buffer);
  const starts = new Uint32Array(PLANES);
  for (let plane = 0, at = lengths.byteLength; plane < PLANES; at += lengths[plane++]) starts[plane] = at;
  walk(words, pieces, {
    field(plane, start, stride, count, width) {
      differences.fill(0, 0, count);
      for (let shift = 0; shift < width; shift += 8) {
        const at = starts[plane + shift / 8];
        starts[plane + shift / 8] += count;
        for (let i = 0; i < count; i++) differences[i] |= bytes[at + i] << shift;
      }
      for (let i = 0, bit = start; i < count && width > 0; i++, bit += stride) {
        values[i + 1] = (guess(plane, i) + ((differences[i] >>> 1) ^ -(differences[i] & 1))) & (-1 >>> (32 - width));
        putBits(signed, bit, values[i + 1]);
      }
    },
    indices(start, count, width) {
      const at = starts[Plane.INDEX];
      starts[Plane.INDEX] += count;
      for (let i = 0, bit = start, next = 0; i < count; i++, bit += width) {
        corners[i] = next - bytes[at + i];
        putBits(signed, bit, corners[i]);
        if (corners[i] === next) next++;
      }
    },
  });
  return words.subarray(0, -1);
}

/** The 32 bits from `bit` on. */
function bitsAt(words: Int32Array, bit: number): number {
  return (words[bit >>> 5] >>> (bit & 31)) | ((words[(bit >>> 5) + 1] << 1) << (31 - (bit & 31)));
}

function putBits(words: Int32Array, bit: number, value: number): void {
  words[bit >>> 5] |= value << (bit & 31);
  words[(bit >>> 5) + 1] |= (value >>> 1) >>> (31 - (bit & 31));
}
