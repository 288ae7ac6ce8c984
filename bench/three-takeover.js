// Times the CPU's part of `renderer.render` in a three.js app, with and without drawless/three. docs/three.md has the command.
import { takeOver } from 'drawless/three';
import * as THREE from 'three/webgpu';
import { headless } from './engines/headless.js';
import { median } from './statistics.js';

const FRAMES = 41;
/** With 100,000 draws of three.js's own, the process crashes on a software driver. */
const MOST_FOR_THREE = 10_000;
const SIZE = { width: 64, height: 64 };

async function measure(count) {
  const renderer = await new THREE.WebGPURenderer({ canvas: headless(SIZE).canvas }).init();
  const scene = new THREE.Scene().add(new THREE.DirectionalLight());
  const camera = new THREE.OrthographicCamera(0, 1000, 1000, 0, -1, 1);
  const geometry = new THREE.PlaneGeometry();
  const materials = Array.from({ length: 100 }, (_, i) => new THREE.MeshStandardMaterial({ roughness: i / 100 }));
  const meshes = Array.from({ length: count }, (_, i) => new THREE.Mesh(geometry, materials[i % 100]));
  for (const [i, mesh] of meshes.entries()) scene.add(mesh.translateX(i % 1000).translateY(i / 1000));

  const time = async (before) => {
    const times = [];
    for (let frame = 0; frame < FRAMES; frame++) {
      before?.();
      const start = performance.now();
      renderer.render(scene, camera);
      times.push({ ms: performance.now() - start });
      await renderer.backend.device.queue.onSubmittedWorkDone();
    }
    return Number(median(times, 'ms').toFixed(1));
  };
  const start = performance.now();
  const takeover = await takeOver(renderer, scene);
  const row = { count, takeOver: Math.round(performance.now() - start), still: await time() };
  row.moving = await time(() => {
    for (const mesh of meshes) mesh.position.x += 0.01;
  });
  scene.matrixWorldAutoUpdate = false;
  row.noMatrixUpdate = await time();
  takeover.freeze();
  row.frozen = await time();
  takeover.dispose();
  scene.matrixWorldAutoUpdate = true;
  if (count <= MOST_FOR_THREE) row.threeAlone = await time();
  await renderer.dispose();
  return row;
}

for (const count of [10_000, 100_000]) console.log(JSON.stringify(await measure(count)));
process.exit();
