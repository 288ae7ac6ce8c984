// A crowd as a swarm (see three-swarms.js). Its clips are baked for each vertex, which is less work to draw than baked
// bones: two reads for a vertex, where skinning reads four matrices.
import { Fn, instancedArray, instanceIndex, mix, uint, vec3, vec4, vertexIndex } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { geometryOf } from './three-layouts.js';
import { loadWithThree } from './three-loader.js';
import { nodeMaterialOf } from './three-materials.js';

/** More than twice the rate of the file's keys, so that blending two poses stays close to the true one. */
const POSES_A_SECOND = 60;

/** Skins the given vertices in each pose of each clip. */
function bake({ scene, animations }, mesh, vertices) {
  const mixer = new THREE.AnimationMixer(scene);
  const point = new THREE.Vector3();
  const baked = { points: [], clips: {}, radius: 0 };
  for (const clip of animations) {
    const steps = Math.ceil(clip.duration * POSES_A_SECOND);
    baked.clips[clip.name] = { firstPose: baked.points.length / 4 / vertices.length, steps, duration: clip.duration };
    const action = mixer.stopAllAction().clipAction(clip).play();
    for (let step = 0; step <= steps; step++) {
      action.time = (clip.duration * step) / steps;
      mixer.update(0);
      scene.updateMatrixWorld(true);
      for (const vertex of vertices) {
        baked.points.push(...mesh.getVertexPosition(vertex, point), 0);
        baked.radius = Math.max(baked.radius, point.length());
      }
    }
  }
  return baked;
}

/** Joins equal vertices, so that each is posed once. `vertices` are those of the source that are kept. */
function weld({ attributes: { position, uv } }) {
  const vertices = [];
  const indexByKey = new Map();
  const indices = Array.from({ length: position.count }, (_, i) => {
    const key = [position.getX(i), position.getY(i), position.getZ(i), uv.getX(i), uv.getY(i)].join();
    if (!indexByKey.has(key)) indexByKey.set(key, vertices.push(i) - 1);
    return indexByKey.get(key);
  });
  const geometry = geometryOf({
    positions: Float32Array.from(vertices.flatMap((i) => [position.getX(i), position.getY(i), position.getZ(i)])),
    uv0: Float32Array.from(vertices.flatMap((i) => [uv.getX(i), uv.getY(i)])),
    indices: Uint16Array.from(indices),
  });
  return { geometry, vertices };
}

const vectors = (values) => instancedArray(Float32Array.from(values), 'vec4');

export async function crowdSwarm({ file, copies }, seconds) {
  const model = await loadWithThree(file);
  const mesh = model.scene.getObjectByProperty('isSkinnedMesh', true);
  const { geometry, vertices } = weld(mesh.geometry);
  const { points, clips, radius } = bake(model, mesh, vertices);
  const poses = vectors(points);
  const placements = vectors(copies.flatMap(({ position, scale }) => [...position, scale]));
  const players = vectors(
    copies.flatMap(({ clip, time, speed }) => {
      const { firstPose, steps, duration } = clips[clip];
      return [time / duration, speed / duration, firstPose, steps];
    }),
  );
  // The heading's cosine and sine, then what `update` writes: where the pose starts, and the share of the next one.
  const states = vectors(copies.flatMap(({ yaw }) => [Math.cos(yaw), Math.sin(yaw), 0, 0]));
  const update = Fn(() => {
    const player = players.element(instanceIndex);
    const step = player.y.mul(seconds).add(player.x).fract().mul(player.w);
    const state = states.element(instanceIndex);
    state.assign(vec4(state.xy, player.z.add(step.floor()).mul(vertices.length), step.fract()));
  })().compute(copies.length);

  const posed = Fn(([index]) => {
    const [placement, state] = [placements, states].map((buffer) => buffer.element(index).toVar());
    const at = uint(state.z).add(vertexIndex);
    const { x, y, z } = mix(poses.element(at), poses.element(at.add(vertices.length)), state.w).toVar();
    const turned = vec3(x.mul(state.x).add(z.mul(state.y)), y, z.mul(state.x).sub(x.mul(state.y)));
    return turned.mul(placement.w).add(placement.xyz);
  });
  const { color, roughness, metalness, map } = mesh.material;
  const material = { color: color.toArray(), roughness, metallic: metalness };
  return {
    count: copies.length,
    geometry,
    radius,
    update,
    placements,
    // The file has no normals.
    materialFor: (index) => nodeMaterialOf(material, { map, flatShading: true, positionNode: posed(index) }),
  };
}
