import { boundsOf, boxAround } from '../bounds.js';
import { unpackOctahedral } from '../quantize.js';
import { surfaceArea } from '../triangles.js';
import { columnsOf, type Vertices } from '../vertices.js';

/** A normal that turns by one radian over some distance counts as this share of that distance in error. */
const NORMAL_WEIGHT = 0.1;
const COLOR_WEIGHT = 1;
/** The edges after halving are longer than those that are measured. */
const UV_WEIGHT = 0.5;
const PALETTE_WEIGHT = 100;

/** Why a vertex must stay where it is. */
export const Hold = {
  /** Another group uses it. */
  SHARED: 1,
  /** It is on an open edge, which another mesh may continue. */
  OPEN: 2,
  /** Texture coordinates or colours jump there, so it may move only along the seam. */
  SEAM: 4,
} as const;

/** A group's triangles with vertices of their own, so that the work on it does not grow with the mesh. */
export interface Patch {
  indices: Uint32Array;
  /** Each vertex's index in the mesh. */
  sources: Uint32Array;
  positions: Float32Array;
  holds: Uint8Array;
  /** Half the diagonal of its box. */
  radius: number;
  /** As many for each vertex as there are weights. */
  attributes: Float32Array;
  weights: number[];
}

/** What is known of each of a mesh's vertices, while its levels are built. */
export interface Surface {
  vertices: Vertices;
  /** The first vertex at the same position. */
  places: Uint32Array;
  /** `Hold` flags, by place. */
  holds: Uint8Array;
  /** All zeros between calls. */
  scratch: Uint32Array;
}

export function extractPatch({ vertices, places, holds, scratch }: Surface, meshIndices: Uint32Array): Patch {
  const indices = new Uint32Array(meshIndices.length);
  const found = new Uint32Array(meshIndices.length);
  let count = 0;
  for (let i = 0; i < indices.length; i++) {
    const vertex = meshIndices[i];
    if (scratch[vertex] === 0) {
      found[count] = vertex;
      scratch[vertex] = ++count;
    }
    indices[i] = scratch[vertex] - 1;
  }
  const sources = found.subarray(0, count);
  const positions = new Float32Array(count * 3);
  const patchHolds = new Uint8Array(count);
  for (let i = 0; i < count; i++) {
    scratch[sources[i]] = 0;
    patchHolds[i] = holds[places[sources[i]]];
    for (let axis = 0; axis < 3; axis++) positions[i * 3 + axis] = vertices.floats[sources[i] * vertices.stride + axis];
  }
  const radius = Math.hypot(...boxAround(boundsOf(positions, 3)).extent);
  return { indices, sources, positions, radius, holds: patchHolds, ...weighAttributes(vertices, sources, indices) };
}

const WIDTHS = { NORMAL: 3, TANGENT: 0, UV0: 2, UV1: 2, COLOR: 4 } as const;

function weighAttributes(
  { words, floats, stride, attributes: flags }: Vertices,
  sources: Uint32Array,
  indices: Uint32Array,
) {
  const columns = columnsOf(flags).filter(({ name }) => WIDTHS[name] > 0);
  const width = columns.reduce((sum, { name }) => sum + WIDTHS[name], 0);
  const attributes = new Float32Array(sources.length * width);
  const weights: number[] = [];
  for (const { name, at } of columns) {
    const to = weights.length;
    let weight = name === 'NORMAL' ? NORMAL_WEIGHT : COLOR_WEIGHT;
    if (name === 'NORMAL') {
      for (let i = 0; i < sources.length; i++)
        unpackOctahedral(words[sources[i] * stride + at], attributes, i * width + to);
    } else if (name === 'COLOR') {
      const channels = new Uint16Array(words.buffer);
      for (let i = 0; i < sources.length * 4; i++) {
        attributes[(i >> 2) * width + to + (i & 3)] = channels[(sources[i >> 2] * stride + at) * 2 + (i & 3)] / 0xffff;
      }
    } else {
      const flat = new Float32Array(sources.length * 3);
      for (let i = 0; i < sources.length; i++) {
        for (let k = 0; k < 2; k++) {
          // Counted from the first vertex, since the simplifier squares them in single precision.
          flat[i * 3 + k] = floats[sources[i] * stride + at + k] - floats[sources[0] * stride + at + k];
          attributes[i * width + to + k] = flat[i * 3 + k];
        }
      }
      weight = uvWeight(indices, flat);
    }
    weights.push(...new Array(WIDTHS[name]).fill(weight));
  }
  return { attributes, weights };
}

/** Makes a texture that slides by some distance count as an error of that distance. */
function uvWeight(indices: Uint32Array, flat: Float32Array): number {
  const edge = Math.sqrt((surfaceArea(indices, flat, 3) * 12) / indices.length);
  // With no area, as in a palette, any change can be another colour.
  return edge > 0 ? UV_WEIGHT / edge : PALETTE_WEIGHT;
}
