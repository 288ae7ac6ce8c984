import type { GLTF } from '@gltf-transform/core';
import { checkInteger, checkNumbers } from '../../check.js';
import { type MeshSource, SKIN_SETS, type VertexArray } from '../model-data.js';
import type { Accessors, AccessorType } from './accessors.js';
import { broken, extension } from './document.js';

const TRIANGLES = 4;
const MORPHED = { positions: 'POSITION', normals: 'NORMAL', tangents: 'TANGENT' } as const;

interface DracoExtension {
  bufferView: number;
  attributes: Record<string, number>;
}

export interface Pose {
  weights: number[];
  joints?: Float64Array;
}

/** `uvSets` are the file's two sets of texture coordinates that the primitive's material reads. */
export function readPrimitive(
  accessors: Accessors,
  primitive: GLTF.IMeshPrimitive,
  { label, uvSets, weights, joints }: { label: string; uvSets: number[] } & Pose,
): MeshSource {
  const semantics: [VertexArray, string, AccessorType[]][] = [
    ['positions', 'POSITION', ['VEC3']],
    ['normals', 'NORMAL', ['VEC3']],
    ['tangents', 'TANGENT', ['VEC4']],
    ['uv0', `TEXCOORD_${uvSets[0]}`, ['VEC2']],
    ['uv1', `TEXCOORD_${uvSets[1]}`, ['VEC2']],
    ['colors', 'COLOR_0', ['VEC3', 'VEC4']],
  ];
  for (const [set, [jointsName, weightsName]] of joints ? SKIN_SETS.entries() : []) {
    semantics.push([jointsName, `JOINTS_${set}`, ['VEC4']], [weightsName, `WEIGHTS_${set}`, ['VEC4']]);
  }
  const source: MeshSource = { label, joints, data: {}, mode: checkInteger('mode', primitive.mode ?? TRIANGLES, 0, 6) };
  const draco = extension<DracoExtension>(primitive, 'KHR_draco_mesh_compression');
  if (draco) source.draco = { bytes: new Uint8Array(accessors.bytesOf(draco.bufferView)), attributes: {} };

  const vertexCount = accessors.describe(primitive.attributes.POSITION, ['VEC3']).count;
  for (const [name, semantic, types] of semantics) {
    const index = primitive.attributes[semantic];
    if (index === undefined) continue;
    const { componentType, normalized, count } = accessors.describe(index, types);
    if (count !== vertexCount) throw broken(`${semantic} has ${count} values, and POSITION ${vertexCount}`);
    const id = draco?.attributes[semantic];
    if (source.draco && id !== undefined) source.draco.attributes[name] = { id, componentType, normalized };
    else source.data[name] = accessors.floats(index, ...types);
  }
  source.offsets = morphOffsets(accessors, primitive, checkNumbers('weights', weights), vertexCount);
  if (!draco && primitive.indices !== undefined) {
    const indices = accessors.indices(primitive.indices);
    source.data.indices = indices;
    if (indices.length < vertexCount) keepUsedVertices(source, indices, vertexCount);
  }
  return source;
}

function morphOffsets(
  accessors: Accessors,
  { targets = [] }: GLTF.IMeshPrimitive,
  weights: number[],
  vertices: number,
) {
  const offsets: MeshSource['offsets'] = {};
  for (const [i, target] of targets.entries()) {
    for (const [name, semantic] of Object.entries(MORPHED) as [keyof typeof MORPHED, string][]) {
      if (!weights[i] || target[semantic] === undefined) continue;
      const deltas = checkNumbers(`morph target ${i}`, accessors.floats(target[semantic], 'VEC3'), vertices * 3);
      offsets[name] ??= new Float32Array(deltas.length);
      for (let at = 0; at < deltas.length; at++) offsets[name][at] += deltas[at] * weights[i];
    }
  }
  return offsets;
}

/** Many primitives can index one long array of vertices. Each must then cost only what it uses. */
function keepUsedVertices({ data, offsets }: MeshSource, indices: Uint32Array, vertexCount: number): void {
  const used = new Map<number, number>();
  indices.forEach((vertex, i) => {
    if (vertex >= vertexCount) throw broken(`indices[${i}] is ${vertex}, and there are ${vertexCount} vertices`);
    indices[i] = used.get(vertex) ?? used.size;
    used.set(vertex, indices[i]);
  });
  for (const arrays of [data, offsets] as Record<string, Float32Array>[]) {
    for (const [name, values] of Object.entries(arrays)) {
      if (name === 'indices') continue;
      const width = values.length / vertexCount;
      const kept = new Float32Array(used.size * width);
      for (const [from, to] of used) for (let i = 0; i < width; i++) kept[to * width + i] = values[from * width + i];
      arrays[name] = kept;
    }
  }
}
