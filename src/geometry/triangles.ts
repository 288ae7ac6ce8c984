// Measures of indexed triangles. `p` holds positions, `stride` numbers apart.
import { scratch } from './scratch.js';

/** Writes the normal of the triangle at `indices[i]` to `out`, and returns its length: twice the area. */
export function faceNormal(
  indices: Uint32Array,
  i: number,
  p: Float32Array,
  stride: number,
  out: Float64Array,
): number {
  const a = indices[i] * stride;
  const b = indices[i + 1] * stride;
  const c = indices[i + 2] * stride;
  const ux = p[b] - p[a];
  const uy = p[b + 1] - p[a + 1];
  const uz = p[b + 2] - p[a + 2];
  const vx = p[c] - p[a];
  const vy = p[c + 1] - p[a + 1];
  const vz = p[c + 2] - p[a + 2];
  out[0] = uy * vz - uz * vy;
  out[1] = uz * vx - ux * vz;
  out[2] = ux * vy - uy * vx;
  return Math.sqrt(out[0] * out[0] + out[1] * out[1] + out[2] * out[2]);
}

/** Between the positions that start at `a` and at `b`. */
export function squaredDistance(p: Float32Array, a: number, b: number): number {
  const x = p[a] - p[b];
  const y = p[a + 1] - p[b + 1];
  const z = p[a + 2] - p[b + 2];
  return x * x + y * y + z * z;
}

const normal = new Float64Array(3);
const sumScratch = scratch(Int32Array);

export function surfaceArea(indices: Uint32Array, p: Float32Array, stride: number): number {
  let twice = 0;
  for (let i = 0; i < indices.length; i += 3) twice += faceNormal(indices, i, p, stride, normal);
  return twice / 2;
}

/** Whether every corner's normal is its face's own, to a tenth of a degree. */
export function isFaceted(indices: Uint32Array, p: Float32Array, normals: Float32Array): boolean {
  for (let i = 0; i < indices.length; i += 3) {
    const length = faceNormal(indices, i, p, 3, normal);
    for (let corner = i; corner < i + 3; corner++) {
      const at = indices[corner] * 3;
      const x = normals[at];
      const y = normals[at + 1];
      const z = normals[at + 2];
      if (x * normal[0] + y * normal[1] + z * normal[2] < length * Math.sqrt(x * x + y * y + z * z) * 0.9999985)
        return false;
    }
  }
  return true;
}

/**
 * Marks each place that is on an open edge. `places` gives vertices at one position one number. Around a closed
 * surface's vertex every neighbour comes once before it and once after, so their hashes cancel. The result is good
 * until the next call.
 */
export function openPlaces(indices: Uint32Array, places: Uint32Array): Int32Array {
  const sums = sumScratch(places.length);
  for (let i = 0; i < indices.length; i += 3) {
    const a = places[indices[i]];
    const b = places[indices[i + 1]];
    const c = places[indices[i + 2]];
    sums[a] += mix(b) - mix(c);
    sums[b] += mix(c) - mix(a);
    sums[c] += mix(a) - mix(b);
  }
  return sums;
}

function mix(value: number): number {
  const bits = Math.imul(value + 1, 0x9e3779b1);
  return Math.imul(bits ^ (bits >>> 15), 0x85ebca6b) >> 2;
}
