// Punctual lights, against the sum that KHR_lights_punctual gives.
import { expect, test } from 'vitest';
import { vec3d } from 'wgpu-matrix';
import { addAccessor, quadGltf } from '../support/gltf.js';
import { MODES, useRenderer } from '../support/gpu.js';
import { countPixels } from '../support/pictures.js';
import { hitsOf, level, punctual, strayPixels, upright } from '../support/rays.js';
import { DARKNESS, MATTE, QUAD, seededRandom } from '../support/scenes.js';

const gpu = useRenderer({ portable: true });
const FLOOR = level([0, 0, 0], 8);
const CAMERA = { eye: [1, 5, 8], target: [0, 0, 0] };

/** A panel with an `alpha` is blended. */
function stage(panels, { origin = [0, 0, 0], ...settings } = {}) {
  const { scene, view } = gpu.stage({ toneMap: 'none', background: [0, 0, 0], camera: CAMERA, ...settings });
  const mesh = scene.createMesh(QUAD);
  const parent = scene.add({ position: origin });
  for (const { matrix, alpha } of panels) {
    const blend = alpha && { alphaMode: 'blend', baseColor: [1, 1, 1, alpha] };
    scene.add({ parent, mesh, matrix, material: scene.createMaterial({ ...MATTE, ...blend }) });
  }
  scene.setLighting(DARKNESS);
  return { scene, view, parent };
}

async function expectLit(view, panels, lights, camera = view.camera) {
  const trace = (ray) =>
    hitsOf(panels, ray).reduceRight(
      (behind, { point, panel: { normal, alpha = 1 } }) => {
        const sum = behind.map((value) => value * (1 - alpha));
        for (const light of lights) {
          if (Math.abs(light.position[0] - point[0]) > light.range) continue;
          if (Math.abs(light.position[2] - point[2]) > light.range) continue;
          const amount = punctual(light, point, normal) * alpha;
          for (let i = 0; i < 3 && amount > 0; i++) sum[i] += amount * (light.color?.[i] ?? 1);
        }
        return sum;
      },
      [0, 0, 0],
    );
  const picture = await gpu.shoot(view);
  expect(strayPixels(picture, camera, trace)).toEqual([]);
  expect(countPixels(picture, ([red]) => red > 30 && red < 250)).toBeGreaterThan(picture.width * 2);
}

function swarm(count, seed = 1) {
  const random = seededRandom(seed);
  const shared = { range: 1.2, intensity: 0.15 };
  const lights = Array.from({ length: count }, () => ({
    ...shared,
    position: [random() * 16 - 8, 0.2 + random() * 3, random() * 16 - 8],
    color: [random(), random(), random()],
  }));
  const [positions, colors] = ['position', 'color'].map((name) => lights.flatMap((light) => light[name]));
  return { lights, options: { ...shared, count, positions, colors } };
}

const SPOT = { type: 'spot', position: [-1, 3, 0], direction: [1, -2, 0.5], intensity: 25, range: 50 };

test.each([
  ['a point without a range', { position: [1, 2, 0], intensity: 10, color: [1, 0.5, 0.2] }],
  ['a point with a range', { position: [1, 2, 0], intensity: 10, range: 4 }],
  ['a spot', SPOT],
  ['a spot with an inner cone', { ...SPOT, innerConeAngle: 0.4, outerConeAngle: 0.6 }],
  ['a directional light', { type: 'directional', direction: [1, -2, -1], intensity: 2, position: [0, -99, 0] }],
])('%s falls off as glTF says', async (_, light) => {
  const panels = [FLOOR, upright([0, 1, -2], 2, 1)];
  const { scene, view } = stage(panels);
  scene.addLight(light);
  await expectLit(view, panels, [light]);
});

