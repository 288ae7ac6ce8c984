import type { DeformationData } from '../../geometry/deformation.js';
import { cornersOf, type MeshData, sequence } from '../../geometry/mesh-data.js';
import { MODES, type Mode } from '../../geometry/modes.js';
import { type MeshSource, SKIN_SETS } from '../model-data.js';
import type { Indices } from './accessors.js';
import { broken } from './document.js';

const TRIANGLE_LIST = MODES[4];

export function drawsAnything(mode: number, indexCount: number): boolean {
  return !(MODES[mode]?.count(indexCount) <= 0);
}

/** Decompresses a primitive, applies its default morph weights, and turns strips, fans and loops into lists. */
export async function finishMesh({
  data: given,
  draco,
  offsets = {},
  jointCount = 0,
  targets = [],
  mode: modeNumber,
}: MeshSource): Promise<[MeshData, DeformationData | undefined]> {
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

  const influences = SKIN_SETS.flatMap(([jointsName, weightsName]) => {
    const [joints, weights] = [data[jointsName], data[weightsName]];
    return joints && weights ? { joints, weights } : [];
  });
  const deformation = influences.length + targets.length > 0 ? { influences, jointCount, targets } : undefined;

  const { topology, count, corners }: Mode = draco ? TRIANGLE_LIST : MODES[modeNumber];
  const listed = (data.indices as Indices | undefined) ?? sequence(vertexCount);
  const width = cornersOf(topology);
  const length = count(listed.length) * width;
  const indices = corners ? new Uint32Array(length) : listed.subarray(0, length);
  for (let at = 0; corners && at < length; at += width) {
    for (const [k, corner] of corners(at / width, listed.length).entries()) indices[at + k] = listed[corner];
  }
  return [{ ...data, positions: data.positions, indices, topology }, deformation];
}
