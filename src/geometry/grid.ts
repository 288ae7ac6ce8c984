// Positions are snapped to a grid that all of a mesh's clusters share, so that each needs few bits and none cracks.
import type { Bounds } from './bounds.js';
import { Attribute } from './layout.js';
import { squaredDistance } from './triangles.js';
import type { Vertices } from './vertices.js';

/** A vertex moves at most half a step: one pixel when a typical edge is a thousand long. */
const STEPS_PER_EDGE = 512;
const STEPS_PER_MESH = 2 ** 14;
/** Flat shading shows a moved vertex sooner, and leaves the normals' bits to spend. */
const FINER_WITHOUT_NORMALS = 2 ** 7;
/** Boxes and slabs meet their neighbours exactly, and cost too little to matter. */
const MAX_EXACT_TRIANGLES = 64;
const EDGE_SAMPLES = 1024;

function longestSide({ min, max }: Bounds): number {
  return Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2], 1e-25);
}

/** As fine as a float is at the mesh's size. Every position is a multiple of it. */
export function finestStep(bounds: Bounds): number {
  return 2 ** (Math.floor(Math.log2(longestSide(bounds))) - 23);
}

/** Vertices on open edges keep their precision, since another mesh may continue there. Only surfaces have `places`. */
export function snapToGrid(
  vertices: Vertices,
  bounds: Bounds,
  indices: Uint32Array,
  places?: Uint32Array,
  open?: Int32Array,
): void {
  const { floats, count, stride } = vertices;
  const fine = finestStep(bounds);
  const coarse =
    open && indices.length > MAX_EXACT_TRIANGLES * 3 ? Math.max(stepFor(vertices, indices, bounds), fine) : fine;
  for (let vertex = 0; vertex < count; vertex++) {
    const step = places && open && open[places[vertex]] === 0 ? coarse : fine;
    for (let at = vertex * stride; at < vertex * stride + 3; at++) floats[at] = snap(floats[at], step);
  }
}

/** Never -0, so that equal positions have equal bits. */
export function snap(value: number, step: number): number {
  return Math.floor(value / step + 0.5) * step + 0;
}

function stepFor({ floats, stride, attributes }: Vertices, indices: Uint32Array, bounds: Bounds): number {
  let logSum = 0;
  let edges = 0;
  const skip = Math.ceil(indices.length / EDGE_SAMPLES / 3) * 3 + 1;
  for (let i = 0; i < indices.length; i += skip) {
    const a = indices[i] * stride;
    const b = indices[i % 3 === 2 ? i - 2 : i + 1] * stride;
    const squared = squaredDistance(floats, a, b);
    if (squared === 0) continue;
    logSum += Math.log2(squared) / 2;
    edges++;
  }
  const typicalEdge = edges > 0 ? 2 ** (logSum / edges) : 0;
  const step = Math.min(typicalEdge / STEPS_PER_EDGE, longestSide(bounds) / STEPS_PER_MESH);
  return 2 ** Math.floor(Math.log2(attributes & Attribute.NORMAL ? step : step / FINER_WITHOUT_NORMALS));
}
