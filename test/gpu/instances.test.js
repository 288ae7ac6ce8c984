import { expect, test } from 'vitest';
import { box } from '../../dist/node/index.js';
import { MODES, useRenderer } from '../support/gpu.js';
import { BLUE, countPixels, EMPTY, GREEN, QUADRANTS, quadrantsOf, RED, WHITE } from '../support/pictures.js';
import { FACING_QUAD, flat, QUAD, translation } from '../support/scenes.js';

const gpu = useRenderer({ portable: true });
const CORNERS = [
  translation(-0.5, 0.5, 0, 0.4),
  translation(0.5, 0.5, 0, 0.4),
  translation(-0.5, -0.5, 0, 0.4),
  translation(0.5, -0.5, 0, 0.4),
];

/** A set with a copy of each of the quadrants' colours. */
function quadrants(options) {
  const { scene, view } = gpu.stage({ width: 32, height: 32, camera: FACING_QUAD });
  const set = scene.addInstances({ mesh: scene.createMesh(QUAD), count: 4, ...options });
  for (const [first, color] of QUADRANTS.entries()) set.setMaterial(flat(scene, color), { first, count: 1 });
  return { scene, view, set, shoot: async (settings) => quadrantsOf(await gpu.shoot(view, settings)) };
}

test('the copies of a set keep their own meshes and materials when they move', async () => {
  const { scene, set, shoot } = quadrants();
  set.setMesh(scene.createMesh(box(2)), undefined, { first: 2 });
  set.setTransforms(CORNERS.flat());
  expect(await shoot()).toEqual(QUADRANTS);
  expect(scene.stats.triangles).toBe(2 * 2 + 2 * 12);
  expect(() => set.setMaterial(flat(scene, RED), { first: 3, count: 2 })).toThrow(/count must be .* to 1/);
});

test('a source places copies within their node, and again after each call', async () => {
  const far = CORNERS.map(() => translation(1e6, 0, 0));
  const { scene, set, shoot } = quadrants({ scale: [-1, 1, 1], transforms: far.flat() });
  const matrices = Float32Array.from(CORNERS.flat());
  set.setSource(matrices);
  expect(await shoot()).toEqual([GREEN, RED, WHITE, BLUE]);
  expect(set.bounds().max[0]).toBeCloseTo(0.9);
  matrices.set(CORNERS.toReversed().flat());
  expect(await shoot()).toEqual([GREEN, RED, WHITE, BLUE]);
  set.setSource(matrices);
  expect(await shoot()).toEqual([BLUE, WHITE, RED, GREEN]);
  set.setMaterial(flat(scene, RED), { first: 3 });
  expect(await shoot()).toEqual([BLUE, RED, RED, GREEN]);
  expect(() => set.setTransforms(matrices)).toThrow(/placed by their source/);
  expect(() => set.setSource(matrices.subarray(16))).toThrow(/64 numbers/);
});

test('a source in a frame that is aborted reaches the next', async () => {
  const { view, set, shoot } = quadrants();
  set.setSource(Float32Array.from(CORNERS.flat()));
  gpu.renderer.beginFrame(gpu.renderer.device.createCommandEncoder());
  gpu.renderer.paint(view);
  gpu.renderer.abortFrame();
  expect(await shoot()).toEqual(QUADRANTS);
});

test("a source's matrix that is not finite hides its copy alone", async () => {
  const { set, shoot } = quadrants();
  const matrices = Float32Array.from(CORNERS.flat());
  [matrices[12], matrices[16]] = [NaN, Infinity];
  set.setSource(matrices);
  expect(await shoot()).toEqual([EMPTY, EMPTY, BLUE, WHITE]);
  expect(set.bounds().max[1]).toBeCloseTo(-0.1);
});

test.each(Object.keys(MODES))('a scale of zero hides points too: %s', async (mode) => {
  const { scene, view } = gpu.stage({ camera: FACING_QUAD, ...MODES[mode] });
  const node = scene.add({ mesh: scene.createMesh({ positions: [0, 0, 0], topology: 'points' }) });
  expect(countPixels(await gpu.shoot(view))).toBe(1);
  node.setTransform({ scale: 0 });
  expect(countPixels(await gpu.shoot(view))).toBe(0);
});
