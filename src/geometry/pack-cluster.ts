import type { BaseMesh } from './base-mesh.js';
import { BitWriter } from './bit-writer.js';
import { boundsOf, radiusOf, type Vec3 } from './bounds.js';
import { normalCone, OPEN_CONE } from './cone.js';
import { Cluster, MAX_CLUSTER_VERTICES } from './layout.js';
import { columnsOf } from './vertices.js';

const MAX_SIZE = 1023;
const used = new Uint32Array(MAX_CLUSTER_VERTICES);
const coordinates = new Int32Array(MAX_CLUSTER_VERTICES * 3);

/** Writes the clusters of one mesh: each one's header, and its data to a stream of their own. */
export class ClusterPacker {
  readonly data: BitWriter;
  /** For each vertex of the mesh, its index in the cluster at hand plus one. */
  private readonly local: Uint8Array;

  /** `dataStart` is the word at which `data` will follow the headers. */
  constructor(
    private readonly mesh: BaseMesh,
    private readonly dataStart: number,
  ) {
    this.data = new BitWriter(mesh.indices.length * 2);
    this.local = new Uint8Array(mesh.vertices.count);
  }

  /** Fills in all of the header at word `at` but its links to groups. */
  pack(indices: Uint32Array, level: number, words: Uint32Array, floats: Float32Array, at: number): void {
    const { data, local, mesh } = this;
    const { vertices } = mesh;
    const { stride } = vertices;
    let count = 0;
    for (let i = 0; i < indices.length; i++) {
      if (local[indices[i]] > 0) continue;
      used[count] = indices[i];
      local[indices[i]] = ++count;
    }
    const indexBits = bitsFor(count - 1);
    words[at + Cluster.at.dataOffset] = this.dataStart + data.align();
    words[at + Cluster.at.counts] = count | ((indices.length / 3) << 8) | (indexBits << 16) | (level << 24);
    words[at + Cluster.at.cone] =
      mesh.topology === 'triangles' ? normalCone(indices, vertices.floats, stride) : OPEN_CONE;
    for (let i = 0; i < indices.length; i += 3) {
      const a = local[indices[i]] - 1;
      const b = local[indices[i + 1]] - 1;
      const c = local[indices[i + 2]] - 1;
      data.write(a | (b << indexBits) | (c << (indexBits * 2)), indexBits * 3);
    }
    this.packPositions(count, words, floats, at);
    for (const { at: column, bits } of columnsOf(vertices.attributes)) {
      for (let i = 0; i < count; i++) {
        data.write(vertices.words[used[i] * stride + column], Math.min(bits, 32));
        if (bits > 32) data.write(vertices.words[used[i] * stride + column + 1], bits - 32);
      }
    }
    for (let i = 0; i < count; i++) local[used[i]] = 0;
  }

  private packPositions(count: number, words: Uint32Array, floats: Float32Array, at: number): void {
    const { vertices, gridStep } = this.mesh;
    const { min, max } = boundsOf(vertices.floats, vertices.stride, used.subarray(0, count));
    let anyBits = 0;
    for (let i = 0; i < count; i++) {
      for (let axis = 0; axis < 3; axis++) {
        coordinates[i * 3 + axis] = (vertices.floats[used[i] * vertices.stride + axis] - min[axis]) / gridStep;
        anyBits |= coordinates[i * 3 + axis];
      }
    }
    // Low bits that are zero throughout are not stored.
    const shift = Math.max(bitsFor(anyBits & -anyBits) - 1, 0);
    const step = gridStep * 2 ** shift;
    const reach = max.map((high, axis) => (high - min[axis]) / step);
    const widths = reach.map(bitsFor);
    const size = reach.map((steps, axis) => Math.ceil((steps / 2 ** widths[axis]) * MAX_SIZE));
    const center = size.map((share, axis) => min[axis] + ((share / MAX_SIZE) * 2 ** widths[axis] * step) / 2) as Vec3;
    floats[at + Cluster.at.radius] = radiusOf(center, vertices.floats, vertices.stride, used.subarray(0, count));
    floats.set(min, at + Cluster.at.origin);
    floats[at + Cluster.at.step] = step;
    words[at + Cluster.at.widths] = widths[0] | (widths[1] << 8) | (widths[2] << 16) | (vertices.attributes << 24);
    words[at + Cluster.at.size] = size[0] | (size[1] << 10) | (size[2] << 20);
    for (let i = 0; i < count; i++) {
      for (let axis = 0; axis < 3; axis++) this.data.write(coordinates[i * 3 + axis] >> shift, widths[axis]);
    }
  }
}

function bitsFor(value: number): number {
  return 32 - Math.clz32(value);
}
