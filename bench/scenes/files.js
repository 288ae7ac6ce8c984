import { readFile } from 'node:fs/promises';
import { MathUtils, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import createDraco from 'draco3dgltf/draco_decoder_gltf_nodejs.js';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import sharp from 'sharp';
import { LAP_FRAMES } from './generated.js';

const { sin, cos, PI } = Math;

/** Orbits the building from outside, with all of it in view. */
export function hospitalCameras(frame) {
  const lap = (2 * PI * frame) / LAP_FRAMES + 0.6;
  return [{ eye: [38 + 105 * sin(lap), 210, -104 + 105 * cos(lap)], target: [38, 172, -104] }];
}

/** Along the nave both ways, from the gallery, and down an aisle. */
export function sponzaCameras(frame) {
  const sway = sin((2 * PI * frame) / LAP_FRAMES);
  return [
    { eye: [-8 + 2 * sway, 1.8, -0.3], target: [6, 3, 2 * sway] },
    { eye: [8 - 2 * sway, 1.6, -0.3], target: [-6, 2, -2 * sway] },
    { eye: [-7 + 3 * sway, 6.2, -0.8], target: [3, 2.5, 1] },
    { eye: [8 * cos(sway), 1.7, 3.9], target: [-4, 1.5, 2.5 + sway] },
  ];
}

export async function decodeImage(bytes) {
  const { data, info } = await sharp(bytes).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

function floatsOf(accessor) {
  if (!accessor?.getNormalized()) return accessor?.getArray();
  const type = accessor.getComponentType();
  return new Float32Array(accessor.getArray()).map((value) => MathUtils.decodeNormalizedInt(value, type));
}

/** Reads a glTF file into the form of the generated scenes, for engines whose own loaders need a browser. */
export async function readModel(file) {
  const wasmBinary = await readFile(new URL('../../dist/node/draco.wasm', import.meta.url));
  const decoders = { 'draco3d.decoder': await createDraco({ wasmBinary }), 'meshopt.decoder': MeshoptDecoder };
  const root = (
    await new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies(decoders).read(file)
  ).getRoot();

  const images = new Map();
  for (const texture of root.listTextures()) images.set(texture, await decodeImage(texture.getImage()));
  const placed = [];
  root.listScenes()[0].traverse((node) => {
    for (const mesh of node.getMesh()?.listPrimitives() ?? [])
      placed.push({ mesh, material: mesh.getMaterial(), matrix: node.getWorldMatrix() });
  });
  const describeMesh = (primitive) => ({
    positions: floatsOf(primitive.getAttribute('POSITION')),
    normals: floatsOf(primitive.getAttribute('NORMAL')),
    uv0: floatsOf(primitive.getAttribute('TEXCOORD_0')),
    indices: primitive.getIndices().getArray(),
  });
  return gather(placed, describeMesh, (material) => ({
    color: material.getBaseColorFactor().slice(0, 3),
    roughness: material.getRoughnessFactor(),
    metallic: material.getMetallicFactor(),
    doubleSided: material.getDoubleSided(),
    alphaCutoff: material.getAlphaMode() === 'MASK' ? material.getAlphaCutoff() : 0,
    colorMap: images.get(material.getBaseColorTexture()),
    normalMap: images.get(material.getNormalTexture()),
    metallicRoughnessMap: images.get(material.getMetallicRoughnessTexture()),
  }));
}

/** Orders a loader's objects by material and then by mesh. */
export function gather(placed, describeMesh, describeMaterial) {
  const byMaterial = new Map();
  for (const { mesh, material, matrix } of placed) {
    const byMesh = byMaterial.get(material) ?? new Map();
    if (!byMesh.has(mesh)) byMaterial.set(material, byMesh.set(mesh, []));
    byMesh.get(mesh).push(matrix);
  }
  const matrices = new Float32Array(placed.length * 16);
  const content = { meshes: [], materials: [], groups: [], matrices: () => matrices };
  let end = 0;
  for (const [source, byMesh] of byMaterial) {
    const material = content.materials.push(describeMaterial(source)) - 1;
    for (const [mesh, list] of byMesh) {
      content.groups.push({
        mesh: content.meshes.push(describeMesh(mesh)) - 1,
        material,
        first: end,
        count: list.length,
      });
      for (const matrix of list) matrices.set(matrix, 16 * end++);
    }
  }
  return content;
}
