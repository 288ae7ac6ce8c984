import { expect, test } from 'vitest';
import { box } from '../../dist/node/index.js';
import { MODES, useRenderer } from '../support/gpu.js';
import {
  BLUE,
  countPixels,
  EMPTY,
  encode,
  GREEN,
  middleOf,
  QUADRANTS,
  quadrantsImage,
  quadrantsOf,
  RED,
  WHITE,
} from '../support/pictures.js';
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

test('transforms and colours change for all copies, a range or a list', async () => {
  const { scene, view } = gpu.stage({ width: 32, height: 32, camera: FACING_QUAD });
  const colors = QUADRANTS.flatMap((color) => color.slice(0, 3).map((value) => value / 255));
  const set = scene.addInstances({
    mesh: scene.createMesh(QUAD),
    material: flat(scene, WHITE),
    count: 4,
    transforms: CORNERS.flat(),
    colors,
  });
  expect(quadrantsOf(await gpu.shoot(view))).toEqual(QUADRANTS);
  set.setTransforms([...CORNERS[0], ...CORNERS[3]], Uint32Array.of(3, 0));
  set.setColors([0, 0, 0, 0.25, 0.25, 0], 1);
  expect(quadrantsOf(await gpu.shoot(view))).toEqual([
    WHITE,
    [0, 0, 0, 255],
    [encode(0.25), encode(0.25), 0, 255],
    RED,
  ]);
  set.setColors([0, 0, 1], [3]);
  expect(quadrantsOf(await gpu.shoot(view))[0]).toEqual(BLUE);
  expect(() => set.setTransforms(CORNERS[0], [4])).toThrow(/which\[0\] is 4/);
  expect(() => set.setTransforms(CORNERS[0], [1, 2])).toThrow(/each of 2 copies/);
  expect(() => set.setColors([1, 1, NaN])).toThrow(/colors\[2\]/);
});

test("the user's buffer places copies in every frame, and another counts them", async () => {
  const transforms = gpu.buffer(Float32Array.from(CORNERS.flat()));
  const counter = gpu.buffer(Uint32Array.of(0, 3));
  const { shoot } = quadrants({ transforms, countFrom: { buffer: counter, offset: 4 } });
  expect(await shoot()).toEqual([RED, GREEN, BLUE, EMPTY]);
  gpu.write(transforms, Float32Array.from(CORNERS[3]));
  gpu.write(counter, Uint32Array.of(0, 2));
  expect(await shoot()).toEqual([EMPTY, GREEN, EMPTY, RED]);
  expect(() => quadrants({ transforms: counter })).toThrow(/256 bytes/);
});

const IN_CORNERS = `
  fn corner(index: u32) -> vec3f { return vec3f(f32(index % 2) - 0.5, 0.5 - f32(index / 2 % 2), 0); }`;

test.each(Object.keys(MODES))('code places, tints and hides copies by time and params: %s', async (mode) => {
  const compute = `${IN_CORNERS}
    fn place(index: u32) {
      instance.position = corner(index + u32(time));
      instance.rotation = axisAngle(vec3f(0, 1, 0), select(0.0, 3.14, index == params.turned));
      instance.scale = vec3f(0.4);
      instance.color = params.tint;
      instance.visible = index != params.hidden.y;
    }`;
  const params = { tint: [1, 1, 1], turned: Uint32Array.of(9), hidden: Uint32Array.of(0, 9) };
  const { scene, set, shoot } = quadrants({ compute, params });
  expect(await shoot(MODES[mode])).toEqual(QUADRANTS);
  scene.time = 1;
  set.setInputs({ params: { tint: [0, 1, 1], turned: Uint32Array.of(1), hidden: Uint32Array.of(0, 2) } });
  expect(await shoot()).toEqual([[0, 255, 255, 255], [0, 0, 0, 255], EMPTY, EMPTY]);
  expect(() => set.setInputs({ params: { tint: 1 } })).toThrow(/vec3f, and cannot become a f32/);
  expect(() => set.setInputs({ params: { size: 1 } })).toThrow(/not one of tint/);
});

test('state lasts, and takes one step in a frame of two views and none in one that is aborted', async () => {
  const compute = `${IN_CORNERS}
    fn place(index: u32) {
      state.frames++;
      state.age += deltaTime;
      instance.position = corner(state.frames);
      instance.scale = vec3f(0.4);
      instance.visible = index == u32(state.age);
    }`;
  const { scene, view, shoot } = quadrants({ compute, state: { frames: Uint32Array.of(3), age: 1 } });
  expect(await shoot()).toEqual([GREEN, EMPTY, EMPTY, EMPTY]);
  scene.time = 1;
  gpu.renderer.beginFrame(gpu.renderer.device.createCommandEncoder());
  gpu.renderer.paint(view);
  gpu.renderer.abortFrame();
  await gpu.renderer.render([view, gpu.renderer.createView({ scene, target: { width: 9, height: 9 } })]);
  expect(quadrantsOf(await view.readPixels())).toEqual([EMPTY, BLUE, EMPTY, EMPTY]);
});

test("code reads the user's buffers and textures, under names that the renderer also uses", async () => {
  const compute = `
    struct Job { main: vec2f, @size(8) job: f32 }
    @group(3) @binding(7) var<storage> instances: array<Job>;
    var<uniform> tables: vec4f;
    fn main(job: Job) -> vec3f { return vec3f(job.main, job.job); }
    fn place(index: u32) {
      instance.position = main(instances[index]);
      instance.scale = tables.xyz;
      instance.color = sample(params.map, vec2f(0.25)).rgb;
    }`;
  const { scene, set, shoot } = quadrants();
  const places = (order) => gpu.buffer(Float32Array.from(order.flatMap((i) => CORNERS[i].slice(12))));
  const buffers = { instances: places([0, 1, 2, 3]), tables: gpu.buffer(new Float32Array(4).fill(0.4), 0x40 | 0x8) };
  const map = scene.createTexture(quadrantsImage());
  set.setSource({ compute, buffers, params: { map } });
  map.dispose();
  const BLACK = [0, 0, 0, 255];
  expect(await shoot()).toEqual([RED, BLACK, BLACK, RED]);
  set.setInputs({ buffers: { instances: places([1, 0, 3, 2]) } });
  expect(await shoot()).toEqual([BLACK, RED, RED, BLACK]);
  expect(() => set.setSource({ compute, params: { map: 1 } })).toThrow(/buffers.instances is missing/);
  expect(() => set.setSource({ compute, buffers: { ...buffers, other: buffers.instances } })).toThrow(/not declared/);
});

test('copies are culled where the GPU puts them, and a frame uploads next to nothing', async () => {
  const { scene, view } = gpu.stage({ camera: FACING_QUAD });
  const compute = 'fn place(index: u32) { instance.position.x = (f32(index) - time) * 10; }';
  scene.addInstances({ mesh: scene.createMesh(QUAD), material: flat(scene, GREEN), count: 5000, compute });
  for (const time of [0, 4321, 17]) {
    scene.time = time;
    expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
    const { uploadBytes } = gpu.renderer.stats;
    expect([(await view.readStats()).objects, time === 0 || uploadBytes < 1024]).toEqual([1, true]);
  }
});

test('a copy that has flown off hides nothing else in its cell', async () => {
  const compute = `${IN_CORNERS}
    fn place(index: u32) {
      instance.position = corner(index) + f32(index == 0) * 1e20;
      instance.scale = vec3f(0.4);
    }`;
  expect(await quadrants({ compute }).shoot()).toEqual([EMPTY, GREEN, BLUE, WHITE]);
});
