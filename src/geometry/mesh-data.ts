import { checkChoice, checkNumbers, invalid } from '../check.js';
import { scratch } from './scratch.js';

const CORNERS = { triangles: 3, lines: 2, points: 1 } as const;
export type Topology = keyof typeof CORNERS;

/** A mesh as plain arrays. Front faces wind counter-clockwise. */
export interface MeshData {
  /** x, y, z for each vertex. Far from the origin they keep their detail, unless they are a Float32Array. */
  positions: ArrayLike<number>;
  /** Without indices, the vertices are taken in order. */
  indices?: ArrayLike<number>;
  /** Without normals, triangles are shaded flat, and lines and points are unlit. */
  normals?: ArrayLike<number>;
  /** x, y, z and handedness. Without tangents, a normal map follows each triangle's texture coordinates. */
  tangents?: ArrayLike<number>;
  uv0?: ArrayLike<number>;
  uv1?: ArrayLike<number>;
  /** Linear RGB or RGBA from 0 to 1, multiplied with the base colour. */
  colors?: ArrayLike<number>;
  /** Default 'triangles'. A material gives lines and points their width. */
  topology?: Topology;
}

const COMPONENTS = { normals: [3], tangents: [4], uv0: [2], uv1: [2], colors: [3, 4] } as const;
export const TOPOLOGIES = Object.keys(CORNERS) as Topology[];

export interface CheckedMesh extends Record<keyof typeof COMPONENTS, Float32Array | undefined> {
  positions: Float32Array;
  indices: Uint32Array;
  topology: Topology;
}

export function cornersOf(topology: Topology): number {
  return CORNERS[topology];
}

export function sequence(count: number): Uint32Array {
  const indices = new Uint32Array(count);
  for (let i = 0; i < count; i++) indices[i] = i;
  return indices;
}

/** Refuses arrays that do not fit together, and fills in the defaults. Converted indices are good until the next call. */
export function checkMesh(data: MeshData): CheckedMesh {
  const topology = checkChoice('topology', data?.topology ?? 'triangles', TOPOLOGIES);
  const positions = checkFloats('positions', data?.positions, []);
  const vertexCount = positions.length / 3;
  if (!Number.isInteger(vertexCount)) {
    throw invalid(`positions must hold 3 numbers for each vertex, and holds ${positions.length}`);
  }
  const attribute = (name: keyof typeof COMPONENTS) =>
    data[name]
      ? checkFloats(
          name,
          data[name],
          COMPONENTS[name].map((count) => count * vertexCount),
        )
      : undefined;
  return {
    topology,
    positions,
    normals: attribute('normals'),
    tangents: attribute('tangents'),
    uv0: attribute('uv0'),
    uv1: attribute('uv1'),
    colors: attribute('colors'),
    indices: checkIndices(data.indices, vertexCount, topology),
  };
}

function checkFloats(name: string, values: ArrayLike<number>, lengths: number[]): Float32Array {
  const fits = values instanceof Float32Array && (lengths.length === 0 || lengths.includes(values.length));
  // A loop that sees one type of array is several times as fast, and numbers whose sum is finite are all finite.
  return fits && Number.isFinite(sumOf(values)) ? values : new Float32Array(checkNumbers(name, values, ...lengths));
}

function sumOf(values: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}

const indexScratch = scratch(Uint32Array);

function checkIndices(given: ArrayLike<number> | undefined, vertexCount: number, topology: Topology): Uint32Array {
  const indices = given ?? sequence(vertexCount);
  if (indices.length === 0 || indices.length % CORNERS[topology] !== 0) {
    const found = `${indices.length} ${given ? 'indices' : 'vertices'}`;
    throw invalid(`${found} do not make whole ${topology}: each takes ${CORNERS[topology]}, and a mesh needs one`);
  }
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] >>> 0 !== indices[i] || indices[i] >= vertexCount) {
      throw invalid(`indices[${i}] is ${indices[i]}, and there are ${vertexCount} vertices`);
    }
  }
  if (indices instanceof Uint32Array) return indices;
  const converted = indexScratch(indices.length);
  converted.set(indices);
  return converted;
}
