import type { Positions } from './positions.js';

/** Whether the three numbers at `at` are finite and not all zero. Tools write such normals where they have none. */
export function isDirection(normals: Float32Array, at: number): boolean {
  const size = Math.abs(normals[at]) + Math.abs(normals[at + 1]) + Math.abs(normals[at + 2]);
  return size > 0 && size < Infinity;
}

export function hasDirection(normals: Float32Array): boolean {
  for (let at = 0; at < normals.length; at += 3) if (isDirection(normals, at)) return true;
  return false;
}

/** Gives each vertex that has no normal the mean of its triangles'. */
export function fillNormals(normals: Float32Array, positions: Positions, indices: Uint32Array): void {
  let first = 0;
  while (first < normals.length && isDirection(normals, first)) first += 3;
  if (first === normals.length) return;
  const sums = new Float32Array(normals.length);
  for (let corner = 0; corner < indices.length; corner++) {
    const at = indices[corner] * 3;
    if (!isDirection(normals, at)) addFaceNormal(sums, at, positions, indices, corner - (corner % 3));
  }
  for (let at = first; at < normals.length; at += 3) {
    if (isDirection(normals, at)) continue;
    normals.set(sums.subarray(at, at + 3), at);
    normalise(normals, at);
  }
}

/** Adds the normal of the triangle whose indices start at `first`, weighted by its area, to the one at `to`. */
export function addFaceNormal(
  sums: Float32Array,
  to: number,
  positions: Positions,
  indices: Uint32Array,
  first: number,
): void {
  const a = indices[first] * 3;
  const b = indices[first + 1] * 3;
  const c = indices[first + 2] * 3;
  for (let axis = 0, u = 1, v = 2; axis < 3; u = v, v = axis++) {
    const au = positions.get(a + u);
    const av = positions.get(a + v);
    sums[to + axis] +=
      (positions.get(b + u) - au) * (positions.get(c + v) - av) -
      (positions.get(b + v) - av) * (positions.get(c + u) - au);
  }
}

/** In place. What is no direction becomes +Y. */
export function normalise(normals: Float32Array, at: number): void {
  const length = Math.sqrt(normals[at] ** 2 + normals[at + 1] ** 2 + normals[at + 2] ** 2);
  for (let axis = 0; axis < 3; axis++)
    normals[at + axis] = length > 0 && length < Infinity ? normals[at + axis] / length : axis % 2;
}

/** In place. These formats count v up from an image's bottom, and glTF down from its top. NaN becomes 0. */
export function flipV(uvs: Float32Array): Float32Array {
  for (let at = 0; at < uvs.length; at += 2) {
    uvs[at] ||= 0;
    uvs[at + 1] = 1 - (uvs[at + 1] || 0);
  }
  return uvs;
}
