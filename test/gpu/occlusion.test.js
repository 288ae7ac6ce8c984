import { describe, expect, test } from 'vitest';
import { box, sphere } from '../../dist/node/index.js';
import { TOO_SLOW, useRenderer } from '../support/gpu.js';
import { countDifferent, countPixels, encode, expectColor, middleOf, pixelAt } from '../support/pictures.js';
import { QUAD } from '../support/scenes.js';

const gpu = useRenderer({ portable: true });
const [BLACK, WHITE] = [0, 1].map((value) => [value, value, value]);
const EVEN = { sunColor: BLACK, environment: { sky: WHITE, ground: WHITE }, indoorLight: 0 };
const FACE_UP = [-Math.SQRT1_2, 0, 0, Math.SQRT1_2];
const ALBEDO = 0.05;

/** A floor so dark and dull that it shows the light that reaches it, and bounces next to none. */
function floorScene(settings = {}) {
  const camera = { eye: [0, 0.8, 3], target: [0, 0, 0], fov: 30 };
  const look = { occlusion: true, refine: 16, toneMap: 'none', exposure: 0.8 / ALBEDO };
  const { scene, view } = gpu.stage({ width: 49, height: 49, camera, ...look, ...settings });
  const matte = (value, more) => scene.createMaterial({ baseColor: [value, value, value], specular: 0, ...more });
  const slab = (material, transform) => scene.add({ mesh: scene.createMesh(box()), material, ...transform });
  scene.setLighting(EVEN);
  scene.add({ mesh: scene.createMesh(QUAD), material: matte(ALBEDO), rotation: FACE_UP, scale: 2 });
  return { scene, view, matte, slab };
}

async function refined(view) {
  await view.refine();
  return view.readPixels();
}

test('what is flat or convex is not darkened at all, in motion or at rest', async () => {
  const { scene, view } = gpu.stage({ width: 48, height: 48, camera: { eye: [1, 1, 3] }, toneMap: 'none' });
  scene.setLighting({ ...EVEN, environmentIntensity: 0.5 });
  scene.add({ mesh: scene.createMesh(sphere(1, 32)), material: scene.createMaterial({ specular: 0 }) });
  const plain = await gpu.shoot(view);
  expect(countPixels(plain)).toBeGreaterThan(500);
  expect(countDifferent(await gpu.shoot(view, { occlusion: true }), plain, 1)).toBe(0);
  view.configure({ refine: 4 });
  expect(countDifferent(await refined(view), plain, 3)).toBe(0);
});

test('in motion a corner is darker than the open floor, and what is far in front leaves no halo', async () => {
  const { view, matte, slab } = floorScene({ refine: 0, width: 160, height: 160, camera: { eye: [0, 2, 2] } });
  slab(matte(0), { position: [0, 0.25, -0.5], scale: [4, 0.5, 1] });
  slab(matte(0), { position: [0, 1.1, 1.4], scale: 0.1 });
  const [plain, occluded] = [await gpu.shoot(view, { occlusion: false }), await gpu.shoot(view, { occlusion: true })];
  expect(pixelAt(occluded, 40, 82)[0]).toBeLessThan(pixelAt(plain, 40, 82)[0] - 25);
  const below = ({ width, data }) => ({ width, height: 55, data: data.subarray(105 * width * 4) });
  expect(countPixels(below(plain), ([red, , , alpha]) => red === 0 && alpha > 0)).toBeGreaterThan(100);
  expect(countDifferent(below(occluded), below(plain), 1)).toBe(0);
});

describe.each(TOO_SLOW ? ['auto'] : ['hardware', 'compute'])('at rest, with raster %s', (raster) => {
  test('a roof out of view takes its form factor of the light', async () => {
    const { view, matte, slab } = floorScene({ raster });
    slab(matte(0), { position: [0, 1, 0], scale: [2, 0.01, 2] });
    // Of a square of half-side a, from a height h under its middle, with a = h.
    const blocked = (4 / Math.PI) * Math.SQRT1_2 * Math.atan(Math.SQRT1_2);
    expectColor(middleOf(await refined(view)), [encode(0.8 * (1 - blocked))], 6);
    expectColor(middleOf(await gpu.shoot(view, { refine: 0 })), [encode(0.8)]);
  });
});

test('a bright spot of the environment casts a shadow, which turns with it', async () => {
  const { scene, view, matte, slab } = floorScene();
  const data = new Float32Array(64 * 32 * 3);
  // Towards +X, about 45 degrees up.
  data.fill(400, (8 * 64 + 32) * 3, (8 * 64 + 33) * 3);
  scene.setLighting({ environment: scene.createEnvironment({ width: 64, height: 32, data }) });
  slab(matte(0), { position: [1, 1, 0], scale: [0.8, 0.01, 0.8] });
  const turned = async (environmentRotation) => {
    scene.setLighting({ environmentRotation });
    return middleOf(await refined(view))[0];
  };
  expect(await turned(0)).toBeLessThan(10);
  expect(await turned(90)).toBeGreaterThan(150);
  slab(matte(0), { position: [0, 1, -1], scale: [0.8, 0.01, 0.8] });
  expect(await turned(90)).toBeLessThan(10);
});

test("a closed room is dark under a user's own image, and readable under any other light", async () => {
  const { scene, view, matte, slab } = floorScene({ refine: 4 });
  slab(matte(0, { doubleSided: true }), { scale: 8 });
  expect(middleOf(await refined(view))[0]).toBe(0);
  scene.setLighting({ indoorLight: 'auto' });
  expectColor(middleOf(await refined(view)), [encode(0.8 * 0.6)], 4);
  scene.setLighting({ environment: scene.createEnvironment({ width: 1, height: 1, data: WHITE }) });
  expect(middleOf(await refined(view))[0]).toBe(0);
  expect(() => scene.setLighting({ indoorLight: 2 })).toThrow(/indoorLight/);
});

test('what glows in view lights the floor beside it, in its own colour', async () => {
  const { scene, view, matte, slab } = floorScene({
    antialias: true,
    width: 129,
    height: 129,
    camera: { eye: [0, 2.5, 5], fov: 60 },
  });
  scene.setLighting({ environmentIntensity: 0 });
  slab(matte(0, { emissive: [1, 0, 0] }), { position: [0, 1, -1.1], scale: [4, 2, 1] });
  // The wall takes a third of the floor's view.
  const [red, green] = middleOf(await refined(view));
  expect(red).toBeGreaterThan(encode(0.8 * 0.25));
  expect(red).toBeLessThan(encode(0.8 * 0.4));
  expect(green).toBe(0);
});
