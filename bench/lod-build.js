// Times the building of levels of detail, from plain arrays or a file until `scene.ready`.
import { availableParallelism } from 'node:os';
import { Document, NodeIO } from '@gltf-transform/core';
import { createRenderer } from './engines/drawless.js';
import { rock } from './scenes/meshes.js';
import { median } from './statistics.js';

const RUNS = 5;

function glbOf({ positions, normals, indices }, copies) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const scene = document.createScene();
  for (let i = 0; i < copies; i++) {
    const primitive = document.createPrimitive().setIndices(accessor('SCALAR', indices));
    primitive.setAttribute('POSITION', accessor('VEC3', positions)).setAttribute('NORMAL', accessor('VEC3', normals));
    scene.addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  }
  return new NodeIO().writeBinary(document);
}

/** A row for one mesh on one core, and one for two meshes for each core. */
export async function measureLodBuild() {
  const cores = availableParallelism();
  const mesh = rock(100);
  const file = await glbOf(mesh, cores * 2);
  const cases = {
    'one mesh, one core': (scene) => scene.add({ mesh: scene.createMesh(mesh) }),
    [`${cores * 2} meshes, ${cores} cores`]: (scene) => scene.load(file),
  };
  const renderer = await createRenderer({ splitPixels: 0 });
  const rows = [];
  for (const [mode, fill] of Object.entries(cases)) {
    const runs = [];
    for (let run = 0; run < RUNS; run++) {
      const scene = renderer.createScene();
      const started = performance.now();
      await fill(scene);
      const drawable = performance.now();
      await scene.ready();
      const rate = (since) => scene.stats.triangles / (performance.now() - since) / 1000;
      runs.push({ whole: rate(started), levels: rate(drawable) });
      scene.dispose();
    }
    const [millionsPerSecond, levelsAlone] = [median(runs, 'whole'), median(runs, 'levels')];
    rows.push({ scene: 'lod-build', engine: 'drawless', mode, millionsPerSecond, levelsAlone });
  }
  renderer.dispose();
  return rows;
}
