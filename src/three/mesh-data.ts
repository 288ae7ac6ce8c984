// A range of a BufferGeometry as Drawless's plain arrays.
import type { MeshData } from 'drawless';
import type { BufferAttribute, BufferGeometry, InterleavedBufferAttribute } from 'three/webgpu';
import { refuse } from './notice.js';

export type Attribute = BufferAttribute | InterleavedBufferAttribute;
export type Primitive = 'triangles' | 'lines' | 'strip' | 'points';

/** What three.js keeps in a material, and Drawless in a mesh. */
export interface Style {
  hasNormals: boolean;
  hasColors: boolean;
  isBackSide: boolean;
}

/** In indices or, without any, in vertices. */
export interface Range {
  start: number;
  count: number;
}

const CORNERS = { triangles: 3, lines: 2, strip: 1, points: 1 };

/** Undefined if the range holds no whole primitive. */
export function meshDataOf(
  geometry: BufferGeometry,
  primitive: Primitive,
  range: Range,
  { hasNormals, hasColors, isBackSide }: Style,
): MeshData | undefined {
  const { position, normal, tangent, uv, uv1, color } = geometry.attributes;
  const indices = position ? indicesOf(geometry, primitive, range) : [];
  if (indices.length === 0) return undefined;
  // Groups and batches are small parts of large buffers, so only the vertices that they span are read.
  let [start, last] = [Infinity, 0];
  for (const index of indices) {
    start = Math.min(start, index);
    last = Math.max(last, index);
  }
  for (let i = 0; i < indices.length; i++) indices[i] -= start;
  const span = { start, count: last - start + 1 };
  const read = (attribute: Attribute | undefined, size: number) => attribute && floatsOf(attribute, size, span);

  const normals = hasNormals ? read(normal, 3) : undefined;
  const colors = hasColors ? read(color, color?.itemSize === 4 ? 4 : 3) : undefined;
  if (colors?.some((value) => value > 1)) refuse('it has vertex colours above 1');
  return {
    topology: primitive === 'strip' ? 'lines' : primitive,
    indices: isBackSide && primitive === 'triangles' ? indices.reverse() : indices,
    positions: floatsOf(position, 3, span),
    normals: isBackSide ? normals?.map((value) => -value) : normals,
    tangents: normals && read(tangent, 4),
    uv0: read(uv, 2),
    uv1: read(uv1, 2),
    colors,
  };
}

function indicesOf({ index, attributes }: BufferGeometry, primitive: Primitive, range: Range): Uint32Array {
  const given = Math.max(Math.min(range.count, (index ?? attributes.position).count - range.start), 0);
  const isStrip = primitive === 'strip';
  const indices = new Uint32Array(isStrip ? Math.max(given - 1, 0) * 2 : given - (given % CORNERS[primitive]));
  for (let i = 0; i < indices.length; i++) {
    const at = range.start + (isStrip ? (i + 1) >> 1 : i);
    indices[i] = index ? index.array[at] : at;
  }
  return indices;
}

/** The attribute's own getters undo interleaving, normalising and half floats. */
export function floatsOf(attribute: Attribute, size: number, { start, count }: Range): Float32Array {
  if (start + count > attribute.count) refuse('it uses more vertices or instances than an attribute holds');
  const floats = new Float32Array(count * size);
  const getters = [attribute.getX, attribute.getY, attribute.getZ, attribute.getW];
  getters.slice(0, Math.min(size, attribute.itemSize)).forEach((get, component) => {
    for (let i = 0; i < count; i++) floats[i * size + component] = get.call(attribute, start + i);
  });
  return floats;
}
