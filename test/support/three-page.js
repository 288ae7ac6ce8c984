// Runs in Chromium: a three.js app on a canvas, and a way to draw it with Drawless and without.
import { takeOver } from 'drawless/three';
import * as THREE from 'three/webgpu';

let renderer;
let current;

function pixelsOf(canvas) {
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
  context.drawImage(canvas, 0, 0);
  const { width, height, data } = context.getImageData(0, 0, canvas.width, canvas.height);
  return { width, height, data: new Uint8Array(data.buffer) };
}

/** A lit scene that holds an empty `root`, seen from 6 units along +Z. A page has one renderer. */
async function stage(parameters = {}) {
  current?.takeover?.dispose();
  renderer ??= await new THREE.WebGPURenderer(parameters).init();
  renderer.setDrawingBufferSize(160, 120, 1);
  Object.assign(renderer, { toneMapping: THREE.NoToneMapping, autoClear: true });
  renderer.shadowMap.enabled = false;
  renderer.setScissorTest(false);

  const scene = Object.assign(new THREE.Scene(), { background: new THREE.Color(0x203040) });
  const root = new THREE.Group();
  const sun = new THREE.DirectionalLight(0xfff0e0, 2);
  sun.position.set(1, 2, 3);
  scene.add(root, sun, new THREE.AmbientLight(0xffffff, 0.3), new THREE.HemisphereLight(0x8090ff, 0x402010, 0.8));
  const camera = new THREE.PerspectiveCamera(45, 4 / 3, 0.1, 100);
  camera.position.z = 6;

  const app = {
    renderer,
    scene,
    root,
    sun,
    camera,
    notices: [],
    pairs: [],
    draw: () => renderer.render(scene, app.camera),
    /** Puts an object in a grid of 4 by 3 that fills the picture. */
    put(cell, object, parent = root) {
      object.position.set((cell % 4) * 1.5 - 2.25, 1.5 - Math.floor(cell / 4) * 1.5, 0);
      parent.add(object);
      return object;
    },
    async start(options) {
      const onNotice = ({ reason }) => app.notices.push(reason);
      app.takeover = await takeOver(renderer, root, { lodError: 0, onNotice, ...options });
      await app.takeover.ready();
      return app.takeover;
    },
    /** Draws with the takeover and then without, and keeps both pictures. */
    async compare() {
      const shoot = async () => {
        // three.js updates shadows and passes once in each animation frame.
        await new Promise(requestAnimationFrame);
        renderer.info.reset();
        app.draw();
        return { ...pixelsOf(renderer.domElement), draws: renderer.info.render.drawCalls };
      };
      const ours = await shoot();
      const { drawingPipeline } = renderer;
      renderer.drawingPipeline = new THREE.StandardDrawingPipeline();
      const theirs = await shoot();
      renderer.drawingPipeline = drawingPipeline;
      const named = (notices) => notices.map(({ object, reason }) => `${object.name || object.type}: ${reason}`);
      const { taken, left, missing, stats } = app.takeover;
      app.pairs.push({ ours, theirs, taken, left: named(left), missing: named(missing), stats });
    },
  };
  current = app;
  return app;
}

/** A canvas with four colours and a clear corner, so that any flip or turn shows. */
function quadrants() {
  const canvas = Object.assign(document.createElement('canvas'), { width: 32, height: 32 });
  const context = canvas.getContext('2d');
  ['#e04020', '#40c060', '#3050e0', '#c0c0c0'].forEach((fillStyle, i) => {
    Object.assign(context, { fillStyle }).fillRect((i % 2) * 16, (i >> 1) * 16, 16, 16);
  });
  context.clearRect(0, 0, 8, 8);
  return canvas;
}

const ball = (material) => new THREE.Mesh(new THREE.SphereGeometry(0.65, 24, 12), material);
const tile = (material) => new THREE.Mesh(new THREE.PlaneGeometry(1.3, 1.3), material);
const flat = (color, more) => new THREE.MeshBasicMaterial({ color, ...more });

Object.assign(window, { THREE, takeOver, stage, pixelsOf, quadrants, ball, tile, flat });
