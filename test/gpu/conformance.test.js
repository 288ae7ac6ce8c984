// Khronos's sample models, against their own counts and other renderers' pictures.
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { ASSETS, hasAssets, listModels, needingAssets, readAsset } from '../support/assets.js';
import { cameraOf, SCENARIOS } from '../support/fidelity.js';
import { TOO_SLOW, useRenderer } from '../support/gpu.js';
import { countDifferent, countPixels } from '../support/pictures.js';

const gpu = useRenderer({ portable: true, splitPixels: 0 });
/** Lines and points count as triangles here, and not in the index. */
const HAS_LINES = /PrimitiveMode/;

describe.skipIf(!hasAssets || TOO_SLOW)(needingAssets('the sample models'), () => {
  test.each(listModels('gltf'))('$path has all its triangles, and shows', async ({ path, triangles }) => {
    const { scene, view } = gpu.stage({ width: 48, height: 48 });
    view.frame(await scene.load(join(ASSETS, path)));
    if (!HAS_LINES.test(path)) expect(scene.stats.triangles).toBe(triangles);
    expect(countPixels(await gpu.shoot(view))).toBeGreaterThan(20);
  });

  test.each(listModels('generator'))('$path loads if, and only if, it should', async ({ path, triangles }) => {
    const { models } = JSON.parse(readAsset(`${dirname(path)}/Manifest.json`).trim());
    const { loadable, camera } = models.find(({ fileName }) => path.endsWith(fileName));
    const { scene, view } = gpu.stage({ width: 48, height: 48, camera: { eye: camera.translation, fov: 46 } });
    if (loadable === false)
      return expect(scene.load(join(ASSETS, path))).rejects.toMatchObject({ code: 'unsupported-file' });
    await scene.load(join(ASSETS, path));
    if (triangles > 0 && !HAS_LINES.test(path)) expect(scene.stats.triangles).toBe(triangles);
    // One model's cutoff is above 1, so that nothing of it may show.
    expect(countPixels(await gpu.shoot(view)) > 0).toBe(!path.endsWith('AlphaMask_03.gltf'));
  });

  test.each(SCENARIOS.filter(({ renderSkybox }) => !renderSkybox))(
    '$name has the outline of its references',
    async (scenario) => {
      const { model, dimensions, goldens } = scenario;
      const [width, height] = [128, Math.round((128 * dimensions.height) / dimensions.width)];
      const { scene, view } = gpu.stage({ width, height, camera: cameraOf(scenario), samples: 4 });
      await scene.load(join(ASSETS, model));
      const { data } = await gpu.shoot(view);
      const overlaps = Object.values(goldens).map(async (path) => {
        const alpha = await sharp(join(ASSETS, path))
          .ensureAlpha()
          .extractChannel(3)
          .resize(width, height, { fit: 'fill' })
          .raw()
          .toBuffer();
        const sum = (pick) => alpha.reduce((total, value, i) => total + pick(value, data[i * 4 + 3]), 0);
        return sum(Math.min) / sum(Math.max);
      });
      expect(Math.max(...(await Promise.all(overlaps)))).toBeGreaterThan(0.95);
    },
  );
});

describe.skipIf(!hasAssets)(needingAssets('the large scenes'), () => {
  test.each([
    ['sponza/sponza.glb', 262_267, { eye: [-9, 2, 0.3], target: [0, 3, 0], fov: 60 }],
    ['bim-hospital/hospital.glb', 7_067_314, { eye: [60, 184, -60], target: [38, 178, -104], fov: 60 }],
  ])('%s is the same from both rasterisers, culled or not', async (path, triangles, camera) => {
    const { scene, view } = gpu.stage({ width: 240, height: 135, camera, raster: 'hardware' });
    await scene.load(join(ASSETS, 'scenes', path));
    expect(scene.stats.triangles).toBe(triangles);
    const unculled = await gpu.shoot(view, { cull: false });
    expect(countPixels(unculled)).toBeGreaterThan(240 * 135 * 0.3);
    for (let frame = 0; frame < 2; frame++)
      expect(countDifferent(await gpu.shoot(view, { cull: true }), unculled)).toBe(0);
    expect(countDifferent(await gpu.shoot(view, { raster: 'compute' }), unculled, 8)).toBeLessThan(240 * 135 * 0.005);
  });
});
