export function median(rows, field) {
  return rows.map((row) => row[field]).sort((a, b) => a - b)[rows.length >> 1];
}
