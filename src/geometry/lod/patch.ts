import { boundsOf, boxAround } from '../bounds.js';
import { unpackOctahedral } from '../quantize.js';
import { scratch } from '../scratch.js';
import { surfaceArea } from '../triangles.js';
import { columnsOf, type Vertices } from '../vertices.js';

/** A normal that turns by one radian over some distance counts as this share of that distance in error. */
const NORMAL_WEIGHT = 0.1;
/** Where the normals were made from the faces of a scan, whose fine relief shows in nothing but its shading. */
const RELIEF_WEIGHT = 0.3;
const COLOR_WEIGHT = 1;
const SKIN_WEIGHT = 0.5;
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
  /** Another tile may use it, so it is shared at every level. */
  BORDER: 8,
} as const;

/** A group's triangles with vertices of their own, so that the work on it does not grow with the mesh. */
export interface Patch {
  indices: Uint32Array;
  /** Each vertex's index in the mesh. */
  sources: Uint32Array;
  positions: Float32Array;
  /** The patch's first vertex at the same position. */
  places: Uint32Array;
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
  /** Whether the normals stand for flat shading. */
  hasRelief: boolean;
  /** The first vertex at the same position. */
  places: Uint32Array;
  /** `Hold` flags, by place. */
  holds: Uint8Array;
  /** All zeros between calls. */
  numbers: Uint32Array;
}

const [indexScratch, sourceScratch, placeScratch] = [0, 1, 2].map(() => scratch(Uint32Array));
const [positionScratch, attributeScratch] = [0, 1].map(() => scratch(Float32Array));
const holdScratch = scratch(Uint8Array);

/** The result is good until the next call. */
export function extractPatch(
  { vertices, hasRelief, places, holds, numbers }: Surface,
  meshIndices: Uint32Array,
): Patch {
  const indices = indexScratch(meshIndices.length);
  const found = sourceScratch(meshIndices.length);
  let count = 0;
  for (let i = 0; i < indices.length; i++) {
    const vertex = meshIndices[i];
    if (numbers[vertex] === 0) {
      found[count] = vertex;
      numbers[vertex] = ++count;
    }
    indices[i] = numbers[vertex] - 1;
  }
  const sources = found.subarray(0, count);
  const positions = positionScratch(count * 3);
  const patchHolds = holdScratch(count);
  const patchPlaces = placeScratch(count);
  for (let i = 0; i < count; i++) numbers[sources[i]] = 0;
  for (let i = 0; i < count; i++) {
    const place = places[sources[i]];
    numbers[place] ||= i + 1;
    patchPlaces[i] = numbers[place] - 1;
    patchHolds[i] = holds[place];
    for (let axis = 0; axis < 3; axis++) positions[i * 3 + axis] = vertices.floats[sources[i] * vertices.stride + axis];
  }
  for (let i = 0; i < count; i++) numbers[places[sources[i]]] = 0;
  const radius = Math.hypot(...boxAround(boundsOf(positions, 3)).extent);
  const { attributes, weights } = weighAttributes(
    vertices,
    sources,
    indices,
    positions,
    hasRelief ? RELIEF_WEIGHT : NORMAL_WEIGHT,
  );
  return { indices, sources, positions, places: patchPlaces, radius, holds: patchHolds, attributes, weights };
}

const WIDTHS = { NORMAL: 3, TANGENT: 0, UV0: 2, UV1: 2, COLOR: 4, SKIN0: 3, SKIN1: 0, MORPH: 3 } as const;

function weighAttributes(
  { words, floats, stride, attributes: flags }: Vertices,
  sources: Uint32Array,
  indices: Uint32Array,
  positions: Float32Array,
  normalWeight: number,
) {
  const columns = columnsOf(flags).filter(({ name }) => WIDTHS[name] > 0);
  const width = columns.reduce((sum, { name }) => sum + WIDTHS[name], 0);
  const attributes = attributeScratch(sources.length * width);
  const weights: number[] = [];
  for (const { name, at } of columns) {
    const to = weights.length;
    let weight = name === 'NORMAL' ? normalWeight : COLOR_WEIGHT;
    if (name === 'NORMAL') {
      for (let i = 0; i < sources.length; i++)
        unpackOctahedral(words[sources[i] * stride + at], attributes, i * width + to);
    } else if (name === 'COLOR') {
      const channels = new Uint16Array(words.buffer, words.byteOffset);
      for (let i = 0; i < sources.length * 4; i++) {
        attributes[(i >> 2) * width + to + (i & 3)] = channels[(sources[i >> 2] * stride + at) * 2 + (i & 3)] / 0xffff;
      }
    } else if (name === 'SKIN0') {
      // Each joint stands for a direction of its own, so that a change of weights counts like a bend.
      weight = SKIN_WEIGHT;
      for (let i = 0; i < sources.length * 4; i++) {
        const influence = words[sources[i >> 2] * stride + at + (i & 3)];
        for (let axis = 0; axis < 3; axis++)
          attributes[(i >> 2) * width + to + axis] +=
            (Math.sin((influence & 0xffff) * (axis + 1) * 2.4) * (influence >>> 16)) / 0xffff;
      }
    } else if (name === 'MORPH') {
      weight = uvWeight(indices, positions);
      for (let i = 0; i < sources.length; i++)
        for (let axis = 0; axis < 3; axis++)
          attributes[i * width + to + axis] = floats[sources[i] * stride + at + 1 + axis];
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

/** Makes a texture that slides, or a morph that moves, by some distance count as an error of that distance. */
function uvWeight(indices: Uint32Array, flat: Float32Array): number {
  const edge = Math.sqrt((surfaceArea(indices, flat, 3) * 12) / indices.length);
  // With no area, as in a palette, any change can be another colour.
  return edge > 0 ? UV_WEIGHT / edge : PALETTE_WEIGHT;
}
