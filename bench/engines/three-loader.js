import { readFile } from 'node:fs/promises';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import * as THREE from 'three/webgpu';
import { decodeImage, gather } from '../scenes/files.js';
import { textureOf } from './three-materials.js';

/** The loader's own way to decode images needs a browser. */
const imagesInNode = (parser) => ({
  name: 'images in Node',
  async loadTexture(index) {
    const { bufferView } = parser.json.images[parser.json.textures[index].source];
    return textureOf(await decodeImage(await parser.getDependency('bufferView', bufferView)));
  },
});

export async function loadWithThree(file) {
  const { buffer } = await readFile(file);
  return new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register(imagesInNode).parseAsync(buffer, '');
}

/** Reads a file without textures by three.js's own loader, so that its first picture is timed as its users get it. */
export async function readWithThree(file) {
  const { scene } = await loadWithThree(file);
  const placed = [];
  scene.updateMatrixWorld(true);
  scene.traverse(({ isMesh, geometry, material, matrixWorld }) => {
    if (isMesh) placed.push({ mesh: geometry, material, matrix: matrixWorld.elements });
  });
  return gather(
    placed,
    ({ attributes: { position }, index }) => ({
      positions: (position.isInterleavedBufferAttribute ? position.clone() : position).array,
      indices: index.array,
    }),
    ({ color, roughness, metalness, side }) => ({
      color: color.toArray(),
      roughness,
      metallic: metalness,
      doubleSided: side === THREE.DoubleSide,
    }),
  );
}
