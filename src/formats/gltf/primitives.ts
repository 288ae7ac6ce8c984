import type { GLTF } from '@gltf-transform/core';
import { checkInteger, checkNumbers } from '../../check.js';
import { type MeshSource, SKIN_SETS, type VertexArray } from '../model-data.js';
import type { Accessors, AccessorType, Indices } from './accessors.js';
import { broken, extension } from './document.js';
import { dracoCounts } from './draco-counts.js';

const TRIANGLES = 4;
const MORPHED = { positions: 'POSITION', normals: 'NORMAL', tangents: 'TANGENT' } as const;

/** The attributes that are read, but for texture coordinates and skins. */
const ATTRIBUTES: Attribute[] = [
  { name: 'positions', semantic: 'POSITION', types: ['VEC3'] },
  { name: 'normals', semantic: 'NORMAL', types: ['VEC3'] },
  { name: 'tangents', semantic: 'TANGENT', types: ['VEC4'] },
  { name: 'colors', semantic: 'COLOR_0', types: ['VEC3', 'VEC4'] },
];
const SKIN_ATTRIBUTES = SKIN_SETS.flatMap(([joints, weights], set): Attribute[] => [
  { name: joints, semantic: `JOINTS_${set}`, types: ['VEC4'] },
  { name: weights, semantic: `WEIGHTS_${set}`, types: ['VEC4'] },
]);

export interface Attribute {
  name: VertexArray;
  semantic: string;
  types: AccessorType[];
}

/** The attributes of a primitive whose material reads these two of the file's sets of texture coordinates. */
export function attributesFor(uvSets: number[]): Attribute[] {
  const uvs = (['uv0', 'uv1'] as const).map(
    (name, i): Attribute => ({ name, semantic: `TEXCOORD_${uvSets[i]}`, types: ['VEC2'] }),
  );
  return [...ATTRIBUTES, ...uvs];
}

interface DracoExtension {
  bufferView: number;
  attributes: Record<string, number>;
}

export interface Pose {
  weights: number[];
  jointCount?: number;
  /** How many morph targets are animated: all or none. */
  targetCount: number;
  hasCopies?: true;
}

export function readPrimitive(
  accessors: Accessors,
  primitive: GLTF.IMeshPrimitive,
  label: string,
  attributes: Attribute[],
  { weights, jointCount, targetCount, hasCopies }: Pose,
): MeshSource {
  const source: MeshSource = {
    label,
    jointCount,
    hasCopies,
    data: {},
    mode: checkInteger('mode', primitive.mode ?? TRIANGLES, 0, 6),
  };
  const draco = extension<DracoExtension>(primitive, 'KHR_draco_mesh_compression');
  if (draco) source.draco = { bytes: new Uint8Array(accessors.bytesOf(draco.bufferView)), attributes: {} };

  const vertexCount = accessors.describe(primitive.attributes.POSITION, ['VEC3']).count;
  for (const { name, semantic, types } of jointCount ? [...attributes, ...SKIN_ATTRIBUTES] : attributes) {
    const index = primitive.attributes[semantic];
    if (index === undefined) continue;
    const { componentType, normalized, count } = accessors.describe(index, types);
    if (count !== vertexCount) throw broken(`${semantic} has ${count} values, and POSITION ${vertexCount}`);
    const id = draco?.attributes[semantic];
    if (source.draco && id !== undefined) source.draco.attributes[name] = { id, componentType, normalized };
    else source.data[name] = accessors.floats(index, ...types);
  }
  checkNumbers('weights', weights);
  if (primitive.targets) source.offsets = morphOffsets(accessors, primitive.targets, weights, vertexCount);
  if (targetCount > 0 && primitive.targets?.length) {
    const deltas = (index?: number) =>
      index === undefined
        ? undefined
        : checkNumbers('a morph target', accessors.floats(index, 'VEC3'), vertexCount * 3);
    source.targets = Array.from({ length: targetCount }, (_, i) => {
      const { POSITION, NORMAL } = primitive.targets?.[i] ?? {};
      return { positions: deltas(POSITION), normals: deltas(NORMAL) };
    });
  }
  if (!draco && primitive.indices !== undefined) {
    const indices = accessors.indices(primitive.indices);
    source.data.indices = indices;
    if (indices.length < vertexCount) keepUsedVertices(source, indices, vertexCount);
  }
  accessors.allowance.spend(bytesFor(source, vertexCount));
  return source;
}

/** What a mesh takes once it is decoded. Each has copies of its own, however many share an accessor. */
function bytesFor({ data, draco, targets = [], jointCount = 0 }: MeshSource, vertexCount: number): number {
  const { faces = 0, points = 0 } = draco ? dracoCounts(draco.bytes) : {};
  const numbers = Object.values(data).reduce((sum, array) => sum + array.length, 0);
  const vertices = data.positions ? data.positions.length / 3 : vertexCount;
  const decoded = draco ? draco.bytes.length + faces * 12 + points * 16 * Object.keys(draco.attributes).length : 0;
  return numbers * 4 + decoded + targets.length * vertices * 16 + (targets.length + jointCount) * 32;
}

function morphOffsets(accessors: Accessors, targets: Record<string, number>[], weights: number[], vertices: number) {
  const offsets: MeshSource['offsets'] = {};
  for (const [i, target] of targets.entries()) {
    for (const [name, semantic] of Object.entries(MORPHED) as [keyof typeof MORPHED, string][]) {
      if (!weights[i] || target[semantic] === undefined) continue;
      const deltas = checkNumbers(`morph target ${i}`, accessors.floats(target[semantic], 'VEC3'), vertices * 3);
      accessors.allowance.spend(deltas.byteLength);
      offsets[name] ??= new Float32Array(deltas.length);
      for (let at = 0; at < deltas.length; at++) offsets[name][at] += deltas[at] * weights[i];
    }
  }
  return offsets;
}

/** Many primitives can index one long array of vertices. Each must then cost only what it uses. */
function keepUsedVertices(
  { data, offsets = {}, targets = [] }: MeshSource,
  indices: Indices,
  vertexCount: number,
): void {
  const renumbered = new Uint32Array(indices.length);
  data.indices = renumbered;
  const used = new Map<number, number>();
  indices.forEach((vertex, i) => {
    if (vertex >= vertexCount) throw broken(`indices[${i}] is ${vertex}, and there are ${vertexCount} vertices`);
    renumbered[i] = used.get(vertex) ?? used.size;
    used.set(vertex, renumbered[i]);
  });
  for (const arrays of [data, offsets, ...targets] as Record<string, Float32Array>[]) {
    for (const [name, values] of Object.entries(arrays)) {
      if (name === 'indices' || !values) continue;
      const width = values.length / vertexCount;
      const kept = new Float32Array(used.size * width);
      for (const [from, to] of used) for (let i = 0; i < width; i++) kept[to * width + i] = values[from * width + i];
      arrays[name] = kept;
    }
  }
}
