import { box } from '../geometry/shapes.js';
import { ATOMICS_64 } from '../gpu/device.js';
import { mebibytes } from '../gpu/sizes.js';
import { createRenderer } from '../node.js';
import type { Renderer } from '../render/renderer.js';
import { report } from './output.js';

/** Fails, with what to install, if there is no adapter. */
export async function doctor(): Promise<void> {
  const renderer = await createRenderer();
  try {
    await drawTestPicture(renderer);
    const { adapter, device, splitPixels } = renderer;
    const split = `compute for triangles under ${splitPixels} pixels across, hardware for the rest`;
    report(
      {
        node: process.version,
        adapter: adapter.name,
        description: device.adapterInfo.description,
        software: adapter.software,
        driver: adapter.driver && `${adapter.driver} (no GPU was found, so Drawless chose this software driver)`,
        features: [...device.features].sort(),
        computeRaster: device.features.has(ATOMICS_64) ? 'one pass, with 64-bit atomics' : 'two 32-bit passes',
        autoRaster: { 0: 'hardware', Infinity: 'compute' }[splitPixels] ?? split,
        largestBinding: mebibytes(device.limits.maxStorageBufferBindingSize),
        largestTexture: device.limits.maxTextureDimension2D,
        testPicture: 'right',
      },
      false,
    );
  } finally {
    renderer.dispose();
  }
}

async function drawTestPicture(renderer: Renderer): Promise<void> {
  const scene = renderer.createScene();
  scene.add({ mesh: scene.createMesh(box(2)), material: scene.createMaterial({ baseColor: [0, 1, 0], unlit: true }) });
  const view = renderer.createView({ scene, target: { width: 1, height: 1 } });
  await renderer.render();
  const pixel = (await view.readPixels()).data.join();
  if (pixel !== '0,255,0,255')
    throw new Error(`${renderer.adapter.name} drew a green box as ${pixel}: its driver is at fault`);
}
