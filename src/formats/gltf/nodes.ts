import type { GLTF } from '@gltf-transform/core';
import { within } from '../../errors.js';
import { toMatrix } from '../../geometry/transform.js';
import { type NodeData, worldMatrices } from '../model-data.js';
import type { Accessors } from './accessors.js';
import { broken, entry, extension, type Json, list } from './document.js';
import { jointMatrices } from './skins.js';

/** Flattens one of the file's scenes. `shapeOf` gives the index of what a node with a mesh draws. */
export function readNodes(
  json: Json,
  accessors: Accessors,
  scene: number | undefined,
  shapeOf: (node: GLTF.INode, joints?: Float64Array) => number,
): NodeData {
  const order = [...rootsOf(json, scene)];
  const parents = order.map(() => -1);
  const placeOf = new Map<number, number>();
  for (const [at, index] of order.entries()) {
    if (placeOf.has(index)) throw broken(`node ${index} has two parents, or is its own ancestor`);
    placeOf.set(index, at);
    for (const child of list(entry(json.nodes, index, 'node').children, `node ${index}'s children`)) {
      order.push(child);
      parents.push(at);
    }
  }

  if (!json.scenes?.length && order.length < (json.nodes?.length ?? 0))
    throw broken('some nodes are their own ancestors');

  const data: NodeData = {
    parents: Int32Array.from(parents),
    matrices: new Float64Array(order.length * 16),
    shapeIndices: new Int32Array(order.length),
    names: [],
    extras: new Map(),
    copies: new Map(),
  };
  const nodes = order.map((index) => entry(json.nodes, index, 'node'));
  // Meshes come first, so that workers pack them during the rest.
  nodes.forEach((node, at) => {
    data.shapeIndices[at] = node.mesh === undefined || node.skin !== undefined ? -1 : shapeOf(node);
  });
  nodes.forEach((node, at) => {
    data.names.push(typeof node.name === 'string' ? node.name : undefined);
    if (node.extras !== undefined) data.extras.set(at, node.extras);
    within(`node ${order[at]}`, () => {
      const { matrix, translation: position, rotation, scale } = node;
      toMatrix({ matrix, position, rotation, scale }, data.matrices.subarray(at * 16, at * 16 + 16));
      const copies = readCopies(node, accessors);
      if (copies) data.copies.set(at, copies);
    });
  });

  const skinned = [...nodes.keys()].filter((at) => nodes[at].skin !== undefined);
  // glTF ignores a skinned node's transform. Where that can move no child or joint, so does this, in case it is singular.
  const allJoints = new Set(json.skins?.flatMap((skin) => skin.joints));
  for (const at of skinned) {
    if (!nodes[at].children?.length && !allJoints.has(order[at]))
      toMatrix({}, data.matrices.subarray(at * 16, at * 16 + 16));
  }
  const worlds = json.skins ? worldMatrices(data) : [];
  const worldOf = (node: number) => worlds[placeOf.get(node) ?? -1];
  for (const at of skinned) {
    const joints = jointMatrices(json, accessors, nodes[at].skin as number, worldOf, order[at]);
    if (nodes[at].mesh !== undefined) data.shapeIndices[at] = shapeOf(nodes[at], joints);
  }
  return data;
}

function rootsOf(json: Json, scene: number | undefined): number[] {
  const chosen = scene ?? json.scene;
  if (chosen !== undefined || json.scenes?.length)
    return list(entry(json.scenes, chosen ?? 0, 'scene').nodes, "the scene's nodes");
  // A file with no scenes is a library of nodes; show them all.
  const children = new Set(json.nodes?.flatMap((node) => node.children ?? []));
  return [...(json.nodes?.keys() ?? [])].filter((index) => !children.has(index));
}

function readCopies(node: GLTF.INode, accessors: Accessors): Float64Array | undefined {
  const { attributes } = extension<{ attributes?: Record<string, number> }>(node, 'EXT_mesh_gpu_instancing') ?? {};
  const first = attributes ? Object.values(attributes)[0] : undefined;
  if (!attributes || first === undefined) return undefined;
  const { count } = accessors.describe(first, ['SCALAR', 'VEC2', 'VEC3', 'VEC4']);
  const [position, rotation, scale] = (['TRANSLATION', 'ROTATION', 'SCALE'] as const).map((name) => {
    if (attributes[name] === undefined) return undefined;
    const width = name === 'ROTATION' ? 4 : 3;
    const values = accessors.floats(attributes[name], `VEC${width}`);
    if (values.length !== count * width)
      throw broken(`${name} has ${values.length / width} values for ${count} instances`);
    return (i: number) => values.subarray(i * width, (i + 1) * width);
  });
  const matrices = new Float64Array(count * 16);
  for (let i = 0; i < count; i++) {
    toMatrix(
      { position: position?.(i), rotation: rotation?.(i), scale: scale?.(i) },
      matrices.subarray(i * 16, i * 16 + 16),
    );
  }
  return matrices;
}
