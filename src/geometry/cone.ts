import type { ClusterIndices } from './clusters.js';
import { MAX_CLUSTER_TRIANGLES } from './layout.js';

/** A cone that no view is outside of. */
export const OPEN_CONE = 127 << 24;
/** Added to the sine, in 127ths, so that triangles seen almost edge on are left to the rasteriser. */
const MARGIN = 2;

const normals = new Float64Array(MAX_CLUSTER_TRIANGLES * 3);

/** The cone around a cluster's face normals, packed as `Cluster.cone`. */
export function normalCone({ vertices, triangles }: ClusterIndices, p: Float32Array): number {
  const sum = [0, 0, 0];
  let end = 0;
  for (let i = 0; i < triangles.length; i += 3) {
    const a = vertices[triangles[i]] * 3;
    const b = vertices[triangles[i + 1]] * 3;
    const c = vertices[triangles[i + 2]] * 3;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      const cross = (p[b + u] - p[a + u]) * (p[c + v] - p[a + v]) - (p[b + v] - p[a + v]) * (p[c + u] - p[a + u]);
      normals[end + axis] = cross;
      squared += cross * cross;
    }
    if (squared === 0) continue;
    for (let axis = 0; axis < 3; axis++, end++) {
      normals[end] /= Math.sqrt(squared);
      sum[axis] += normals[end];
    }
  }
  // The spread is measured from the rounded axis, which is the one that the GPU sees.
  const [x, y, z] = sum.map((component) => Math.round((component / Math.hypot(...sum)) * 127));
  const length = Math.hypot(x, y, z);
  let cosine = 1;
  for (let i = 0; i < end; i += 3) {
    cosine = Math.min(cosine, (normals[i] * x + normals[i + 1] * y + normals[i + 2] * z) / length);
  }
  const sine = Math.ceil(Math.sqrt(1 - cosine * cosine) * 127) + MARGIN;
  if (!(length > 0 && cosine > 0 && sine < 127)) return OPEN_CONE;
  return (x & 255) | ((y & 255) << 8) | ((z & 255) << 16) | (sine << 24);
}
