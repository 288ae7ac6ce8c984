// Fills a Drawless scene with each kind of content. Each returns the meshes, and `move` if it has matrices to follow.
import { mat4 } from 'wgpu-matrix';

const materialOf = (scene, { color, ...rest }) => scene.createMaterial({ baseColor: color, ...rest });

function addObjects(scene, description, mode) {
  const meshes = description.meshes.map((mesh) => scene.createMesh(mesh));
  const materials = description.materials.map((material) => materialOf(scene, material));
  const transforms = description.matrices(0);
  const all = scene.addInstances({ mesh: meshes[0], count: transforms.length / 16, transforms });
  for (const { mesh, material, ...range } of description.groups) all.setMesh(meshes[mesh], materials[material], range);
  return { meshes, move: (matrices) => (mode === 'copying' ? all.setTransforms(matrices) : all.setSource(matrices)) };
}

function addOrbits(scene, { count, material, wgsl, ...orbits }) {
  const compute = `${Object.values(wgsl).join('\n')}
    fn place(index: u32) {
      let sphere = orbit(index, time);
      instance.position = sphere.xyz;
      instance.scale = vec3f(sphere.w);
      instance.color = colorOf(index);
    }`;
  const mesh = scene.createMesh(orbits.mesh);
  scene.addInstances({ mesh, material: materialOf(scene, material), count, compute });
  return { meshes: [mesh] };
}

async function addCrowd(scene, { file, copies, ground }) {
  scene.addInstances({ mesh: scene.createMesh(ground.mesh), material: materialOf(scene, ground.material), count: 1 });
  const model = await scene.load(file);
  const transforms = new Float32Array(copies.length * 16);
  for (const [i, { position, yaw, scale }] of copies.entries())
    transforms.set(mat4.uniformScale(mat4.rotateY(mat4.translation(position), yaw), scale), i * 16);
  const crowd = model.addInstances({ count: copies.length, transforms });
  for (const [first, { clip, time, speed }] of copies.entries()) crowd.play(clip, { first, count: 1, time, speed });
  model.root.remove();
  return { meshes: model.meshes };
}

async function addModel(scene, { file, opacity }) {
  const { meshes, materials } = await scene.load(file);
  for (const material of opacity ? materials : []) {
    material.update({ alphaMode: 'blend', baseColor: material.factors.baseColor.with(3, opacity) });
  }
  return { meshes };
}

export async function addContent(scene, description, mode) {
  if (description.orbits) return addOrbits(scene, description.orbits);
  if (description.crowd) return addCrowd(scene, description.crowd);
  if (description.file) return addModel(scene, description);
  return addObjects(scene, description, mode);
}
