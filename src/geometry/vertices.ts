// Vertices as rows of words, in the form in which they are stored: a position as three floats, then each attribute.
import { Attribute, type AttributeName, STREAM_BITS } from './layout.js';
import type { CheckedMesh } from './mesh-data.js';
import { packOctahedral, packUnorm16 } from './quantize.js';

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
  bits: number;
}

const columnsByAttributes: Column[][] = [];

export function columnsOf(attributes: number): Column[] {
  let end = 3;
  columnsByAttributes[attributes] ??= (Object.keys(Attribute) as AttributeName[])
    .filter((name) => attributes & Attribute[name])
    .map((name) => {
      const at = end;
      end += Math.ceil(STREAM_BITS[name] / 32);
      return { name, at, bits: STREAM_BITS[name] };
    });
  return columnsByAttributes[attributes];
}

export function createVertices(count: number, attributes: number): Vertices {
  const stride = columnsOf(attributes).reduce((words, { bits }) => words + Math.ceil(bits / 32), 3);
  const words = new Uint32Array(count * stride);
  return { words, floats: new Float32Array(words.buffer), count, stride, attributes };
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

export function interleave({ positions, normals, tangents, uv0, uv1, colors }: CheckedMesh): Vertices {
  // Tangents mean nothing without the normals that they were made for.
  const sources = { NORMAL: normals, TANGENT: normals && tangents, UV0: uv0, UV1: uv1, COLOR: colors };
  const names = Object.keys(sources) as AttributeName[];
  const attributes = names.reduce((flags, name) => flags | (sources[name] ? Attribute[name] : 0), 0);
  const vertices = createVertices(positions.length / 3, attributes);
  const { words, floats, count, stride } = vertices;
  for (let i = 0; i < count; i++) {
    // Adding zero turns -0 into 0, so that equal numbers have equal bits.
    for (let axis = 0; axis < 3; axis++) floats[i * stride + axis] = positions[i * 3 + axis] + 0;
  }
  for (const { name, at } of columnsOf(attributes)) {
    const values = sources[name] as ArrayLike<number>;
    const width = values.length / count;
    for (let from = 0, to = at; from < values.length; from += width, to += stride) {
      if (name === 'NORMAL') words[to] = packOctahedral(values, from);
      else if (name === 'TANGENT') words[to] = packOctahedral(values, from) | (values[from + 3] < 0 ? 1 << 24 : 0);
      else if (name === 'COLOR') {
        words[to] = packUnorm16(values[from], values[from + 1]);
        words[to + 1] = packUnorm16(values[from + 2], width === 4 ? values[from + 3] : 1);
      } else {
        floats[to] = values[from] + 0;
        floats[to + 1] = values[from + 1] + 0;
      }
    }
  }
  return vertices;
}

/** For each vertex, the first one whose first `width` words are the same. A width of 3 compares positions. */
export function firstEqual({ words, count, stride }: Vertices, width: number): Uint32Array {
  const mask = 2 ** (33 - Math.clz32(count)) - 1;
  // Each entry is a vertex plus one.
  const table = new Uint32Array(mask + 1);
  const first = new Uint32Array(count);
  for (let vertex = 0; vertex < count; vertex++) {
    const row = vertex * stride;
    let hash = 0;
    for (let i = 0; i < width; i++) {
      hash = Math.imul(hash ^ words[row + i], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    let at = (Math.imul(hash, 0x85ebca6b) >>> 3) & mask;
    for (; table[at] !== 0; at = (at + 1) & mask) {
      const other = (table[at] - 1) * stride;
      let same = 0;
      while (same < width && words[row + same] === words[other + same]) same++;
      if (same === width) break;
    }
    table[at] ||= vertex + 1;
    first[vertex] = table[at] - 1;
  }
  return first;
}

/** Keeps one of each vertex that is used, in the order of first use. */
export function weld(vertices: Vertices, indices: Uint32Array): { vertices: Vertices; indices: Uint32Array } {
  const { stride } = vertices;
  const first = firstEqual(vertices, stride);
  const places = new Uint32Array(vertices.count);
  const welded = new Uint32Array(indices.length);
  let count = 0;
  for (let i = 0; i < indices.length; i++) {
    places[first[indices[i]]] ||= ++count;
    welded[i] = places[first[indices[i]]] - 1;
  }
  const kept = createVertices(count, vertices.attributes);
  for (let from = 0; from < places.length; from++) {
    for (let i = 0; places[from] > 0 && i < stride; i++)
      kept.words[(places[from] - 1) * stride + i] = vertices.words[from * stride + i];
  }
  return { vertices: kept, indices: welded };
}
