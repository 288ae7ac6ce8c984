// A crowd as a swarm (see three-swarms.js). Its clips are baked for each vertex, which is less work to draw than baked
// bones: two reads for a vertex, where skinning reads four matrices.
import {
  attribute,
  Fn,
  instancedArray,
  instanceIndex,
  mix,
  normalLocal,
  positionGeometry,
  uint,
  vec3,
  vec4,
} from 'three/tsl';
import * as THREE from 'three/webgpu';
import { loadWithThree } from './three-loader.js';
import { nodeMaterialOf } from './three-materials.js';

/** More than twice the rate of the file's keys, so that blending two poses stays close to the true one. */
const POSES_A_SECOND = 60;

/** For each pose and corner of a mesh without indices: how far it is from rest, and the normal of its triangle. */
function bake({ scene, animations }, mesh) {
  const rest = mesh.geometry.attributes.position;
  const mixer = new THREE.AnimationMixer(scene);
  const triangle = new THREE.Triangle();
  const corners = [triangle.a, triangle.b, triangle.c];
  const [normal, offset] = [new THREE.Vector3(), new THREE.Vector3()];
  const baked = { offsets: [], normals: [], clips: {}, radius: 0 };
  for (const clip of animations) {
    const steps = Math.ceil(clip.duration * POSES_A_SECOND);
    baked.clips[clip.name] = { firstPose: baked.offsets.length / 4 / rest.count, steps, duration: clip.duration };
    const action = mixer.stopAllAction().clipAction(clip).play();
    for (let step = 0; step <= steps; step++) {
      action.time = (clip.duration * step) / steps;
      mixer.update(0);
      scene.updateMatrixWorld(true);
      for (let first = 0; first < rest.count; first += 3) {
        for (const [i, corner] of corners.entries()) mesh.getVertexPosition(first + i, corner);
        triangle.getNormal(normal);
        for (const [i, corner] of corners.entries()) {
          offset.fromBufferAttribute(rest, first + i).subVectors(corner, offset);
          baked.offsets.push(offset.x, offset.y, offset.z, 0);
          baked.normals.push(normal.x, normal.y, normal.z, 0);
          baked.radius = Math.max(baked.radius, corner.length());
        }
      }
    }
  }
  return baked;
}

/** With `flatShading`, equal corners are welded, so that each is posed once. Otherwise each keeps its own normal. */
function geometryOf({ attributes: { position, uv } }, flatShading) {
  const corners = Array.from({ length: position.count }, (_, i) => i);
  const geometry = new THREE.BufferGeometry()
    .setAttribute('position', position.clone())
    .setAttribute('uv', uv.clone())
    .setAttribute('corner', new THREE.Float32BufferAttribute(corners, 1));
  if (!flatShading) {
    geometry.computeVertexNormals();
    return geometry;
  }
  const keys = corners.map((i) =>
    [position.getX(i), position.getY(i), position.getZ(i), uv.getX(i), uv.getY(i)].join(),
  );
  return geometry.setIndex(keys.map((key) => keys.indexOf(key)));
}

const vectors = (values) => instancedArray(Float32Array.from(values), 'vec4');

export async function crowdSwarm({ file, copies }, seconds, { flatShading }) {
  const model = await loadWithThree(file);
  const mesh = model.scene.getObjectByProperty('isSkinnedMesh', true);
  const { clips, radius, ...baked } = bake(model, mesh);
  const cornerCount = mesh.geometry.attributes.position.count;
  const [offsets, normals] = [baked.offsets, baked.normals].map(vectors);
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
    state.assign(vec4(state.xy, player.z.add(step.floor()).mul(cornerCount), step.fract()));
  })().compute(copies.length);

  const posed = Fn(([index]) => {
    const [placement, state] = [placements, states].map((buffer) => buffer.element(index).toVar());
    const at = uint(state.z.add(attribute('corner', 'float'))).toVar();
    const blended = (poses) => mix(poses.element(at).xyz, poses.element(at.add(cornerCount)).xyz, state.w);
    const turned = ({ x, y, z }) => vec3(x.mul(state.x).add(z.mul(state.y)), y, z.mul(state.x).sub(x.mul(state.y)));
    if (!flatShading) normalLocal.assign(turned(blended(normals)));
    return turned(positionGeometry.add(blended(offsets)))
      .mul(placement.w)
      .add(placement.xyz);
  });
  const { color, roughness, metalness, map } = mesh.material;
  const material = { color: color.toArray(), roughness, metallic: metalness };
  return {
    count: copies.length,
    geometry: geometryOf(mesh.geometry, flatShading),
    radius,
    update,
    placements,
    materialFor: (index) => nodeMaterialOf(material, { map, flatShading, positionNode: posed(index) }),
  };
}
