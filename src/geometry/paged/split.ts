// Cuts a mesh that is too large for one worker into tiles. It is the one step that sees all triangles, so its loops are few.

import { type Bounds, boundsOf, emptyBounds, includePoint } from '../bounds.js';
import { concatenate } from '../clusters.js';
import { gather } from '../gather.js';
import { finestStep } from '../grid.js';
import { type CheckedMesh, cornersOf, type MeshData, sequence } from '../mesh-data.js';
import { scratch } from '../scratch.js';
import { overlapsOf, Regions } from './regions.js';

/** About a third of a second's work. */
export const TILE_TRIANGLES = 2 ** 17;
/** Regions are found from this many primitives for each tile. */
const SAMPLES_PER_TILE = 64;
/** So many vertices stay in the cache for all three axes. */
const STRETCH = 4096;
const ARRAYS = ['positions', 'normals', 'tangents', 'uv0', 'uv1', 'colors'] as const;

const [indexScratch, usedScratch] = [scratch(Uint32Array), scratch(Uint32Array)];

/** A part of a mesh, with vertices of its own. */
export interface Tile {
  data: MeshData;
  /** See `overlapsOf`. */
  overlaps: Float64Array;
}

/** Each primitive goes to the region that its first corner is in. `bounds` are the whole mesh's. A tile is good until the next. */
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
  const regionOf = placeVertices(positions, regions);
  const bounds = boundsOfUsed(mesh);
  const runs = findRuns(mesh, corners, regionOf, regions.boxes);
  const numbers = new Int32Array(regionOf.length);
  for (const [region, own] of runs.entries()) {
    if (own.length === 0) continue;
    const overlaps = overlapsOf(regions.boxes, region, finestStep(bounds));
    yield { data: extract(mesh, own, numbers), bounds, overlaps };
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

/** A vertex is mostly in the region of the one before it. */
function placeVertices(positions: Float32Array, regions: Regions): Uint16Array {
  const regionOf = new Uint16Array(positions.length / 3);
  for (let first = 0; first < regionOf.length; ) {
    const region = regions.find(positions, first * 3);
    const { min, max } = regions.boxes[region];
    const { 0: x0, 1: y0, 2: z0 } = min;
    const { 0: x1, 1: y1, 2: z1 } = max;
    for (let isInside = true; isInside; ) {
      regionOf[first++] = region;
      const x = positions[first * 3];
      const y = positions[first * 3 + 1];
      const z = positions[first * 3 + 2];
      isInside = x >= x0 && x < x1 && y >= y0 && y < y1 && z >= z0 && z < z1;
    }
  }
  return regionOf;
}

/** A scan can have stray vertices that no face uses, and the box sets the grid that all are snapped to. */
function boundsOfUsed({ positions, indices }: CheckedMesh): Bounds {
  const isUsed = new Uint8Array(positions.length / 3);
  for (let i = 0; i < indices.length; i++) isUsed[indices[i]] = 1;
  const bounds = emptyBounds();
  for (let first = 0; first < isUsed.length; first += STRETCH) {
    const flags = isUsed.subarray(first, first + STRETCH);
    const listed = flags.includes(0) ? sequence(flags.length).filter((i) => flags[i]) : undefined;
    if (listed?.length === 0) continue;
    const { min, max } = boundsOf(positions.subarray(first * 3, (first + STRETCH) * 3), 3, listed);
    includePoint(bounds, min, 0);
    includePoint(bounds, max, 0);
  }
  return bounds;
}

/** For each region, where each run of its indices starts and ends. Also grows each box to hold what reaches out of it. */
function findRuns(
  { positions, indices }: CheckedMesh,
  corners: number,
  regionOf: Uint16Array,
  boxes: Bounds[],
): Uint32Array[] {
  const runs = boxes.map((): Uint32Array => new Uint32Array(64));
  const lengths = new Uint32Array(boxes.length);
  for (let i = 0; i < indices.length; ) {
    const region = regionOf[indices[i]];
    if (lengths[region] === runs[region].length) runs[region] = concatenate([runs[region], runs[region]]);
    runs[region][lengths[region]++] = i;
    do {
      const end = i + corners;
      while (++i < end) if (regionOf[indices[i]] !== region) includePoint(boxes[region], positions, indices[i] * 3);
    } while (i < indices.length && regionOf[indices[i]] === region);
    runs[region][lengths[region]++] = i;
  }
  return runs.map((own, region) => own.subarray(0, lengths[region]));
}

/** The result is good until the next call. `numbers` is all zeros between calls. */
function extract(mesh: CheckedMesh, runs: Uint32Array, numbers: Int32Array): MeshData {
  const all = mesh.indices;
  const indices = indexScratch(runs.reduce((sum, at, i) => sum + (i % 2 ? at : -at), 0));
  const used = usedScratch(indices.length);
  let count = 0;
  for (let run = 0, to = 0; run < runs.length; run += 2) {
    for (let from = runs[run], end = runs[run + 1]; from < end; from++) {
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
