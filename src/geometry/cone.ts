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
  let sumX = 0;
  let sumY = 0;
  let sumZ = 0;
  let end = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const scale = 1 / faceNormal(indices, i, positions, stride, normal);
    if (scale === Infinity) continue;
    for (let axis = 0; axis < 3; axis++) normals[end++] = normal[axis] * scale;
    sumX += normals[end - 3];
    sumY += normals[end - 2];
    sumZ += normals[end - 1];
  }
  // The spread is measured from the rounded axis, which is the one that the GPU sees.
  const scale = 127 / Math.sqrt(sumX * sumX + sumY * sumY + sumZ * sumZ);
  const x = Math.round(sumX * scale);
  const y = Math.round(sumY * scale);
  const z = Math.round(sumZ * scale);
  const length = Math.sqrt(x * x + y * y + z * z);
  let cosine = 1;
  for (let i = 0; i < end && cosine > 0; i += 3) {
    cosine = Math.min(cosine, (normals[i] * x + normals[i + 1] * y + normals[i + 2] * z) / length);
  }
  const sine = Math.ceil(Math.sqrt(1 - cosine * cosine) * 127) + MARGIN;
  if (!(length > 0 && cosine > 0 && sine < 127)) return OPEN_CONE;
  return (x & 255) | ((y & 255) << 8) | ((z & 255) << 16) | (sine << 24);
}
