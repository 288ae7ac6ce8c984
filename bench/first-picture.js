// Times the hospital's first picture once shaders are compiled: three.js from the GLB, and Drawless from that and baked.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LOOK, SCENES } from './scenes/catalog.js';
import { median } from './statistics.js';

const SIZE = { width: 1920, height: 1080 };
/** After one that compiles the shaders. */
const LOADS = 3;
const description = SCENES.hospital.create();

/** Each gives a function that loads and draws the file, and returns one that undoes that. */
const ENGINES = {
  async drawless(file) {
    const { createRenderer, NO_EFFECTS } = await import('./engines/drawless.js');
    const renderer = await createRenderer();
    const scene = renderer.createScene();
    const camera = { ...description.cameras(0)[0], fov: LOOK.fov };
    const view = renderer.createView({ scene, target: SIZE, camera, ...NO_EFFECTS });
    return async (times) => {
      const started = performance.now();
      const model = await scene.load(file);
      await renderer.render();
      await renderer.finished();
      times.firstMs = performance.now() - started;
      await view.refine();
      times.finalMs = performance.now() - started;
      model.dispose();
    };
  },

  async three(mode) {
    const { canvas } = (await import('./engines/headless.js')).headless(SIZE);
    const THREE = await import('three/webgpu');
    const { addObjects, createCamera, createRenderer, createRoot } = await import('./engines/three-stage.js');
    const { [mode]: layout } = await import('./engines/three-layouts.js');
    const renderer = await createRenderer(canvas, SIZE);
    const { camera, look } = createCamera(description, SIZE);
    const scene = new THREE.Scene().add(new THREE.DirectionalLight(), new THREE.AmbientLight());
    look(description.cameras(0)[0]);
    return async (times) => {
      const started = performance.now();
      const { root, add } = createRoot({ still: true });
      await addObjects(description, { layout }, { add, renderer, height: SIZE.height });
      renderer.render(scene.add(root), camera);
      await renderer.backend.device.queue.onSubmittedWorkDone();
      times.firstMs = times.finalMs = performance.now() - started;
      scene.remove(root);
    };
  },
};

const [engine, input] = process.argv.slice(2);
if (engine) {
  const load = await ENGINES[engine](input);
  const loads = Array.from({ length: LOADS + 1 }, () => ({}));
  for (const times of loads) await load(times).then(() => sleep(200));
  console.log(
    JSON.stringify({ firstMs: median(loads.slice(1), 'firstMs'), finalMs: median(loads.slice(1), 'finalMs') }),
  );
  process.exit();
}
const folder = mkdtempSync(join(tmpdir(), 'drawless-'));
const baked = join(folder, 'hospital.drawless');
const run = (...args) => execFileSync(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
run('dist/node/cli.js', 'bake', description.file, '-o', baked);
const rows = {
  'Drawless, baked': ['drawless', baked],
  'Drawless, GLB': ['drawless', description.file],
  'three.js, merged': ['three', 'merged'],
  'three.js, batched': ['three', 'batched'],
};
for (const [name, args] of Object.entries(rows))
  console.log(name.padEnd(18), String(run(process.argv[1], ...args)).trim());
rmSync(folder, { recursive: true });
