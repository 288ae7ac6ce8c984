import type { BaseMesh } from './base-mesh.js';
import { BitWriter } from './bit-writer.js';
import { boundsOf, radiusOf, type Vec3 } from './bounds.js';
import { normalCone, OPEN_CONE } from './cone.js';
import { Attribute, Cluster, MAX_CLUSTER_VERTICES } from './layout.js';
import { scratch } from './scratch.js';
import { columnsOf } from './vertices.js';

const MAX_SIZE = 1023;
/** Times a width, gives `BitWriter` the same for every field. */
const EACH = 0x010101;
const usedVertices = new Uint32Array(MAX_CLUSTER_VERTICES);
/** The stream at hand. */
const fields = new Int32Array(MAX_CLUSTER_VERTICES * 4);
const localScratch = scratch(Uint8Array);

/** Writes the clusters of one mesh: each one's header into `words`, and its data to a stream that will follow them. */
export class ClusterPacker {
  readonly data: BitWriter;
  /** For each vertex of the mesh, its index in the cluster at hand plus one. */
  private readonly local: Uint8Array;

  /** `floats` is the same memory as `words`. */
  constructor(
    private readonly mesh: BaseMesh,
    private readonly words: Uint32Array,
    private readonly floats: Float32Array,
    indexCount: number,
  ) {
    this.data = new BitWriter(indexCount + fields.length);
    this.local = localScratch(mesh.vertices.count);
  }

  /** Fills in all of the header at word `at` but its links to groups. */
  pack(indices: Uint32Array, level: number, at: number): void {
    const { data, local, mesh, words } = this;
    const { floats, stride } = mesh.vertices;
    const attributes = mesh.vertices.attributes & ~(level === 0 && mesh.facetErrors ? Attribute.NORMAL : 0);
    const used = this.numberVertices(indices);
    const indexBits = bitsFor(used.length - 1);
    words[at + Cluster.at.dataOffset] = words.length + data.align();
    words[at + Cluster.at.counts] = used.length | ((indices.length / 3) << 8) | (indexBits << 16) | (level << 24);
    words[at + Cluster.at.cone] = mesh.topology === 'triangles' ? normalCone(indices, floats, stride) : OPEN_CONE;
    data.write(fields, indices.length, indexBits * EACH);
    words[at + Cluster.at.widths] = this.packPositions(used, at) | (attributes << 24);
    for (const column of columnsOf(mesh.vertices.attributes)) {
      if (attributes & Attribute[column.name]) this.packColumn(used, column.at, column.bits);
    }
    for (let i = 0; i < used.length; i++) local[used[i]] = 0;
  }

  /** Leaves the cluster's own indices in `fields`, and returns its vertices. */
  private numberVertices(indices: Uint32Array): Uint32Array {
    const { local } = this;
    const used = usedVertices;
    const out = fields;
    let count = 0;
    for (let i = 0; i < indices.length; i++) {
      const vertex = indices[i];
      if (local[vertex] === 0) {
        used[count] = vertex;
        local[vertex] = ++count;
      }
      out[i] = local[vertex] - 1;
    }
    return used.subarray(0, count);
  }

  /** Returns the bits of x, y and z, a byte each. */
  private packPositions(used: Uint32Array, at: number): number {
    const { vertices, gridStep } = this.mesh;
    const { min, max } = boundsOf(vertices.floats, vertices.stride, used);
    const step = gridStep * 2 ** this.toSteps(used, min);
    const center: Vec3 = [...min];
    let widths = 0;
    let sizes = 0;
    for (let axis = 0; axis < 3; axis++) {
      const reach = (max[axis] - min[axis]) / step;
      const width = bitsFor(reach);
      const size = Math.ceil((reach / (1 << width)) * MAX_SIZE);
      center[axis] = min[axis] + ((size / MAX_SIZE) * (1 << width) * step) / 2;
      widths |= width << (axis * 8);
      sizes |= size << (axis * 10);
      this.floats[at + Cluster.at.origin + axis] = min[axis];
    }
    this.floats[at + Cluster.at.radius] = radiusOf(center, vertices.floats, vertices.stride, used);
    this.floats[at + Cluster.at.step] = step;
    this.words[at + Cluster.at.size] = sizes;
    this.data.write(fields, used.length * 3, widths);
    return widths;
  }

  /** Leaves the coordinates in `fields`, without the low bits that are zero throughout. Returns how many those are. */
  private toSteps(used: Uint32Array, origin: Vec3): number {
    const { floats, stride } = this.mesh.vertices;
    const perUnit = 1 / this.mesh.gridStep;
    const out = fields;
    let anyBits = 0;
    for (let axis = 0; axis < 3; axis++) {
      const from = origin[axis];
      for (let i = 0; i < used.length; i++) {
        const steps = ((floats[used[i] * stride + axis] - from) * perUnit) | 0;
        out[i * 3 + axis] = steps;
        anyBits |= steps;
      }
    }
    const shift = Math.max(bitsFor(anyBits & -anyBits) - 1, 0);
    for (let i = 0; i < used.length * 3; i++) out[i] >>= shift;
    return shift;
  }

  /** An attribute has up to 32 bits, or up to four whole words. */
  private packColumn(used: Uint32Array, column: number, bits: number): void {
    const { words, stride } = this.mesh.vertices;
    const width = (bits + 31) >> 5;
    const out = fields;
    for (let word = 0; word < width; word++) {
      for (let i = 0; i < used.length; i++) out[i * width + word] = words[used[i] * stride + column + word];
    }
    this.data.write(out, used.length * width, Math.min(bits, 32) * EACH);
  }
}

function bitsFor(value: number): number {
  return 32 - Math.clz32(value);
}
