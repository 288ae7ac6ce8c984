// A base mesh of triangles as one array, in which it waits for a worker to build its levels.
import { defineStruct } from '../gpu/struct.js';
import type { BaseMesh } from './base-mesh.js';
import { boundsOf } from './bounds.js';
import { strideOf, viewVertices } from './vertices.js';

/** A `Header`, then the vertices, the ends of the clusters and the indices. */
export type StoredMesh = Uint32Array;

const Header = defineStruct('Header', {
  vertices: 'u32',
  attributes: 'u32',
  clusters: 'u32',
  gridExponent: 'u32',
  closed: 'u32',
});

export function storeMesh({ vertices, indices, clusterEnds, gridStep, closed }: BaseMesh): StoredMesh {
  const endsAt = Header.words + vertices.words.length;
  const words = new Uint32Array(endsAt + clusterEnds.length + indices.length);
  words[Header.at.vertices] = vertices.count;
  words[Header.at.attributes] = vertices.attributes;
  words[Header.at.clusters] = clusterEnds.length;
  words[Header.at.gridExponent] = Math.round(Math.log2(gridStep));
  words[Header.at.closed] = Number(closed);
  words.set(vertices.words, Header.words);
  words.set(clusterEnds, endsAt);
  words.set(indices, endsAt + clusterEnds.length);
  return words;
}

/** The result shares the array's memory. */
export function openMesh(words: StoredMesh): BaseMesh {
  const attributes = words[Header.at.attributes];
  const endsAt = Header.words + words[Header.at.vertices] * strideOf(attributes);
  const indicesAt = endsAt + words[Header.at.clusters];
  const vertices = viewVertices(words.subarray(Header.words, endsAt), attributes);
  return {
    topology: 'triangles',
    vertices,
    indices: words.subarray(indicesAt),
    clusterEnds: Array.from(words.subarray(endsAt, indicesAt)),
    bounds: boundsOf(vertices.floats, vertices.stride),
    closed: words[Header.at.closed] === 1,
    gridStep: 2 ** (words[Header.at.gridExponent] | 0),
  };
}
