import { checkChoice, checkNumbers, invalid } from '../check.js';

const CORNERS = { triangles: 3, lines: 2, points: 1 } as const;
export type Topology = keyof typeof CORNERS;

/** A mesh as plain arrays. Front faces wind counter-clockwise. */
export interface MeshData {
  /** x, y, z for each vertex, in single precision: put a distant mesh's offset in its node. */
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
  /** Default 'triangles'. Lines and points are one pixel wide. */
  topology?: Topology;
}

export interface CheckedMesh extends MeshData {
  positions: Float32Array;
  indices: Uint32Array;
  topology: Topology;
}

const COMPONENTS = { normals: [3], tangents: [4], uv0: [2], uv1: [2], colors: [3, 4] } as const;

export function cornersOf(topology: Topology): number {
  return CORNERS[topology];
}

export function sequence(count: number): Uint32Array {
  const indices = new Uint32Array(count);
  for (let i = 0; i < count; i++) indices[i] = i;
  return indices;
}

/** Refuses arrays that do not fit together, and fills in the defaults. */
export function checkMesh(data: MeshData): CheckedMesh {
  const topology = checkChoice('topology', data?.topology ?? 'triangles', Object.keys(CORNERS) as Topology[]);
  const vertexCount = checkNumbers('positions', data?.positions).length / 3;
  if (!Number.isInteger(vertexCount)) {
    throw invalid(`positions must hold 3 numbers for each vertex, and holds ${data.positions.length}`);
  }
  for (const [name, components] of Object.entries(COMPONENTS)) {
    const values = data[name as keyof typeof COMPONENTS];
    if (values) checkNumbers(name, values, ...components.map((count) => count * vertexCount));
  }
  const indices = data.indices ?? sequence(vertexCount);
  if (indices.length === 0 || indices.length % CORNERS[topology] !== 0) {
    const found = `${indices.length} ${data.indices ? 'indices' : 'vertices'}`;
    throw invalid(`${found} do not make whole ${topology}: each takes ${CORNERS[topology]}, and a mesh needs one`);
  }
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] >>> 0 !== indices[i] || indices[i] >= vertexCount) {
      throw invalid(`indices[${i}] is ${indices[i]}, and there are ${vertexCount} vertices`);
    }
  }
  return {
    ...data,
    topology,
    positions: data.positions instanceof Float32Array ? data.positions : Float32Array.from(data.positions),
    indices: indices instanceof Uint32Array ? indices : Uint32Array.from(indices),
  };
}
