// The ways to put a scene into three.js. Each returns `move` if it can follow moving objects, and `prepare` if it has
// work of its own to do before each frame.
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import * as THREE from 'three/webgpu';
import { LOOK } from '../scenes/catalog.js';

const matrix = new THREE.Matrix4();
const sum = (list, of) => list.reduce((total, item) => total + of(item), 0);

export function geometryOf({ positions, normals, uv0, indices }) {
  const geometry = new THREE.BufferGeometry().setIndex(new THREE.BufferAttribute(indices, 1));
  geometry.setAttribute('position', new THREE.BufferAttribute(positions, 3));
  if (normals) geometry.setAttribute('normal', new THREE.BufferAttribute(normals, 3));
  if (uv0) geometry.setAttribute('uv', new THREE.BufferAttribute(uv0, 2));
  return geometry;
}

function byMaterial({ groups, materials }) {
  const lists = materials.map((material, i) => ({ material, groups: groups.filter((group) => group.material === i) }));
  return lists.filter((list) => list.groups.length > 0);
}

export function separate({ groups, geometries, materials, add }) {
  const objects = groups.flatMap(({ mesh, material, count }) =>
    Array.from({ length: count }, () => add(new THREE.Mesh(geometries[mesh], materials[material]))),
  );
  return {
    move(matrices) {
      for (let i = 0; i < objects.length; i++) objects[i].matrixWorld.fromArray(matrices, i * 16);
    },
  };
}

export function instanced({ groups, geometries, materials, add }) {
  const meshes = groups.map(({ mesh, material, count }) =>
    add(new THREE.InstancedMesh(geometries[mesh], materials[material], count), false),
  );
  return {
    move(matrices) {
      for (const [i, { first, count }] of groups.entries()) {
        meshes[i].instanceMatrix.array = matrices.subarray(first * 16, (first + count) * 16);
        meshes[i].instanceMatrix.needsUpdate = true;
      }
    },
  };
}

/** A BatchedMesh for each material. It is left unsorted, so that neighbours with one geometry share a draw. */
export function batched(parts) {
  const { geometries, add } = parts;
  const batches = byMaterial(parts).map(({ material, groups }) => {
    const count = sum(groups, (group) => group.count);
    const vertices = sum(groups, ({ mesh }) => geometries[mesh].attributes.position.count);
    const indices = sum(groups, ({ mesh }) => geometries[mesh].index.count);
    const batch = add(new THREE.BatchedMesh(count, vertices, indices, material), false);
    batch.sortObjects = false;
    for (const group of groups) {
      const geometry = batch.addGeometry(geometries[group.mesh]);
      for (let i = 0; i < group.count; i++) batch.addInstance(geometry);
    }
    return { batch, first: groups[0].first, count };
  });
  return {
    batches,
    move(matrices) {
      for (const { batch, first, count } of batches) {
        for (let i = 0; i < count; i++) batch.setMatrixAt(i, matrix.fromArray(matrices, (first + i) * 16));
      }
    },
  };
}

/** One BatchedMesh, so that all objects are sorted together in each frame. Materials may differ only in colour. */
export function sorted(parts) {
  const { groups, materials } = parts;
  const white = Object.assign(materials[0].clone(), { color: new THREE.Color() });
  const laidOut = batched({ ...parts, materials: [white], groups: groups.map((group) => ({ ...group, material: 0 })) });
  const [{ batch }] = laidOut.batches;
  batch.sortObjects = true;
  for (const { material, first, count } of groups) {
    for (let i = first; i < first + count; i++) batch.setColorAt(i, materials[material].color);
  }
  return laidOut;
}

/** One mesh for each material. Its parts can no longer be moved or picked, so it does less than the others. */
export function merged(parts) {
  const { meshes, matrices, add } = parts;
  for (const { material, groups } of byMaterial(parts)) {
    const placed = groups.flatMap(({ mesh, first, count }) =>
      Array.from({ length: count }, (_, i) =>
        geometryOf({
          ...meshes[mesh],
          positions: meshes[mesh].positions.slice(),
          normals: meshes[mesh].normals?.slice(),
        }).applyMatrix4(matrix.fromArray(matrices, (first + i) * 16)),
      ),
    );
    add(new THREE.Mesh(mergeGeometries(placed), material), false);
  }
  return {};
}

const LEVELS = 6;

/** Levels of one mesh, each with a quarter of the triangles, picked on the CPU for an error of one pixel. */
export async function lod({ meshes: [source], geometries, groups: [{ count }], materials, matrices, add, height }) {
  await MeshoptSimplifier.ready;
  const full = Uint32Array.from(source.indices);
  const levels = Array.from({ length: LEVELS }, (_, level) => {
    const target = Math.max(Math.floor(full.length / 3 / 4 ** level), 20) * 3;
    const [indices, error] =
      level > 0 ? MeshoptSimplifier.simplify(full, source.positions, 3, target, 1) : [full.slice(), 0];
    const [remap, vertexCount] = MeshoptSimplifier.compactMesh(indices);
    const [positions, normals] = [source.positions, source.normals].map((values) => {
      const kept = new Float32Array(vertexCount * 3);
      for (const [from, to] of remap.entries())
        if (to < vertexCount) kept.set(values.subarray(from * 3, from * 3 + 3), to * 3);
      return kept;
    });
    const geometry = geometryOf({
      positions,
      normals,
      indices: vertexCount < 65535 ? Uint16Array.from(indices) : indices,
    });
    const mesh = add(new THREE.InstancedMesh(geometry, materials[0], count), false);
    return { mesh, error: error * MeshoptSimplifier.getScale(source.positions, 3) };
  });

  geometries[0].computeBoundingSphere();
  const { center, radius } = geometries[0].boundingSphere;
  const scales = Float32Array.from({ length: count }, (_, i) => matrix.fromArray(matrices, i * 16).getMaxScaleOnAxis());
  const pixelsPerUnit = height / 2 / Math.tan((LOOK.fov * Math.PI) / 360);
  let allowedPixels = 1;
  const frustum = new THREE.Frustum();
  const sphere = new THREE.Sphere();
  const prepare = (camera) => {
    matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    frustum.setFromProjectionMatrix(matrix, camera.coordinateSystem);
    for (const { mesh } of levels) mesh.count = 0;
    // The last rows are the nearest, and drawing them first saves shading.
    for (let i = count - 1; i >= 0; i--) {
      sphere.center.fromArray(matrices, i * 16 + 12);
      sphere.radius = (radius + center.length()) * scales[i];
      if (!frustum.intersectsSphere(sphere)) continue;
      const allowed =
        (allowedPixels * Math.max(sphere.distanceToPoint(camera.position), LOOK.near)) / (pixelsPerUnit * scales[i]);
      let level = LEVELS - 1;
      while (levels[level].error > allowed) level--;
      const { mesh } = levels[level];
      mesh.setMatrixAt(mesh.count++, matrix.fromArray(matrices, i * 16));
    }
    for (const { mesh } of levels) {
      mesh.visible = mesh.count > 0;
      mesh.instanceMatrix.clearUpdateRanges();
      mesh.instanceMatrix.addUpdateRange(0, mesh.count * 16);
      mesh.instanceMatrix.needsUpdate = true;
    }
  };
  const fullDetail = () => {
    allowedPixels = 0;
  };
  return { prepare, fullDetail };
}
