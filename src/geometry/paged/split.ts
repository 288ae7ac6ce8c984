// Cuts a mesh that is too large for one worker into tiles. It is the one step that sees all triangles, so its loops are few.
import { type Bounds, boundsOf, includePoint } from '../bounds.js';
import { finestStep } from '../grid.js';
import { type CheckedMesh, cornersOf, type MeshData } from '../mesh-data.js';
import { overlapsOf, Regions } from './regions.js';

/** About a third of a second's work. */
export const TILE_TRIANGLES = 2 ** 17;
/** Regions are found from this many primitives for each tile. */
const SAMPLES_PER_TILE = 256;
const ARRAYS = ['positions', 'normals', 'tangents', 'uv0', 'uv1', 'colors'] as const;

/** A part of a mesh, with vertices of its own. */
export interface Tile {
  data: MeshData;
  /** See `overlapsOf`. */
  overlaps: Float64Array;
}

/** Each primitive goes to the region that its first corner is in. `bounds` are the whole mesh's. */
export function* splitMesh(mesh: CheckedMesh): Generator<Tile & { bounds: Bounds }> {
  const { positions, indices, topology } = mesh;
  const corners = cornersOf(topology);
  const count = indices.length / corners;
  // Lines and points are drawn with two triangles each.
  const perTile = corners === 3 ? TILE_TRIANGLES : TILE_TRIANGLES / 2;
  const regions = new Regions(
    sample(mesh, corners, Math.ceil((count / perTile) * SAMPLES_PER_TILE)),
    SAMPLES_PER_TILE,
    0.5,
  );
  const regionOf = new Uint16Array(positions.length / 3);
  for (let vertex = 0; vertex < regionOf.length; vertex++) regionOf[vertex] = regions.find(positions, vertex * 3);
  const { order, ends } = sortByRegion(mesh, corners, regionOf, regions.boxes);
  const bounds = boundsOf(positions, 3);
  const numbers = new Int32Array(regionOf.length);
  for (let region = 0; region < ends.length; region++) {
    const listed = order.subarray(ends[region - 1] ?? 0, ends[region]);
    if (listed.length === 0) continue;
    const overlaps = overlapsOf(regions.boxes, region, finestStep(bounds));
    yield { data: extract(mesh, corners, listed, numbers), bounds, overlaps };
  }
}

function sample({ positions, indices }: CheckedMesh, corners: number, length: number): Float32Array {
  const points = new Float32Array(length * 3);
  for (let i = 0; i < length; i++) {
    // An even stride could fall in step with the rows of a grid.
    const primitive = Math.floor((((i + 0.5) * Math.SQRT2) % 1) * (indices.length / corners));
    points.set(positions.subarray(indices[primitive * corners] * 3, indices[primitive * corners] * 3 + 3), i * 3);
  }
  return points;
}

/** Also grows each box to hold the primitives that reach out of it. */
function sortByRegion({ positions, indices }: CheckedMesh, corners: number, regionOf: Uint16Array, boxes: Bounds[]) {
  const ends = new Uint32Array(boxes.length + 1);
  for (let i = 0; i < indices.length; i += corners) {
    const region = regionOf[indices[i]];
    ends[region + 1]++;
    for (let k = i + 1; k < i + corners; k++)
      if (regionOf[indices[k]] !== region) includePoint(boxes[region], positions, indices[k] * 3);
  }
  for (let region = 1; region < ends.length; region++) ends[region] += ends[region - 1];
  const order = new Uint32Array(indices.length / corners);
  for (let i = 0; i < order.length; i++) order[ends[regionOf[indices[i * corners]]]++] = i;
  return { order, ends: ends.subarray(0, boxes.length) };
}

/** `numbers` is all zeros between calls. */
function extract(mesh: CheckedMesh, corners: number, listed: Uint32Array, numbers: Int32Array): MeshData {
  const all = mesh.indices;
  const indices = new Uint32Array(listed.length * corners);
  const used = new Uint32Array(indices.length);
  let count = 0;
  for (let i = 0, to = 0; i < listed.length; i++) {
    for (let from = listed[i] * corners, end = from + corners; from < end; from++) {
      const vertex = all[from];
      if (numbers[vertex] === 0) {
        used[count] = vertex;
        numbers[vertex] = ++count;
      }
      indices[to++] = numbers[vertex] - 1;
    }
  }
  for (let i = 0; i < count; i++) numbers[used[i]] = 0;
  const data: MeshData = { positions: [], indices, topology: mesh.topology };
  for (const name of ARRAYS) {
    const values = mesh[name];
    if (values) data[name] = gather(values, values.length / numbers.length, used.subarray(0, count));
  }
  return data;
}

function gather(values: Float32Array, width: number, used: Uint32Array): Float32Array {
  const out = new Float32Array(used.length * width);
  for (let i = 0, to = 0; i < used.length; i++) {
    for (let from = used[i] * width, end = from + width; from < end; from++) out[to++] = values[from];
  }
  return out;
}
