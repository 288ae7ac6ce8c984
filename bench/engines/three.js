import { MeshletDrawingPipeline } from 'three/addons/pipelines/MeshletDrawingPipeline.js';
import { VisibilityBufferDrawingPipeline } from 'three/addons/pipelines/VisibilityBufferDrawingPipeline.js';
import { uniform } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { LOOK, viewportsFor } from '../scenes/catalog.js';
import { headless } from './headless.js';
import { crowdSwarm } from './three-crowd.js';
import { batched, geometryOf, instanced, lod, merged, separate } from './three-layouts.js';
import { materialOf } from './three-materials.js';
import { orbitSwarm } from './three-orbits.js';
import { addObjects, createCamera, createRenderer, createRoot } from './three-stage.js';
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
  const { root, add } = createRoot({ bundled, keptOnGpu: pipeline && still, still: still && layout !== lod });
  scene.add(sun, new THREE.AmbientLight(0xffffff, LOOK.ambient * Math.PI), root);
  const stage = { add, renderer, height: size.height };
  const { move, setTime, prepare, fullDetail, details } = await (drawSwarm ? addSwarm : addObjects)(
    description,
    MODES[mode],
    stage,
  );
  scene.updateMatrixWorld(true);
  scene.matrixWorldAutoUpdate = false;

  // One camera object serves all viewports: a bundle under several shows the last in each.
  const { camera, look } = createCamera(description, size);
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
