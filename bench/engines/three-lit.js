// three.js with Drawless's default look. A mode is a layout, a kind of shadow and a chain of passes, joined by dashes.
import { readFile } from 'node:fs/promises';
import { ClusteredLighting } from 'three/addons/lighting/ClusteredLighting.js';
import { HDRLoader } from 'three/addons/loaders/HDRLoader.js';
import { MeshletDrawingPipeline } from 'three/addons/pipelines/MeshletDrawingPipeline.js';
import * as THREE from 'three/webgpu';
import { headless } from './headless.js';
import { batched, merged, separate, sorted } from './three-layouts.js';
import { CHAINS } from './three-passes.js';
import { addObjects, createCamera, createRenderer, createRoot } from './three-stage.js';
import { SUNS } from './three-suns.js';

const LAYOUTS = {
  plain: { layout: separate },
  batched: { layout: batched },
  merged: { layout: merged },
  sorted: { layout: sorted },
  meshlet: { layout: separate, keptOnGpu: true },
};

/** Tile pixels, depth slices, and lights in a cluster. These drop no light at 1080p, as the defaults would. */
const CLUSTERS = [64, 96, 160];

async function readEnvironment(file) {
  const { data, width, height, type } = new HDRLoader().parse((await readFile(file)).buffer);
  return Object.assign(new THREE.DataTexture(data, width, height, THREE.RGBAFormat, type), {
    mapping: THREE.EquirectangularReflectionMapping,
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearFilter,
    flipY: true,
    needsUpdate: true,
  });
}

/** Returns what moves them. */
function addLights(scene, renderer, { count, colors, intensity, range }) {
  renderer.lighting = new ClusteredLighting(count, ...CLUSTERS);
  const lights = Array.from({ length: count }, (_, i) => {
    const light = new THREE.PointLight(new THREE.Color().fromArray(colors, i * 3), intensity, range);
    scene.add(light);
    return light;
  });
  return (xyz) => {
    for (let i = 0; i < count; i++) lights[i].matrixWorld.setPosition(xyz[i * 3], xyz[i * 3 + 1], xyz[i * 3 + 2]);
  };
}

export async function setUp(description, mode, size) {
  const { lit, lights, opacity } = description;
  const [layoutName, sunName, chainName = 'onepass'] = mode.split('-');
  const layout = LAYOUTS[layoutName];
  const { canvas, engine } = headless(size);
  const renderer = await createRenderer(canvas, size);
  // three.js reports a broken pipeline once, in the first frame, and then draws without it.
  let failure;
  renderer.backend.device.addEventListener('uncapturederror', ({ error }) => {
    failure ??= new Error(error.message);
  });
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = THREE.NeutralToneMapping;
  renderer.toneMappingExposure = lit.exposure;
  if (layout.keptOnGpu) renderer.drawingPipeline = new MeshletDrawingPipeline({ depthPrepass: true });

  const scene = new THREE.Scene();
  // Left to three.js, this would be filtered inside the first pass that needs it, where OITPassNode makes it black.
  scene.environment = new THREE.PMREMGenerator(renderer).fromEquirectangular(
    await readEnvironment(lit.environment),
  ).texture;
  const { root, add } = createRoot({ ...layout, still: true });
  await addObjects(description, layout, { add });
  for (const object of root.children) {
    object.castShadow = object.receiveShadow = true;
    // Otherwise the two sides of a blended surface take a pass each.
    if (opacity)
      Object.assign(object.material, { opacity, transparent: true, depthWrite: false, forceSinglePass: true });
  }
  scene.add(root, ...SUNS[sunName](root, description));
  const moveLights = lights && addLights(scene, renderer, lights);
  scene.updateMatrixWorld(true);
  scene.matrixWorldAutoUpdate = false;

  const { camera, look } = createCamera(description, size);
  look(description.cameras(0)[0]);
  if (layout.keptOnGpu) await renderer.drawingPipeline.prepareAsync(scene, camera);
  const output = new THREE.RenderPipeline(renderer, CHAINS[chainName](scene, camera, size));
  const render = () => {
    if (failure) throw failure;
    output.render();
  };
  return engine({ moveLights, aim: ([pose]) => look(pose), render });
}
