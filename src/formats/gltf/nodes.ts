import type { GLTF } from '@gltf-transform/core';
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { DrawlessError, messageOf, within } from '../../errors.js';
import { toMatrix } from '../../geometry/transform.js';
import { emptyNodes, type ModelData, type SkinData } from '../model-data.js';
import type { Accessors } from './accessors.js';
import { readAnimations } from './animations.js';
import { readCamera } from './cameras.js';
import { broken, entry, extension, type Json, list } from './document.js';
import { readLight } from './lights.js';
import { readSkin } from './skins.js';

export const INSTANCE_BYTES = 64;
const MAX_DEPTH = 2 ** 16;

/** Flattens one of the file's scenes. `shapeOf` gives the index of what a node with a mesh draws. */
export function readNodes(
  json: Json,
  accessors: Accessors,
  scene: number | undefined,
  shapeOf: (node: GLTF.INode, isMorphed: boolean) => number,
  warnings: string[],
): Pick<ModelData, 'nodes' | 'animations'> {
  const order = [...rootsOf(json, scene)];
  const parents = order.map(() => -1);
  const placeOf = new Map<number, number>();
  const depths: number[] = [];
  for (const [at, index] of order.entries()) {
    if (placeOf.has(index)) throw broken(`node ${index} has two parents, or is listed twice`);
    depths[at] = (depths[parents[at]] ?? 0) + 1;
    if (depths[at] > MAX_DEPTH)
      throw new DrawlessError('limit', `node ${index}: more than ${MAX_DEPTH} nodes are inside one another`);
    placeOf.set(index, at);
    for (const child of list(entry(json.nodes, index, 'node').children, `node ${index}'s children`)) {
      order.push(child);
      parents.push(at);
    }
  }

  const data = emptyNodes(parents);
  const nodes = order.map((index) => entry(json.nodes, index, 'node'));
  const animations = readAnimations(json, accessors, placeOf, warnings);
  const channels = animations.flatMap((animation) => animation.channels);
  const morphed = new Set(channels.flatMap(({ node, path }) => (path === 'weights' ? node : [])));
  const hidden: boolean[] = [];
  for (const [at, node] of nodes.entries())
    hidden[at] =
      hidden[parents[at]] || extension<{ visible?: boolean }>(node, 'KHR_node_visibility')?.visible === false;
  // Meshes come first, so that workers pack them during the rest.
  nodes.forEach((node, at) => {
    data.shapeIndices[at] = node.mesh === undefined || hidden[at] ? -1 : shapeOf(node, morphed.has(at));
  });
  nodes.forEach((node, at) => {
    data.names.push(typeof node.name === 'string' ? node.name : undefined);
    data.extras.push(node.extras);
    within(`node ${order[at]}`, () => {
      const { matrix, translation: position, rotation, scale } = node;
      toMatrix({ matrix, position, rotation, scale }, data.matrices.subarray(at * 16, at * 16 + 16));
      if (hidden[at]) return;
      const copies = readCopies(node, accessors, json.meshes?.[node.mesh ?? -1]?.primitives?.length ?? 0);
      if (copies) data.copies.set(at, copies);
      const light = readLight(json, node);
      if (light) data.lights.set(at, light);
    });
    try {
      if (node.camera !== undefined) data.cameras.set(at, readCamera(json, node));
    } catch (error) {
      warnings.push(`node ${order[at]} loses its camera: ${messageOf(error)}`);
    }
  });

  const skins = new Map<number, SkinData>();
  for (const [at, { skin, mesh }] of nodes.entries()) {
    if (skin === undefined || mesh === undefined || hidden[at]) continue;
    if (
      !json.meshes?.[mesh].primitives.some(
        ({ attributes }) => attributes.JOINTS_0 !== undefined && attributes.WEIGHTS_0 !== undefined,
      )
    )
      continue;
    skins.set(skin, skins.get(skin) ?? readSkin(json, accessors, skin, placeOf));
    data.skins.set(at, skins.get(skin) as SkinData);
  }
  for (const { node } of channels) if (!data.rests.has(node)) data.rests.set(node, restOf(json, nodes[node]));
  return { nodes: data, animations };
}

function restOf(json: Json, node: GLTF.INode) {
  const { matrix, translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] } = node;
  const weights = node.weights ?? json.meshes?.[node.mesh ?? -1]?.weights ?? [];
  if (!matrix) return { translation, rotation, scale, weights };
  // glTF forbids a matrix here, and exporters write them all the same.
  const sizes = [0, 4, 8].map((at) => vec3d.length(matrix.slice(at, at + 3)) || 1);
  if (mat4d.determinant(matrix) < 0) sizes[0] *= -1;
  const turn = quatd.fromMat(
    mat4d.scale(
      matrix,
      sizes.map((size) => 1 / size),
    ),
  );
  return { translation: matrix.slice(12, 15), rotation: [...turn], scale: sizes, weights };
}

function rootsOf(json: Json, scene: number | undefined): number[] {
  const chosen = scene ?? json.scene;
  if (chosen !== undefined || json.scenes?.length)
    return list(entry(json.scenes, chosen ?? 0, 'scene').nodes, "the scene's nodes");
  // A file with no scenes is a library of nodes; show them all.
  const children = new Set(json.nodes?.flatMap((node) => node.children ?? []));
  return [...(json.nodes?.keys() ?? [])].filter((index) => !children.has(index));
}

function readCopies(node: GLTF.INode, accessors: Accessors, parts: number): Float64Array | undefined {
  const { attributes } = extension<{ attributes?: Record<string, number> }>(node, 'EXT_mesh_gpu_instancing') ?? {};
  const first = attributes ? Object.values(attributes)[0] : undefined;
  if (!attributes || first === undefined) return undefined;
  const { count } = accessors.describe(first, ['SCALAR', 'VEC2', 'VEC3', 'VEC4']);
  // A matrix of doubles, and an instance of each part.
  accessors.allowance.spend(count * (128 + parts * INSTANCE_BYTES));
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
