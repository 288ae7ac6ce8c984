// A skinned mesh is posed as it is read, by its joints' own transforms: the rest pose.
import { mat4d } from 'wgpu-matrix';
import { checkInteger, checkNumbers } from '../../check.js';
import { type MeshSource, SKIN_SETS } from '../model-data.js';
import type { Accessors } from './accessors.js';
import { broken, entry, type Json } from './document.js';

/** For each joint, the matrix from the stored vertices to the space of the node that draws them. */
export function jointMatrices(
  json: Json,
  accessors: Accessors,
  skin: number,
  worldOf: (node: number) => Float64Array | undefined,
  drawingNode: number,
): Float64Array {
  const { joints = [], inverseBindMatrices } = entry(json.skins, skin, 'skin');
  const binds = inverseBindMatrices === undefined ? undefined : accessors.floats(inverseBindMatrices, 'MAT4');
  // glTF ignores the drawing node's transform, so it is taken out here.
  const localFromWorld = mat4d.inverse(worldOf(drawingNode) as Float64Array);
  const matrices = new Float64Array(joints.length * 16);
  for (const [i, joint] of joints.entries()) {
    const world = worldOf(joint);
    if (!world) throw broken(`joint ${joint} of skin ${skin} is not in the scene`);
    const bind = binds
      ? checkNumbers('inverseBindMatrices', binds.subarray(i * 16, i * 16 + 16), 16)
      : mat4d.identity();
    matrices.set(mat4d.multiply(localFromWorld, mat4d.multiply(world, bind)), i * 16);
  }
  return matrices;
}

/** Replaces positions, normals and tangents with posed ones. */
export function pose(data: MeshSource['data'], vertexCount: number, matrices: Float64Array): void {
  const posed = (['positions', 'normals', 'tangents'] as const).flatMap((name) => {
    const values = data[name] && Float32Array.from(data[name]);
    data[name] = values;
    return values ? { values, width: values.length / vertexCount, w: name === 'positions' ? 1 : 0 } : [];
  });
  const m = new Float64Array(16);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    m.fill(0);
    for (const [joints, weights] of SKIN_SETS) {
      for (let at = vertex * 4; at < vertex * 4 + 4; at++) {
        const weight = data[weights]?.[at];
        if (!weight) continue;
        const joint = checkInteger('a joint index', data[joints]?.[at] as number, 0, matrices.length / 16 - 1);
        for (let i = 0; i < 16; i++) m[i] += matrices[joint * 16 + i] * weight;
      }
    }
    // The last element is the sum of the weights, which files do not always bring to 1.
    for (const { values, width, w } of m[15] > 0 ? posed : []) {
      const at = vertex * width;
      const [x, y, z] = [values[at], values[at + 1], values[at + 2]];
      for (let row = 0; row < 3; row++)
        values[at + row] = (m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row] * w) / m[15];
    }
  }
}
