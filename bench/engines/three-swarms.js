// The ways for three.js to draw a swarm: copies of a mesh that the GPU moves, with no work on the CPU for each.
// A swarm has a `count`, a `geometry`, the `radius` about its origin that bounds it, an `update` to compute in each
// frame, `placements` (each copy's origin and scale), and `materialFor(index)`, whose nodes place that copy.
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { atomicAdd, atomicStore, Fn, If, instancedArray, instanceIndex, storage, uniform } from 'three/tsl';
import * as THREE from 'three/webgpu';

/** One draw of all copies at full detail. */
export function oneDraw({ count, geometry, update, materialFor }, { add, renderer }) {
  add(new THREE.Mesh(geometry, materialFor(instanceIndex))).count = count;
  return { prepare: () => renderer.compute(update) };
}

/** The meshlet pipelines refuse matrices that the GPU writes, but take an InstancedMesh that its material places. */
export function forPipeline({ count, geometry, update, materialFor }, { add, renderer }) {
  add(new THREE.InstancedMesh(geometry, materialFor(instanceIndex), count));
  return {
    prepare: () => renderer.compute(update),
    // At full detail the pipeline's lists overflow, so the ordinary one draws that picture.
    fullDetail: () => Object.assign(renderer, { drawingPipeline: new THREE.StandardDrawingPipeline() }),
  };
}

const FEWEST_TRIANGLES = 8;

/** Indices that halve the triangles from level to level, each with its error in the mesh's units. */
async function levelsOf({ index, attributes: { position, uv } }) {
  await MeshoptSimplifier.ready;
  const full = Uint32Array.from(index.array);
  const [values, weights] = uv ? [uv.array, [1, 1]] : [new Float32Array(position.count), [0]];
  const mesh = [full, position.array, 3, values, weights.length, weights, null];
  const levels = [{ indices: full, error: 0 }];
  for (let triangles = full.length / 6; triangles >= FEWEST_TRIANGLES; triangles /= 2) {
    const [indices, error] = MeshoptSimplifier.simplifyWithAttributes(...mesh, 3 * Math.floor(triangles), 1, [
      'Permissive',
    ]);
    if (indices.length > 0) levels.push({ indices, error: error * MeshoptSimplifier.getScale(position.array, 3) });
  }
  return levels;
}

/** The words of an indexed indirect draw, of which the second is its count of instances. */
const DRAW_WORDS = 5;

/** A compute pass culls the copies and lists each under its level for an error of one pixel. A level is one draw. */
export async function culledLevels(
  { count, geometry, radius, update, placements, materialFor },
  { add, renderer, height },
) {
  const levels = await levelsOf(geometry);
  const draws = new THREE.IndirectStorageBufferAttribute(
    Uint32Array.from(levels.flatMap(({ indices }) => [indices.length, 0, 0, 0, 0])),
    1,
  );
  const words = storage(draws, 'uint', draws.count).toAtomic();
  const lists = instancedArray(count * levels.length, 'uint');
  for (const [level, { indices }] of levels.entries()) {
    const part = geometry
      .clone()
      .setIndex([...indices])
      .setIndirect(draws, level * DRAW_WORDS * 4);
    // Finer levels are nearer, and drawing them first saves shading.
    add(new THREE.Mesh(part, materialFor(lists.element(instanceIndex.add(level * count))))).renderOrder = level;
  }

  const frustum = new THREE.Frustum();
  const planes = frustum.planes.map(() => uniform(new THREE.Vector4()));
  const eye = uniform(new THREE.Vector3());
  const errorPerDistance = uniform(0);
  const reset = Fn(() => {
    atomicStore(words.element(instanceIndex.mul(DRAW_WORDS).add(1)), 0);
  })().compute(levels.length);
  const cull = Fn(() => {
    const { xyz: origin, w: scale } = placements.element(instanceIndex).toVar();
    const reach = scale.mul(radius);
    const inside = planes.map((plane) => plane.xyz.dot(origin).add(plane.w).greaterThan(reach.negate()));
    If(
      inside.reduce((all, one) => all.and(one)),
      () => {
        const allowed = origin.distance(eye).sub(reach).max(0).mul(errorPerDistance).div(scale).toVar();
        // A branch for each level gives each atomic one address, which drivers merge across a subgroup.
        let branch;
        for (const [level, { error }] of [...levels.entries()].reverse()) {
          const append = () => {
            const slot = atomicAdd(words.element(level * DRAW_WORDS + 1), 1).toVar();
            lists.element(slot.add(level * count)).assign(instanceIndex);
          };
          const fits = allowed.greaterThanEqual(error);
          branch = branch ? branch.ElseIf(fits, append) : If(fits, append);
        }
      },
    );
  })().compute(count);

  const passes = [reset, update, cull];
  const clipFromWorld = new THREE.Matrix4();
  let allowedPixels = 1;
  return {
    prepare(camera) {
      clipFromWorld.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
      frustum.setFromProjectionMatrix(clipFromWorld, camera.coordinateSystem);
      for (const [i, { normal, constant }] of frustum.planes.entries()) planes[i].value.set(...normal, constant);
      eye.value.copy(camera.position);
      errorPerDistance.value = (2 * allowedPixels) / (height * camera.projectionMatrix.elements[5]);
      renderer.compute(passes);
    },
    fullDetail() {
      allowedPixels = 0;
    },
    async details() {
      const drawn = new Uint32Array(await renderer.getArrayBufferAsync(draws));
      const trianglesOf = (level) => (drawn[level * DRAW_WORDS] / 3) * drawn[level * DRAW_WORDS + 1];
      return { drawnTriangles: levels.reduce((sum, _, level) => sum + trianglesOf(level), 0) };
    },
  };
}
