// What a skin or morph targets add to a mesh. Each vertex gets a few words, and the rest is a block of its own: a
// `Reach` for each joint, one for each target, and then for each vertex a quad of offsets for each target.
import { checkInteger, checkNumber, checkNumbers } from '../check.js';
import { type Bounds, type Box, boxAround, emptyBounds, includeBox, includePoint, type Vec3 } from './bounds.js';
import { Reach } from './layout.js';

export interface DeformationData {
  /** One or two sets of four joints and weights for each vertex. */
  influences: { joints: ArrayLike<number>; weights: ArrayLike<number> }[];
  jointCount: number;
  /** Offsets from the mesh's own vertices. */
  targets: { positions?: Float32Array; normals?: Float32Array }[];
}

export interface Deformation {
  jointCount: number;
  targetCount: number;
  words: Uint32Array;
}

/** The words of the columns that `layout.ts` describes. */
export type DeformationColumns = Partial<Record<'SKIN0' | 'SKIN1' | 'MORPH', Uint32Array>>;

const MAX_JOINTS = 2 ** 16;
const WEIGHT_ONE = 0xffff;

export function packDeformation(
  positions: Float32Array,
  data: DeformationData,
): { deformation: Deformation; columns: DeformationColumns } {
  const { influences, targets } = data;
  const jointCount = influences.length > 0 ? checkInteger('the number of joints', data.jointCount, 1, MAX_JOINTS) : 0;
  const reaches = Array.from({ length: jointCount + targets.length }, emptyBounds);
  const words = new Uint32Array(reaches.length * Reach.words + (positions.length / 3) * targets.length * 4);
  const [SKIN0, SKIN1] = packInfluences(positions, influences, reaches.slice(0, jointCount));
  const offsets = words.subarray(reaches.length * Reach.words);
  const MORPH =
    targets.length > 0 ? packTargets(positions.length / 3, targets, reaches.slice(jointCount), offsets) : undefined;
  const floats = new Float32Array(words.buffer);
  for (const [i, bounds] of reaches.entries()) {
    const { center, extent } =
      bounds.min[0] < Infinity ? boxAround(bounds) : { center: [0, 0, 0], extent: [-1, -1, -1] };
    floats.set(center, i * Reach.words + Reach.at.center);
    floats.set(extent, i * Reach.words + Reach.at.extent);
  }
  return { deformation: { jointCount, targetCount: targets.length, words }, columns: { SKIN0, SKIN1, MORPH } };
}

/** A box around a skinned mesh whose joints have these matrices. */
export function skinnedBox({ words }: Deformation, joints: readonly Float64Array[]): Box {
  const floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  const vectorAt = (at: number) => [...floats.subarray(at, at + 3)] as Vec3;
  const bounds = emptyBounds();
  for (const [joint, matrix] of joints.entries()) {
    const [center, extent] = [Reach.at.center, Reach.at.extent].map((at) => vectorAt(joint * Reach.words + at));
    if (extent[0] >= 0) includeBox(bounds, { center, extent }, matrix);
  }
  return bounds.min[0] < Infinity ? boxAround(bounds) : { center: [0, 0, 0], extent: [0, 0, 0] };
}

/** Heaviest first, and summing to exactly 1, which files do not always do. */
function packInfluences(
  positions: Float32Array,
  sets: DeformationData['influences'],
  reaches: Bounds[],
): Uint32Array[] {
  const count = positions.length / 3;
  const columns = sets.map(() => new Uint32Array(count * 4));
  const packed = new Uint32Array(sets.length * 4);
  for (let vertex = 0; vertex < count && sets.length > 0; vertex++) {
    const weightAt = (i: number) => checkNumber('a joint weight', sets[i >> 2].weights[vertex * 4 + (i & 3)], 0);
    let total = 0;
    for (let i = 0; i < packed.length; i++) total += weightAt(i);
    let left = WEIGHT_ONE;
    for (let i = 0; i < packed.length; i++) {
      // A vertex without weights follows its first joint.
      const weight = total > 0 ? Math.floor((weightAt(i) / total) * WEIGHT_ONE) : i === 0 ? WEIGHT_ONE : 0;
      const joint = sets[i >> 2].joints[vertex * 4 + (i & 3)];
      if (weight > 0)
        includePoint(reaches[checkInteger('a joint index', joint, 0, reaches.length - 1)], positions, vertex * 3);
      packed[i] = weight > 0 ? joint | (weight << 16) : 0;
      left -= weight;
    }
    packed.sort().reverse()[0] += left << 16;
    for (let i = 0; i < packed.length; i++) columns[i >> 2][vertex * 4 + (i & 3)] = packed[i];
  }
  return columns;
}

function packTargets(
  count: number,
  targets: DeformationData['targets'],
  reaches: Bounds[],
  offsets: Uint32Array,
): Uint32Array {
  const floats = new Float32Array(offsets.buffer, offsets.byteOffset, offsets.length);
  const column = new Uint32Array(count * 4);
  const samples = new Float32Array(column.buffer);
  const zeros = new Float32Array(count * 3);
  for (const [target, { positions = zeros, normals = zeros }] of targets.entries()) {
    for (const values of [positions, normals]) checkNumbers(`morph target ${target}`, values, count * 3);
    // Unlike shares, so that a target and its opposite do not cancel.
    const share = 1 - ((target * 0.618) % 1) / 2;
    for (let vertex = 0; vertex < count; vertex++) {
      const at = (vertex * targets.length + target) * 4;
      includePoint(reaches[target], positions, vertex * 3);
      column[vertex * 4] = vertex * targets.length;
      for (let axis = 0; axis < 3; axis++) {
        floats[at + axis] = positions[vertex * 3 + axis];
        samples[vertex * 4 + 1 + axis] += positions[vertex * 3 + axis] * share;
        // Ten bits from -2 to 2.
        offsets[at + 3] |=
          Math.round(Math.min(Math.max(normals[vertex * 3 + axis], -2), 2) * 255.5 + 511) << (axis * 10);
      }
    }
  }
  return column;
}
