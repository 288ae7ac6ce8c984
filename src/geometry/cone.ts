import { MAX_CLUSTER_TRIANGLES } from './layout.js';
import { faceNormal } from './triangles.js';

/** A cone that no view is outside of. */
export const OPEN_CONE = 127 << 24;
/** Added to the sine, in 127ths, so that triangles seen almost edge on are left to the rasteriser. */
const MARGIN = 2;

const normal = new Float64Array(3);
const normals = new Float64Array(MAX_CLUSTER_TRIANGLES * 3);

/** The cone around a cluster's face normals, packed as `Cluster.cone`. */
export function normalCone(indices: Uint32Array, positions: Float32Array, stride: number): number {
  const sum = [0, 0, 0];
  let end = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const length = faceNormal(indices, i, positions, stride, normal);
    for (let axis = 0; length > 0 && axis < 3; axis++, end++) {
      normals[end] = normal[axis] / length;
      sum[axis] += normals[end];
    }
  }
  // The spread is measured from the rounded axis, which is the one that the GPU sees.
  const scale = 127 / Math.sqrt(sum[0] ** 2 + sum[1] ** 2 + sum[2] ** 2);
  const [x, y, z] = sum.map((component) => Math.round(component * scale));
  const length = Math.sqrt(x * x + y * y + z * z);
  let cosine = 1;
  for (let i = 0; i < end; i += 3) {
    cosine = Math.min(cosine, (normals[i] * x + normals[i + 1] * y + normals[i + 2] * z) / length);
  }
  const sine = Math.ceil(Math.sqrt(1 - cosine * cosine) * 127) + MARGIN;
  if (!(length > 0 && cosine > 0 && sine < 127)) return OPEN_CONE;
  return (x & 255) | ((y & 255) << 8) | ((z & 255) << 16) | (sine << 24);
}
