import { NodeIO } from '@gltf-transform/core';
import { AnimationMixer, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** A second opinion: the triangles of a file as three.js poses them on the CPU, for an animation and a time. */
export async function poseWithThree(path) {
  const io = new NodeIO();
  const document = await io.read(path);
  const root = document.getRoot();
  const [buffer, ...others] = root.listBuffers();
  for (const accessor of root.listAccessors()) accessor.setBuffer(buffer);
  for (const unwanted of [...others, ...root.listTextures()]) unwanted.dispose();
  const { scene, animations } = await new GLTFLoader().parseAsync(
    new Uint8Array(await io.writeBinary(document)).buffer,
    '',
  );
  const mixer = new AnimationMixer(scene);
  return (animation, time) => {
    mixer.stopAllAction().clipAction(animations[animation]).play();
    mixer.setTime(time);
    scene.updateMatrixWorld(true);
    const positions = [];
    scene.traverse((mesh) => {
      const { index, attributes } = mesh.geometry ?? {};
      for (let i = 0; i < ((index ?? attributes?.position)?.count ?? 0); i++)
        positions.push(...mesh.getVertexPosition(index?.getX(i) ?? i, new Vector3()).applyMatrix4(mesh.matrixWorld));
    });
    return { positions };
  };
}
