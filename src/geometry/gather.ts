/** The rows of `values`, each `width` numbers, that `rows` lists. A row that does not exist gives zeros. */
export function gather(values: Float32Array, width: number, rows: Uint32Array): Float32Array {
  const gathered = new Float32Array(rows.length * width);
  for (let i = 0; i < rows.length; i++) {
    const from = rows[i] * width;
    if (from < values.length) for (let k = 0; k < width; k++) gathered[i * width + k] = values[from + k];
  }
  return gathered;
}
