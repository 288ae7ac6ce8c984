import { cornersOf, type MeshData, sequence, type Topology } from '../../geometry/mesh-data.js';
import type { MeshSource } from '../model-data.js';
import type { Indices } from './accessors.js';
import { broken } from './document.js';
import { pose } from './skins.js';

interface Mode {
  topology: Topology;
  /** How many primitives `n` indices make. */
  count(n: number): number;
  /** Which indices primitive `i` takes, where that is not simply the next ones. */
  corners?(i: number, n: number): number[];
}

/** glTF's primitive modes, by their number. Indices that are left over are dropped, as a GPU does. */
const MODES: Mode[] = [
  { topology: 'points', count: (n) => n },
  { topology: 'lines', count: (n) => Math.floor(n / 2) },
  { topology: 'lines', count: (n) => (n < 2 ? 0 : n), corners: (i, n) => [i, (i + 1) % n] },
  { topology: 'lines', count: (n) => n - 1, corners: (i) => [i, i + 1] },
  { topology: 'triangles', count: (n) => Math.floor(n / 3) },
  { topology: 'triangles', count: (n) => n - 2, corners: (i) => [i, i + 1 + (i % 2), i + 2 - (i % 2)] },
  { topology: 'triangles', count: (n) => n - 2, corners: (i) => [i + 1, i + 2, 0] },
];

const TRIANGLE_LIST = MODES[4];

export function drawsAnything(mode: number, indexCount: number): boolean {
  return !(MODES[mode]?.count(indexCount) <= 0);
}

/** Decompresses a primitive, morphs and poses it, and turns strips, fans and loops into lists. */
export async function finishMesh({
  data: given,
  draco,
  offsets = {},
  joints,
  mode: modeNumber,
}: MeshSource): Promise<MeshData> {
  const data = { ...given, ...(draco && (await (await import('./draco.js')).decodeDraco(draco))) };
  if (!data.positions) throw broken('its Draco data has no positions');
  const vertexCount = data.positions.length / 3;
  for (const [name, deltas] of Object.entries(offsets) as [keyof typeof offsets, Float32Array][]) {
    const base = data[name];
    if (!base) continue;
    const width = base.length / vertexCount;
    data[name] = Float32Array.from(
      base,
      (value, i) => value + (i % width < 3 ? deltas[Math.floor(i / width) * 3 + (i % width)] : 0),
    );
  }

  if (joints) pose(data, vertexCount, joints);

  const { topology, count, corners } = draco ? TRIANGLE_LIST : MODES[modeNumber];
  const listed = (data.indices as Indices | undefined) ?? sequence(vertexCount);
  const width = cornersOf(topology);
  const length = count(listed.length) * width;
  const indices = corners ? new Uint32Array(length) : listed.subarray(0, length);
  for (let at = 0; corners && at < length; at += width) {
    for (const [k, corner] of corners(at / width, listed.length).entries()) indices[at + k] = listed[corner];
  }
  return { ...data, positions: data.positions, indices, topology };
}
