import { MeshletDrawingPipeline } from 'three/addons/pipelines/MeshletDrawingPipeline.js';
import { VisibilityBufferDrawingPipeline } from 'three/addons/pipelines/VisibilityBufferDrawingPipeline.js';
import { uniform } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { LOOK, viewportsFor } from '../scenes/catalog.js';
import { readModel } from '../scenes/files.js';
import { headless } from './headless.js';
import { crowdSwarm } from './three-crowd.js';
import { batched, geometryOf, instanced, lod, merged, separate } from './three-layouts.js';
import { readWithThree } from './three-loader.js';
import { materialOf } from './three-materials.js';
import { orbitSwarm } from './three-orbits.js';
import { culledLevels, forPipeline, oneDraw } from './three-swarms.js';

const MODES = {
  plain: { layout: separate },
  bundle: { layout: separate, bundled: true },
  batched: { layout: batched },
  merged: { layout: merged },
  lod: { layout: lod },
  meshlet: { layout: separate, pipeline: () => new MeshletDrawingPipeline({ dag: false, occlusionCulling: true }) },
  'meshlet-instanced': { layout: instanced, pipeline: () => MODES.meshlet.pipeline() },
  'visbuffer-dag': {
    layout: instanced,
    pipeline: () => new VisibilityBufferDrawingPipeline({ dag: true, occlusionCulling: true }),
  },
  'gpu-instanced': { drawSwarm: oneDraw },
  'gpu-lod': { drawSwarm: culledLevels },
  'gpu-visbuffer': { drawSwarm: forPipeline, pipeline: () => new VisibilityBufferDrawingPipeline() },
};

async function addObjects(description, { layout }, stage) {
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

async function addSwarm({ orbits, crowd }, { drawSwarm }, stage) {
  const seconds = uniform(0);
  const swarm = orbits ? orbitSwarm(orbits, seconds) : await crowdSwarm(crowd, seconds);
  // It goes last, since the crowd hides much of it.
  if (crowd)
    stage.add(new THREE.Mesh(geometryOf(crowd.ground.mesh), materialOf(crowd.ground.material, false))).renderOrder =
      Number.MAX_VALUE;
  // The CPU does not know where the copies are.
  const add = (object) => stage.add(object, false);
  return { ...(await drawSwarm(swarm, { ...stage, add })), setTime: (value) => Object.assign(seconds, { value }) };
}

async function createRenderer(canvas, { width, height }) {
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

export async function setUp(description, mode, size) {
  const { layout, bundled, pipeline, drawSwarm } = MODES[mode];
  const { canvas, engine } = headless(size);
  const renderer = await createRenderer(canvas, size);
  if (pipeline) renderer.drawingPipeline = pipeline();
  // Drawing straight to the canvas saves a half-float target and a full-screen pass.
  const output = pipeline ? renderer : new THREE.DirectRenderPipeline(renderer);

  const scene = new THREE.Scene();
  const sun = new THREE.DirectionalLight(0xffffff, LOOK.sun * Math.PI);
  sun.position.fromArray(LOOK.toSun);
  const still = !description.moving;
  const root =
    bundled || (pipeline && still) ? Object.assign(new THREE.BundleGroup(), { static: true }) : new THREE.Group();
  scene.add(sun, new THREE.AmbientLight(0xffffff, LOOK.ambient * Math.PI), root);
  // A bundle would keep the culling of its first frame.
  const add = (object, frustumCulled = !bundled) => {
    root.add(object);
    const fixed = { matrixAutoUpdate: false, matrixWorldAutoUpdate: false, static: still && layout !== lod };
    return Object.assign(object, fixed, { frustumCulled });
  };
  const stage = { add, renderer, height: size.height };
  const { move, setTime, prepare, fullDetail, details } = await (drawSwarm ? addSwarm : addObjects)(
    description,
    MODES[mode],
    stage,
  );
  scene.updateMatrixWorld(true);
  scene.matrixWorldAutoUpdate = false;

  // One camera object serves all viewports: a bundle under several shows the last in each.
  const camera = new THREE.PerspectiveCamera(LOOK.fov, size.width / size.height, LOOK.near, description.far);
  camera.coordinateSystem = THREE.WebGPUCoordinateSystem;
  camera.updateProjectionMatrix();
  const look = ({ eye, target }) => {
    camera.position.fromArray(eye);
    camera.lookAt(...target);
    camera.updateMatrixWorld();
  };
  let cameras = description.cameras(0);
  look(cameras[0]);
  if (pipeline) await renderer.drawingPipeline.prepareAsync(scene, camera);

  const viewports = viewportsFor(description, size);
  renderer.setScissorTest(viewports.length > 1);
  return engine({
    move,
    setTime,
    details,
    fullDetail: fullDetail ?? (pipeline && (() => Object.assign(renderer.drawingPipeline, { lodThreshold: 0 }))),
    // At full detail its lists overflow, and it leaves most of the scene out.
    lacksReference: mode === 'visbuffer-dag',
    aim(next) {
      cameras = next;
    },
    render() {
      for (const [i, { x, y, width, height }] of viewports.entries()) {
        look(cameras[i]);
        prepare?.(camera);
        renderer.autoClear = i === 0;
        renderer.setViewport(x, y, width, height);
        renderer.setScissor(x, y, width, height);
        output.render(scene, camera);
      }
    },
  });
}
