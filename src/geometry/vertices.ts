// Vertices as rows of words, in the form in which they are stored: a position as three floats, then each attribute.

import type { DeformationColumns } from './deformation.js';
import { Attribute, type AttributeName, STREAM_BITS } from './layout.js';
import type { CheckedMesh } from './mesh-data.js';
import { packOctahedral, packUnorm16 } from './quantize.js';
import { scratch } from './scratch.js';

export interface Vertices {
  words: Uint32Array;
  /** The same memory. */
  floats: Float32Array;
  count: number;
  stride: number;
  /** `Attribute` flags. */
  attributes: number;
}

export interface Column {
  name: AttributeName;
  /** Its first word in a row. */
  at: number;
  words: number;
  bits: number;
}

const NAMES = Object.keys(Attribute) as AttributeName[];
const columnsByAttributes: Column[][] = [];

export function columnsOf(attributes: number): Column[] {
  let end = 3;
  columnsByAttributes[attributes] ??= NAMES.filter((name) => attributes & Attribute[name]).map((name) => {
    const at = end;
    // A morph's row also has a sample of its offsets, which is for simplifying and is not stored.
    const words = name === 'MORPH' ? 4 : Math.ceil(STREAM_BITS[name] / 32);
    end += words;
    return { name, at, words, bits: STREAM_BITS[name] };
  });
  return columnsByAttributes[attributes];
}

export function strideOf(attributes: number): number {
  const last = columnsOf(attributes).at(-1);
  return last ? last.at + last.words : 3;
}

export function viewVertices(words: Uint32Array, attributes: number): Vertices {
  const stride = strideOf(attributes);
  const floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  return { words, floats, count: (words.length / stride) | 0, stride, attributes };
}

/** Adds a copy of a vertex, and returns its index. The arrays can be replaced. */
export function copyVertex(vertices: Vertices, vertex: number): number {
  const { words, stride, count } = vertices;
  if ((count + 1) * stride > words.length) {
    vertices.words = new Uint32Array(words.length * 2);
    vertices.words.set(words);
    vertices.floats = new Float32Array(vertices.words.buffer);
  }
  vertices.words.copyWithin(count * stride, vertex * stride, (vertex + 1) * stride);
  return vertices.count++;
}

const [rowScratch, keptScratch, indexScratch, firstScratch, tableScratch, numberScratch] = [0, 1, 2, 3, 4, 5].map(() =>
  scratch(Uint32Array),
);

/** The result is good until the next call, as are those of the functions below. */
export function interleave(
  { positions, normals, tangents, uv0, uv1, colors }: CheckedMesh,
  columns: DeformationColumns = {},
): Vertices {
  // Tangents mean nothing without the normals that they were made for.
  const sources = { NORMAL: normals, TANGENT: normals && tangents, UV0: uv0, UV1: uv1, COLOR: colors, ...columns };
  const attributes = NAMES.reduce((flags, name) => flags | (sources[name] ? Attribute[name] : 0), 0);
  const vertices = viewVertices(rowScratch((positions.length / 3) * strideOf(attributes)), attributes);
  writeFloats(vertices, 0, positions, 3);
  for (const { name, at } of columnsOf(attributes)) {
    const values = sources[name] as Float32Array;
    WRITERS[name](vertices, at, values, (values.length / vertices.count) | 0);
  }
  return vertices;
}

const WRITERS = {
  NORMAL: writeDirections,
  TANGENT: writeDirections,
  UV0: writeFloats,
  UV1: writeFloats,
  COLOR: writeColors,
  SKIN0: writeWords,
  SKIN1: writeWords,
  MORPH: writeWords,
};

function writeWords({ words, stride }: Vertices, at: number, values: ArrayLike<number>, width: number): void {
  for (let i = 0; i < values.length; i++) words[Math.floor(i / width) * stride + at + (i % width)] = values[i];
}

function writeFloats({ floats, stride }: Vertices, at: number, values: Float32Array, width: number): void {
  for (let from = 0, to = at; from < values.length; from += width, to += stride) {
    // Adding zero turns -0 into 0, so that equal numbers have equal bits.
    for (let i = 0; i < width; i++) floats[to + i] = values[from + i] + 0;
  }
}

/** A fourth number is a tangent's handedness. */
function writeDirections({ words, stride }: Vertices, at: number, values: Float32Array, width: number): void {
  for (let from = 0, to = at; from < values.length; from += width, to += stride)
    words[to] = packOctahedral(values, from) | (width === 4 && values[from + 3] < 0 ? 1 << 24 : 0);
}

function writeColors({ words, stride }: Vertices, at: number, values: Float32Array, width: number): void {
  for (let from = 0, to = at; from < values.length; from += width, to += stride) {
    words[to] = packUnorm16(values[from], values[from + 1]);
    words[to + 1] = packUnorm16(values[from + 2], width === 4 ? values[from + 3] : 1);
  }
}

/** For each vertex its place: the first vertex at the same position. */
export function placesOf(vertices: Vertices): Uint32Array {
  return firstEqual(vertices, 3);
}

/** For each vertex, the first one whose first `width` words are the same. */
function firstEqual({ words, count, stride }: Vertices, width: number): Uint32Array {
  const mask = (1 << (33 - Math.clz32(count))) - 1;
  // Each entry is a vertex plus one.
  const table = tableScratch(mask + 1);
  const first = firstScratch(count);
  const bits = new Int32Array(words.buffer, words.byteOffset, words.length);
  for (let vertex = 0; vertex < count; vertex++) {
    const row = vertex * stride;
    let hash = 0;
    for (let i = 0; i < width; i++) {
      hash = Math.imul(hash ^ bits[row + i], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    let at = (Math.imul(hash, 0x85ebca6b) >>> 3) & mask;
    for (; table[at] !== 0; at = (at + 1) & mask) {
      const other = (table[at] - 1) * stride;
      let same = 0;
      while (same < width && bits[row + same] === bits[other + same]) same++;
      if (same === width) break;
    }
    table[at] ||= vertex + 1;
    first[vertex] = table[at] - 1;
  }
  return first;
}

/** Keeps one of each vertex that is used, in the order of first use. */
export function weld(vertices: Vertices, indices: Uint32Array): { vertices: Vertices; indices: Uint32Array } {
  const { words, stride } = vertices;
  const first = firstEqual(vertices, stride);
  // Each entry is a new index plus one.
  const numbers = numberScratch(vertices.count);
  const kept = keptScratch(words.length);
  const welded = indexScratch(indices.length);
  let count = 0;
  for (let i = 0; i < indices.length; i++) {
    const vertex = first[indices[i]];
    if (numbers[vertex] === 0) {
      for (let word = 0; word < stride; word++) kept[count * stride + word] = words[vertex * stride + word];
      numbers[vertex] = ++count;
    }
    welded[i] = numbers[vertex] - 1;
  }
  return { vertices: viewVertices(kept.subarray(0, count * stride), vertices.attributes), indices: welded };
}
