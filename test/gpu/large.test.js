// Sizes at which other renderers go blank, on a device with default limits.
import { appendFileSync, truncateSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { sampler } from '../support/baked.js';
import { glbOf, quadGltf, useFolder } from '../support/gltf.js';
import { TOO_SLOW, useRenderer } from '../support/gpu.js';
import { countPixels, GREEN, middleOf } from '../support/pictures.js';
import { FACING_QUAD, flat, translation } from '../support/scenes.js';

describe.skipIf(TOO_SLOW)('large', () => {
  const gpu = useRenderer({ portable: true });
  const write = useFolder();
  const stage = (settings) =>
    gpu.stage({ width: 16, height: 16, camera: { ...FACING_QUAD, orthoHeight: 16 }, raster: 'compute', ...settings });
  /** A triangle around the centre of the pixel whose corner is the origin. */
  const SPECK = [0.2, 0.2, 0, 0.9, 0.2, 0, 0.5, 0.9, 0];

  test('of 20 million instances, those in view are drawn, from the first to the last', async () => {
    const { scene, view } = stage();
    const count = 20e6;
    const set = scene.addInstances({ mesh: scene.createMesh({ positions: SPECK }), count, position: [1000, 0, 0] });
    const indices = Array.from({ length: 256 }, (_, i) => Math.round((i * (count - 1)) / 255));
    set.setTransforms(
      indices.flatMap((_, i) => translation((i % 16) - 1008, (i >> 4) - 8, 0)),
      indices,
    );
    expect(countPixels(await gpu.shoot(view))).toBe(256);
  });

  test.each([12e6, 23e6])('one mesh of %i vertices is drawn, from the first to the last', async (vertices) => {
    const { scene, view } = stage({ lodError: 0 });
    const triangles = Math.ceil(vertices / 3);
    const positions = new Float32Array(triangles * 9);
    const step = Math.floor((triangles - 1) / 255);
    for (let i = 0; i < triangles; i++) {
      // Counted from the last, each `step`th has a pixel, and the rest lie in rows beside the view.
      const pixel = (triangles - 1 - i) / step;
      const [x, y] = Number.isInteger(pixel) ? [(pixel % 16) - 8, (pixel >> 4) - 8] : [20 + (i % 2048), i >> 11];
      for (let k = 0; k < 9; k++) positions[i * 9 + k] = SPECK[k] + (k % 3 === 0 ? x : k % 3 === 1 ? y : 0);
    }
    scene.add({ mesh: scene.createMesh({ positions }), material: flat(scene, GREEN) });
    await gpu.renderer.render(view);
    expect(countPixels(await view.readPixels())).toBe(256);
  });

  test('a GLB of 2.1 GiB loads, with its mesh at the very end', async () => {
    const json = quadGltf();
    const parts = json.buffers.map(({ uri }) => Buffer.from(uri.split(',')[1], 'base64'));
    const filler = 2 ** 28 + 13_421_776;
    let end = 0;
    const viewOf = (byteLength) => {
      end += byteLength;
      return { buffer: 0, byteOffset: end - byteLength, byteLength };
    };
    const unused = Array.from({ length: 8 }, () => viewOf(filler));
    json.bufferViews = [...parts.map(({ length }) => viewOf(length)), ...unused];
    const start = glbOf({ ...json, buffers: [{ byteLength: end }] }, end);
    const path = write('huge.glb', start);
    truncateSync(path, start.length + 8 * filler);
    appendFileSync(path, Buffer.concat(parts));
    expect(end).toBeGreaterThan(2.1 * 2 ** 30);
    const { scene, view } = stage({ camera: FACING_QUAD });
    await scene.load(path);
    expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
  });

  test('loading and disposing 50 times leaves the heap as it was', async () => {
    setFlagsFromString('--expose-gc');
    const collect = runInNewContext('gc');
    const { scene } = stage();
    const json = await sampler();
    json.nodes[0].extras = 'x'.repeat(2 ** 20);
    const file = Buffer.from(JSON.stringify(json));
    const bytesAfter = async (loads) => {
      for (let i = 0; i < loads; i++) (await scene.load(file)).dispose();
      for (let i = 0; i < 3; i++) await sleep(50).then(collect);
      const { heapUsed, external } = process.memoryUsage();
      return heapUsed + external;
    };
    const start = await bytesAfter(10);
    // Models that were kept would take over 50 MiB.
    expect(Math.abs((await bytesAfter(50)) - start)).toBeLessThan(2 * 2 ** 20);
  });
});
