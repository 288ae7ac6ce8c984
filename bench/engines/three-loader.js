import { readFile } from 'node:fs/promises';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import * as THREE from 'three/webgpu';
import { gather } from '../scenes/files.js';

/** Reads a file without textures by three.js's own loader, so that its first picture is timed as its users get it. */
export async function readWithThree(file) {
  const { buffer } = await readFile(file);
  const { scene } = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).parseAsync(buffer, '');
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
