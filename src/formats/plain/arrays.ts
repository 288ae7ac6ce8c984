/** The rows of `values`, each `width` numbers, that `rows` lists. A row that does not exist gives zeros. */
export function gather(values: Float32Array, width: number, rows: Uint32Array): Float32Array {
  const gathered = new Float32Array(rows.length * width);
  for (let i = 0; i < rows.length; i++) {
    const from = rows[i] * width;
    if (from < values.length) for (let k = 0; k < width; k++) gathered[i * width + k] = values[from + k];
  }
  return gathered;
}

/** Whether the three numbers at `at` are finite and not all zero. Tools write such normals where they have none. */
export function isDirection(normals: Float32Array, at: number): boolean {
  const size = Math.abs(normals[at]) + Math.abs(normals[at + 1]) + Math.abs(normals[at + 2]);
  return size > 0 && size < Infinity;
}

/** Gives each vertex that `indices` uses, and that has no normal yet, the mean of its triangles', weighted by area. */
export function fillNormals(normals: Float32Array, positions: Float32Array, indices: Uint32Array): void {
  let first = 0;
  while (first < normals.length && isDirection(normals, first)) first += 3;
  if (first === normals.length) return;
  const sums = sumFaceNormals(positions, indices, indices, positions.length / 3);
  for (let at = first; at < normals.length; at += 3) if (!isDirection(normals, at)) setUnit(normals, at, sums, at);
}

/** For each of `count` places, the sum of the normals of the triangles whose corners `places` sends there. */
export function sumFaceNormals(positions: Float32Array, indices: Uint32Array, places: Uint32Array, count: number) {
  const sums = new Float32Array(count * 3);
  for (let at = 0; at < indices.length; at += 3) {
    const a = indices[at] * 3;
    const b = indices[at + 1] * 3;
    const c = indices[at + 2] * 3;
    for (let axis = 0, u = 1, v = 2; axis < 3; u = v, v = axis++) {
      const part =
        (positions[b + u] - positions[a + u]) * (positions[c + v] - positions[a + v]) -
        (positions[b + v] - positions[a + v]) * (positions[c + u] - positions[a + u]);
      for (let corner = at; corner < at + 3; corner++) sums[places[corner] * 3 + axis] += part;
    }
  }
  return sums;
}

/** Copies a direction at unit length. One of no length becomes +Y. */
export function setUnit(out: Float32Array, to: number, directions: Float32Array, from: number): void {
  const length = Math.sqrt(directions[from] ** 2 + directions[from + 1] ** 2 + directions[from + 2] ** 2);
  for (let axis = 0; axis < 3; axis++) out[to + axis] = length > 0 ? directions[from + axis] / length : axis % 2;
}

/** In place. These formats count v up from an image's bottom, and glTF down from its top. NaN becomes 0. */
export function flipV(uvs: Float32Array): Float32Array {
  for (let at = 0; at < uvs.length; at += 2) {
    uvs[at] ||= 0;
    uvs[at + 1] = 1 - (uvs[at + 1] || 0);
  }
  return uvs;
}
