import { MAX_CLUSTER_VERTICES } from './layout.js';

/** Added to a vertex's count of free triangles. Less fills notches sooner, and more keeps clusters rounder. */
const ROUNDNESS = 1;

/** The vertices of a growing cluster that may still have free triangles. */
export class Rim {
  private readonly vertices = new Int32Array(MAX_CLUSTER_VERTICES);
  private readonly points = new Float32Array(MAX_CLUSTER_VERTICES * 3);
  /** Of all the cluster's vertices: the sum of their positions, and their number. */
  private readonly sum = new Float64Array(4);
  private length = 0;

  clear(): void {
    this.sum.fill(0);
    this.length = 0;
  }

  add(vertex: number, positions: Float32Array, stride: number): void {
    const { points, sum, length } = this;
    for (let axis = 0; axis < 3; axis++) {
      points[length * 3 + axis] = positions[vertex * stride + axis];
      sum[axis] += points[length * 3 + axis];
    }
    sum[3]++;
    this.vertices[this.length++] = vertex;
  }

  /** The vertex to grow from, or -1: one near the cluster's middle, with few triangles `left`. */
  best(left: Int32Array): number {
    const { vertices, points, sum } = this;
    const middleX = sum[0] / sum[3];
    const middleY = sum[1] / sum[3];
    const middleZ = sum[2] / sum[3];

    let { length } = this;
    let best = -1;
    let least = Infinity;
    for (let i = length - 1; i >= 0; i--) {
      const count = left[vertices[i]];
      if (count === 0) {
        vertices[i] = vertices[--length];
        for (let axis = 0; axis < 3; axis++) points[i * 3 + axis] = points[length * 3 + axis];
        continue;
      }
      const x = points[i * 3] - middleX;
      const y = points[i * 3 + 1] - middleY;
      const z = points[i * 3 + 2] - middleZ;
      const cost = (x * x + y * y + z * z) * (count + ROUNDNESS) * (count + ROUNDNESS);
      if (cost >= least) continue;
      least = cost;
      best = vertices[i];
    }
    this.length = length;
    return best;
  }
}
