import { mat4d, vec3d } from 'wgpu-matrix';
import { type ModelData, type PartData, type SkinData, worldMatrices } from '../formats/model-data.js';
import type { Box, Vec3 } from '../geometry/bounds.js';
import { skinnedBox } from '../geometry/deformation.js';
import type { FirstMesh } from '../geometry/pack.js';

/** What a model draws once: a part of a node's shape, or one of the node's copies of that. */
export interface DrawnPart extends PartData {
  node: number;
  /** Within the node. A skinned part ignores its node, so for one it is within the model. */
  matrix: Float64Array;
  /** At rest. */
  modelFromPart: Float64Array;
}

export function* drawnParts({ nodes, shapes }: Pick<ModelData, 'nodes' | 'shapes'>): Generator<DrawnPart> {
  for (const [node, world] of worldMatrices(nodes).entries()) {
    const copies: Float64Array = nodes.copies.get(node) ?? mat4d.identity<Float64Array>();
    for (const part of shapes[nodes.shapeIndices[node]] ?? []) {
      for (let at = 0; at < copies.length; at += 16) {
        const matrix = copies.subarray(at, at + 16);
        yield { ...part, node, matrix, modelFromPart: nodes.skins.has(node) ? matrix : mat4d.multiply(world, matrix) };
      }
    }
  }
}

/** The box of each mesh at rest. A skinned mesh is drawn with one skin only, so its box is in the model's space. */
export function restBoxes({ nodes, shapes }: Pick<ModelData, 'nodes' | 'shapes'>, meshes: FirstMesh[]): Box[] {
  const boxes = meshes.map(
    ({ packed: { summary }, origin }): Box =>
      origin ? { ...summary, center: [...vec3d.add(summary.center, origin)] as Vec3 } : summary,
  );
  const worlds = nodes.skins.size > 0 ? worldMatrices(nodes) : [];
  const done = new Set<number>();
  const jointsOf = new Map<SkinData, Float64Array[]>();
  for (const [node, skin] of nodes.skins) {
    const shape = nodes.shapeIndices[node];
    if (done.has(shape)) continue;
    const joints = jointsOf.get(skin) ?? skin.map((joint) => mat4d.multiply(worlds[joint.node], joint.jointFromMesh));
    done.add(shape);
    jointsOf.set(skin, joints);
    for (const { mesh } of shapes[shape]) {
      const { deformation } = meshes[mesh];
      if (deformation?.jointCount) boxes[mesh] = skinnedBox(deformation, joints);
    }
  }
  return boxes;
}
