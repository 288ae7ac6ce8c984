import { readFile } from 'node:fs/promises';
import { NodeIO } from '@gltf-transform/core';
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

/** Reads a glTF file into the form of the generated scenes, for engines whose own loaders need a browser. */
export async function readModel(file) {
  const wasmBinary = await readFile(new URL('../../dist/node/draco.wasm', import.meta.url));
  const decoders = { 'draco3d.decoder': await createDraco({ wasmBinary }), 'meshopt.decoder': MeshoptDecoder };
  const root = (
    await new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies(decoders).read(file)
  ).getRoot();

  const images = new Map();
  for (const texture of root.listTextures()) {
    const { data, info } = await sharp(texture.getImage()).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
    images.set(texture, { data, width: info.width, height: info.height });
  }
  const sources = root.listMaterials();
  const materials = sources.map((material) => ({
    color: material.getBaseColorFactor().slice(0, 3),
    roughness: material.getRoughnessFactor(),
    metallic: material.getMetallicFactor(),
    doubleSided: material.getDoubleSided(),
    alphaCutoff: material.getAlphaMode() === 'MASK' ? material.getAlphaCutoff() : 0,
    colorMap: images.get(material.getBaseColorTexture()),
    normalMap: images.get(material.getNormalTexture()),
    metallicRoughnessMap: images.get(material.getMetallicRoughnessTexture()),
  }));

  const placements = new Map();
  root.listScenes()[0].traverse((node) => {
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
      if (!placements.has(primitive)) placements.set(primitive, []);
      placements.get(primitive).push(node.getWorldMatrix());
    }
  });
  const materialOf = (primitive) => sources.indexOf(primitive.getMaterial());
  const primitives = [...placements.keys()].sort((a, b) => materialOf(a) - materialOf(b));
  let first = 0;
  const groups = primitives.map((primitive, mesh) => {
    const count = placements.get(primitive).length;
    first += count;
    return { mesh, material: materialOf(primitive), first: first - count, count };
  });
  const meshes = primitives.map((primitive) => ({
    positions: primitive.getAttribute('POSITION').getArray(),
    normals: primitive.getAttribute('NORMAL')?.getArray(),
    uv0: primitive.getAttribute('TEXCOORD_0')?.getArray(),
    indices: primitive.getIndices().getArray(),
  }));
  const matrices = Float32Array.from(primitives.flatMap((primitive) => placements.get(primitive).flat()));
  return { meshes, materials, groups, matrices: () => matrices };
}