test.each([
  ['at an odd size', { width: 67, height: 45 }],
  ['in an orthographic view', { width: 49, height: 33, camera: { ...CAMERA, orthoHeight: 9 } }],
  ['through a wide lens', { width: 70, height: 35, camera: { eye: [0, 1, 5], target: [0, 0, 0], fov: 120 } }],
  ['in hardware', { width: 40, height: 40, ...MODES.hardware }],
  ['with direct draws', { width: 40, height: 40, ...MODES.direct }],
])('thousands of lights add up %s', async (_, settings) => {
  const panels = [FLOOR, upright([1, 1, 2], 1), upright([-3, 1.5, -4], 2, 1.5)];
  const { scene, view } = stage(panels, settings);
  const { lights, options } = swarm(2500);
  scene.addLights(options);
  await expectLit(view, panels, lights);
});

test.each([null, 9])('they light transparent layers, also over nothing: orthoHeight %s', async (orthoHeight) => {
  const panels = [
    level([0, 0, 0], 3),
    upright([1, 1.5, 2.5], 3, 1.5, { alpha: 0.5 }),
    level([0, 2, 0], 7, 2, { alpha: 0.7 }),
  ];
  const { scene, view } = stage(panels, { width: 53, height: 37, camera: { ...CAMERA, orthoHeight } });
  const { lights, options } = swarm(1500);
  scene.addLights(options);
  await expectLit(view, panels, lights);
});

test('lights in bulk move, change and go, between single ones', async () => {
  const { scene, view } = stage([FLOOR], { width: 48, height: 32 });
  const [first, second] = [swarm(1100, 1), swarm(1100, 2)];
  const bulk = scene.addLights(first.options);
  scene.addLight(SPOT);
  await expectLit(view, [FLOOR], [...first.lights, SPOT]);
  bulk.setPositions(second.options.positions.slice(300), 100);
  bulk.setColors(second.options.colors.slice(300), 100);
  await expectLit(view, [FLOOR], [...first.lights.slice(0, 100), ...second.lights.slice(100), SPOT]);
  bulk.remove();
  await expectLit(view, [FLOOR], [SPOT]);
});

test('a light follows its node, far from the origin, and scale changes neither its range nor its strength', async () => {
  const origin = [6.4e6, -3e5, 1e7];
  const { scene, view, parent } = stage([FLOOR], {
    origin,
    camera: { eye: vec3d.add(CAMERA.eye, origin), target: origin },
  });
  const arm = scene.add({ parent, position: [0, 3, 0], rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2], scale: 2 });
  const spot = { type: 'spot', intensity: 25, range: 5 };
  scene.addLight({ ...spot, parent: arm, position: [0.5, 0, 0] });
  const camera = { ...view.camera, ...CAMERA };
  await expectLit(view, [FLOOR], [{ ...spot, position: [1, 3, 0], direction: [0, -1, 0] }], camera);
  arm.setTransform({ position: [-2, 2, 2], rotation: [-Math.sin(Math.PI / 8), 0, 0, Math.cos(Math.PI / 8)], scale: 2 });
  await expectLit(view, [FLOOR], [{ ...spot, position: [-1, 2, 2], direction: [0, -1, -1] }], camera);
});

test("a file's light follows its animation", async () => {
  const { scene, view } = stage([FLOOR]);
  const json = quadGltf();
  const light = { type: 'point', intensity: 10, range: 6 };
  const input = addAccessor(json, Float32Array.of(0, 4), 'SCALAR');
  const output = addAccessor(json, Float32Array.of(-2, 1, 0, 2, 1, 0), 'VEC3');
  Object.assign(json, {
    extensions: { KHR_lights_punctual: { lights: [light] } },
    nodes: [{ children: [1] }, { translation: [0, 1, 0], extensions: { KHR_lights_punctual: { light: 0 } } }],
    animations: [
      { samplers: [{ input, output }], channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }] },
    ],
  });
  (await scene.load(new TextEncoder().encode(JSON.stringify(json)))).play();
  for (const time of [0, 1, 3]) {
    scene.time = time;
    await expectLit(view, [FLOOR], [{ ...light, position: [time - 2, 2, 0] }]);
  }
});
