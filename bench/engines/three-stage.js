// What every three.js mode starts from: a renderer, a camera, and a group to fill.
import * as THREE from 'three/webgpu';
import { LOOK } from '../scenes/catalog.js';
import { readModel } from '../scenes/files.js';
import { geometryOf } from './three-layouts.js';
import { readWithThree } from './three-loader.js';
import { materialOf } from './three-materials.js';

export async function createRenderer(canvas, { width, height }) {
  const { limits } = await navigator.gpu.requestAdapter();
  const wanted = ['maxBufferSize', 'maxStorageBufferBindingSize', 'maxStorageBuffersPerShaderStage'];
  const requiredLimits = Object.fromEntries(wanted.map((name) => [name, limits[name]]));
  const renderer = new THREE.WebGPURenderer({
    canvas,
    alpha: false,
    powerPreference: 'high-performance',
    requiredLimits,
  });
  renderer.setSize(width, height, false);
  await renderer.init();
  renderer.setClearColor(0, 1);
  return renderer;
}

export function createCamera({ far }, { width, height }) {
  const camera = new THREE.PerspectiveCamera(LOOK.fov, width / height, LOOK.near, far);
  camera.coordinateSystem = THREE.WebGPUCoordinateSystem;
  camera.updateProjectionMatrix();
  const look = ({ eye, target }) => {
    camera.position.fromArray(eye);
    camera.lookAt(...target);
    camera.updateMatrixWorld();
  };
  return { camera, look };
}

/** A group, and `add`, which puts an object in it whose matrix three.js will leave alone. */
export function createRoot({ bundled, keptOnGpu, still }) {
  const root = bundled || keptOnGpu ? Object.assign(new THREE.BundleGroup(), { static: true }) : new THREE.Group();
  // A bundle would keep the culling of its first frame.
  const add = (object, frustumCulled = !bundled) => {
    root.add(object);
    const fixed = { matrixAutoUpdate: false, matrixWorldAutoUpdate: false, static: still };
    return Object.assign(object, fixed, { frustumCulled });
  };
  return { root, add };
}

export async function addObjects(description, { layout }, stage) {
  const content = description.file
    ? await (description.textured ? readModel : readWithThree)(description.file)
    : description;
  const matrices = content.matrices(0);
  const geometries = content.meshes.map(geometryOf);
  const materials = content.materials.map((material) => materialOf(material, !content.meshes[0].normals));
  const laidOut = await layout({ ...content, geometries, materials, matrices, ...stage });
  laidOut.move?.(matrices);
  return laidOut;
}
