// Writes a scan-like binary PLY: eroded ground with detail at every scale, sampled unevenly and with noise, with normals.
import { once } from 'node:events';
import { closeSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { isMainThread, Worker, workerData } from 'node:worker_threads';

/** Metres between samples. */
const SPACING = 0.05;
const VERTEX_BYTES = 24;
const FACE_BYTES = 13;

/** From 0 to 1. */
function hash(x, y, seed) {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(seed, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 8) / 2 ** 24;
}

function noise(x, y, seed) {
  const i = Math.floor(x);
  const j = Math.floor(y);
  const u = (x - i) ** 2 * (3 - 2 * (x - i));
  const v = (y - j) ** 2 * (3 - 2 * (y - j));
  const near = hash(i, j, seed) * (1 - u) + hash(i + 1, j, seed) * u;
  const far = hash(i, j + 1, seed) * (1 - u) + hash(i + 1, j + 1, seed) * u;
  return near * (1 - v) + far * v - 0.5;
}

export function heightAt(x, z) {
  let height = 0;
  for (let octave = 0, size = 64; size > SPACING * 3; octave++, size /= 2.1) {
    const [cos, sin] = octave % 2 ? [0.8, 0.6] : [0.28, -0.96];
    height += (0.2 - Math.abs(noise((x * cos - z * sin) / size, (x * sin + z * cos) / size, octave))) * size * 0.35;
  }
  return height;
}

function rowOfPoints(side, row) {
  const points = new Float32Array(side * 3);
  for (let column = 0; column < side; column++) {
    const x = (column - side / 2 + hash(column, row, 20) * 0.5) * SPACING;
    const z = (row - side / 2 + hash(column, row, 21) * 0.5) * SPACING;
    points[column * 3] = x;
    points[column * 3 + 1] = heightAt(x, z) + hash(column, row, 22) * SPACING * 0.03;
    points[column * 3 + 2] = z;
  }
  return points;
}

function writeRows({ path, side, start, from, to }) {
  const file = openSync(path, 'r+');
  const vertices = new Float32Array(side * 6);
  const faces = new DataView(new ArrayBuffer((side - 1) * 2 * FACE_BYTES));
  let [before, own] = [rowOfPoints(side, from - 1), rowOfPoints(side, from)];
  for (let row = from; row < to; row++) {
    const after = rowOfPoints(side, row + 1);
    for (let column = 0; column < side; column++) {
      const at = column * 3;
      const left = Math.max(at - 3, 0);
      const right = Math.min(at + 3, own.length - 3);
      const x = (own[left + 1] - own[right + 1]) / (own[right] - own[left]);
      const z = (before[at + 1] - after[at + 1]) / (after[at + 2] - before[at + 2]);
      const y = 1 / Math.sqrt(x * x + 1 + z * z);
      for (let axis = 0; axis < 3; axis++) vertices[column * 6 + axis] = own[at + axis];
      vertices[column * 6 + 3] = x * y;
      vertices[column * 6 + 4] = y;
      vertices[column * 6 + 5] = z * y;
    }
    writeSync(file, vertices, 0, vertices.byteLength, start + row * side * VERTEX_BYTES);
    [before, own] = [own, after];
    if (row === side - 1) break;
    const put = (face, a, b, c) => {
      faces.setUint8(face * FACE_BYTES, 3);
      faces.setInt32(face * FACE_BYTES + 1, a, true);
      faces.setInt32(face * FACE_BYTES + 5, b, true);
      faces.setInt32(face * FACE_BYTES + 9, c, true);
    };
    for (let column = 0; column < side - 1; column++) {
      const a = row * side + column;
      const isFlipped = hash(column, row, 23) < 0.5;
      put(column * 2, a, a + side, isFlipped ? a + side + 1 : a + 1);
      put(column * 2 + 1, isFlipped ? a : a + side, a + side + 1, a + 1);
    }
    writeSync(file, faces, 0, faces.byteLength, start + side * side * VERTEX_BYTES + row * faces.byteLength);
  }
  closeSync(file);
}

/** Of at least that many triangles. */
export async function writeScan(path, leastTriangles) {
  const side = Math.ceil(Math.sqrt(leastTriangles / 2)) + 1;
  const triangles = (side - 1) ** 2 * 2;
  const header = [
    'ply\nformat binary_little_endian 1.0',
    `element vertex ${side * side}`,
    ...['x', 'y', 'z', 'nx', 'ny', 'nz'].map((name) => `property float ${name}`),
    `element face ${triangles}\nproperty list uchar int vertex_indices\nend_header\n`,
  ].join('\n');
  writeFileSync(path, header);
  const cores = availableParallelism();
  const rowOf = (core) => Math.floor((side * core) / cores);
  const workers = Array.from({ length: cores }, (_, core) => {
    const scanRows = { path, side, start: header.length, from: rowOf(core), to: rowOf(core + 1) };
    return once(new Worker(new URL('./scan.js', import.meta.url), { workerData: { scanRows } }), 'exit');
  });
  await Promise.all(workers);
}

if (!isMainThread && workerData?.scanRows) writeRows(workerData.scanRows);
