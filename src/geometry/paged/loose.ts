// The coarsest clusters of a tile go on to the next stage, where other tiles' join them. Each travels as one array.
import { defineStruct } from '../../gpu/struct.js';
import type { BaseMesh } from '../base-mesh.js';
import { type Bounds, boundsOf, emptyBounds, includePoint, type Vec3 } from '../bounds.js';
import { clustersOf } from '../clusters.js';
import { Attribute } from '../layout.js';
import { clusterOf, type LodCluster, type LodSphere } from '../lod/spheres.js';
import { strideOf, viewVertices, weld } from '../vertices.js';
import { overlapsOf, Regions } from './regions.js';

/** A `Header`, its vertices, the normals that were made for them or zeros, and a byte for each index. */
export type LooseCluster = Uint32Array;

const Header = defineStruct('Header', {
  center: 'vec3f',
  radius: 'f32',
  min: 'vec3f',
  error: 'f32',
  max: 'vec3f',
  page: 'u32',
  vertices: 'u32',
  indices: 'u32',
  attributes: 'u32',
  /** Whether normals were made for it. They are kept apart, since other tiles may have none. */
  isSmooth: 'u32',
});

/** A stage with no more than this is the last. */
const GROUP_CLUSTERS = 640;
/** Stage by stage; see `Regions`. The first stage's is a half. */
const SHARES = [0.41, 0.57, 0.45];

function floatsOf(words: Uint32Array): Float32Array {
  return new Float32Array(words.buffer, words.byteOffset, words.length);
}

export function loosen({ vertices, facetErrors }: BaseMesh, { indices, source }: LodCluster): LooseCluster {
  const used = Uint32Array.from(new Set(indices));
  const attributes = vertices.attributes & ~(facetErrors ? Attribute.NORMAL : 0);
  const stride = strideOf(attributes);
  const normalsAt = Header.words + used.length * stride;
  const indicesAt = normalsAt + used.length;
  const u32 = new Uint32Array(indicesAt + Math.ceil(indices.length / 4));
  Header.write({ u32, f32: floatsOf(u32) }, 0, {
    ...source,
    ...boundsOf(vertices.floats, vertices.stride, used),
    vertices: used.length,
    indices: indices.length,
    attributes,
    isSmooth: Number(facetErrors !== undefined),
  });
  const local = new Map<number, number>();
  for (let i = 0; i < used.length; i++) {
    local.set(used[i], i);
    // The normal is the first column after the position.
    if (facetErrors) u32[normalsAt + i] = vertices.words[used[i] * vertices.stride + 3];
    for (let word = 0; word < stride; word++)
      u32[Header.words + i * stride + word] =
        vertices.words[used[i] * vertices.stride + word + (word < 3 ? 0 : vertices.stride - stride)];
  }
  new Uint8Array(u32.buffer, indicesAt * 4).set(indices.map((vertex) => local.get(vertex) as number));
  return u32;
}

/** Welds clusters into one mesh again. It has `normals` to put back if most of them had. */
export function join(loose: readonly LooseCluster[]) {
  const attributes = loose[0][Header.at.attributes];
  const stride = strideOf(attributes);
  const total = (field: keyof typeof Header.at) => loose.reduce((sum, words) => sum + words[Header.at[field]], 0);
  const rows = new Uint32Array(total('vertices') * stride);
  const corners = new Uint32Array(total('indices'));
  const made = new Uint32Array(total('vertices'));
  const clusterEnds: number[] = [];
  let [count, end] = [0, 0];
  for (const words of loose) {
    const normalsAt = Header.words + words[Header.at.vertices] * stride;
    const indicesAt = normalsAt + words[Header.at.vertices];
    const bytes = new Uint8Array(words.buffer, words.byteOffset + indicesAt * 4, words[Header.at.indices]);
    rows.set(words.subarray(Header.words, normalsAt), count * stride);
    made.set(words.subarray(normalsAt, indicesAt), count);
    for (let i = 0; i < bytes.length; i++) corners[end++] = count + bytes[i];
    clusterEnds.push(end);
    count += words[Header.at.vertices];
  }
  const { vertices, indices } = weld(viewVertices(rows, attributes), corners);
  const sources = new Map<string, LodSphere>();
  const clusters = clustersOf({ indices, clusterEnds }).map((own, i) => {
    const source = sourceOf(loose[i]);
    const key = JSON.stringify(source);
    if (!sources.has(key)) sources.set(key, source);
    return clusterOf(own, sources.get(key));
  });
  const normals = total('isSmooth') * 2 > loose.length ? new Uint32Array(vertices.count) : undefined;
  for (let i = 0; normals && i < indices.length; i++) normals[indices[i]] ||= made[corners[i]];
  return { vertices, indices, clusterEnds, clusters, normals };
}

function sourceOf(words: LooseCluster): LodSphere {
  const floats = floatsOf(words);
  const center = [...floats.subarray(Header.at.center, Header.at.center + 3)] as Vec3;
  return { center, radius: floats[Header.at.radius], error: floats[Header.at.error], page: words[Header.at.page] };
}

/** Deals clusters out to the jobs of a stage from 1 on, so that the borders that the last stage held lie inside. */
export function regroup(
  loose: readonly LooseCluster[],
  stage: number,
): { clusters: LooseCluster[]; overlaps: Float64Array }[] {
  const floats = loose.map(floatsOf);
  const points = new Float32Array(loose.length * 3);
  for (let i = 0; i < points.length; i++) {
    const own = floats[Math.floor(i / 3)];
    points[i] = own[Header.at.min + (i % 3)] / 2 + own[Header.at.max + (i % 3)] / 2;
  }
  const regions = new Regions(points, GROUP_CLUSTERS, SHARES[(stage - 1) % SHARES.length]);
  const lists = regions.boxes.map((): LooseCluster[] => []);
  const boxes: Bounds[] = regions.boxes.map(emptyBounds);
  for (const [i, cluster] of loose.entries()) {
    const region = regions.find(points, i * 3);
    lists[region].push(cluster);
    includePoint(boxes[region], floats[i], Header.at.min);
    includePoint(boxes[region], floats[i], Header.at.max);
  }
  return lists.map((clusters, region) => ({ clusters, overlaps: overlapsOf(boxes, region, 0) }));
}
