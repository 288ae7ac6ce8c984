// Visibility, colour, opacity, x-ray and selection, and the lines that are drawn over a picture.
import { describe, expect, test } from 'vitest';
import { box, sphere } from '../../dist/node/index.js';
import { COMPILING_MODES, MODES, useRenderer } from '../support/gpu.js';
import {
  BLUE,
  countDifferent,
  countPixels,
  EMPTY,
  encode,
  expectColor,
  GREEN,
  middleOf,
  pixelAt,
  quadrantsImage,
  quadrantsOf,
  RED,
  WHITE,
} from '../support/pictures.js';
import { DARKNESS, FACING_QUAD, flat, MATTE, QUAD, translation } from '../support/scenes.js';

const gpu = useRenderer({ portable: true });
const DEFAULT = { visible: true, color: null, opacity: 1, xray: false, selected: false };
const CORNERS = [0, 1, 2, 3].map((i) => [(i % 2) - 0.5, 0.5 - (i >> 1), 0]);

function stage(settings) {
  const parts = gpu.stage({ width: 32, height: 32, camera: FACING_QUAD, toneMap: 'none', ...settings });
  const { scene } = parts;
  const [mesh, material] = [scene.createMesh(QUAD), flat(scene, WHITE)];
  const add = (options) => scene.add({ mesh, material, ...options });
  const addCorners = (parent) => CORNERS.map((position) => add({ position, scale: 0.5, parent }));
  return { ...parts, mesh, material, add, addCorners };
}

test.each(COMPILING_MODES)('visibility, colour and opacity show, in the mode %s', async (mode) => {
  const { scene, view, add, addCorners } = stage(MODES[mode]);
  add({ position: [0, 0, -1], material: flat(scene, BLUE) });
  const nodes = addCorners();
  nodes[1].setMaterial(scene.createMaterial({ unlit: true, baseColorTexture: scene.createTexture(quadrantsImage()) }));
  const before = await gpu.shoot(view);
  nodes[0].setState({ visible: false });
  nodes[1].setState({ color: [0.5, 0.2, 0] });
  nodes[2].setState({ opacity: 0.4, color: [1, 0, 0] });
  const expected = [BLUE, [0.5, 0.2, 0].map(encode), [0.4, 0, 0.6].map(encode), WHITE];
  for (const [i, color] of quadrantsOf(await gpu.shoot(view)).entries()) expectColor(color, expected[i]);
  scene.setState(DEFAULT);
  expect(countDifferent(await gpu.shoot(view), before)).toBe(0);
});

test('a state reaches all below a node, new children and new meshes, and no instance that takes a freed place', async () => {
  const { scene, view, mesh, add, addCorners } = stage();
  const outer = scene.add();
  const inner = scene.add({ parent: outer });
  const [first, second, third, fourth] = addCorners(inner);
  fourth.setParent(undefined);
  outer.setState({ color: [1, 0, 0] });
  second.setState({ color: [0, 1, 0] });
  second.setMesh(mesh);
  third.remove();
  const child = add({ parent: inner, position: CORNERS[2], scale: 0.5 });
  expect(quadrantsOf(await gpu.shoot(view))).toEqual([RED, GREEN, RED, WHITE]);
  expect([child.state, fourth.state]).toEqual([{ ...DEFAULT, color: [1, 0, 0] }, DEFAULT]);
  expect(outer.findAll()).toEqual([outer, inner, first, second, child]);
  expect(outer.stats).toEqual({ instances: 3, triangles: 6 });

  outer.setState({ visible: false, selected: true });
  outer.remove();
  addCorners();
  expect(countPixels(await gpu.shoot(view), (color) => color.every((value) => value === 255))).toBe(32 * 32);
});

test('copies of a set and lists of objects take a value each, also where the GPU places them', async () => {
  const { scene, view, mesh, material } = stage();
  const compute = `fn place(index: u32) {
    instance.position = vec3f(f32(index % 2) - 0.5, 0.5 - f32(index / 2), 0);
    instance.scale = vec3f(0.5);
  }`;
  const set = scene.addInstances({ mesh, material, count: 4, compute });
  set.setState({ color: new Float32Array([1, 0, 0, 0, 1, 0]) }, [3, 0]);
  scene.setState({ visible: false }, [{ node: set, copy: 2 }]);
  expect(quadrantsOf(await gpu.shoot(view))).toEqual([GREEN, WHITE, EMPTY, RED]);
  set.setState({ opacity: [0.2, 0.6] }, [0, 1]);
  expect(quadrantsOf(await gpu.shoot(view)).map((color) => color[3])).toEqual([51, 153, 0, 255]);
  expect(set.stateOf(0)).toMatchObject({ color: [0, 1, 0], opacity: expect.closeTo(0.2) });
});

test('changing 100,000 objects uploads 6 bytes for each, and changing one a page', async () => {
  const { scene, view, mesh } = stage();
  const transforms = new Float32Array(1e5 * 16).map((_, i) => translation(50, 0, 0)[i % 16]);
  const set = scene.addInstances({ mesh, count: 1e5, transforms });
  set.setState({ visible: false });
  await gpu.shoot(view);
  const { gpuObjects, commands } = gpu.renderer.stats;
  set.setState({ visible: true, color: [1, 0, 0] });
  await gpu.shoot(view);
  expect(gpu.renderer.stats.uploadBytes).toBeLessThan(6.1e5);
  expect(gpu.renderer.stats.commands).toBe(commands);
  expect(gpu.renderer.stats.gpuObjects).toBeLessThanOrEqual(gpuObjects + 1);
  set.setState({ visible: false }, [7, 99_999]);
  await gpu.shoot(view);
  expect(gpu.renderer.stats.uploadBytes).toBeLessThan(6000);
  expect(set.boundsOf(7)).toMatchObject({ min: [expect.closeTo(49), expect.closeTo(-1), expect.closeTo(0)] });
});

test('a wrong state is refused by name and changes nothing, and one that is the same leaves a view at rest', async () => {
  const { scene, view, mesh, add } = stage({ antialias: true, refine: 1 });
  const [node, gone] = [add(), add()];
  const set = scene.addInstances({ mesh, count: 2 });
  gone.remove();
  expect(() => node.setState({ visible: false, colour: [1, 0, 0] })).toThrow(/colour is not one of/);
  expect(() => node.setState({ visible: false, color: [255, 0, 0] })).toThrow(/color\[0\]/);
  expect(() => node.setState({ opacity: Number.NaN })).toThrow(/opacity/);
  expect(() => node.setState({ xray: 1 })).toThrow(/xray/);
  expect(() => scene.setState({ visible: false }, [node, gone])).toThrow(/objects\[1\] was removed/);
  expect(() => scene.setState({ visible: false }, [node, 'door'])).toThrow(/objects\[1\]/);
  expect(() => scene.setState({ visible: false }, node)).toThrow(/array/);
  expect(() => scene.setState({ opacity: [1] }, [node, set])).toThrow(/opacity must hold 2/);
  expect(() => set.setState({ visible: false }, [0, 2])).toThrow(/no copy 2/);
  expect([node.state, set.stateOf(0)]).toEqual([DEFAULT, DEFAULT]);

  node.setState({ color: [1, 0, 0] });
  await view.refine();
  node.setState({ color: [1, 0, 0] });
  expect(view.isFinal).toBe(true);
  node.setState({ color: null });
  expect(view.isFinal).toBe(false);
});

test('ghosts hide little however many there are, and neither they nor hidden things cast a shadow', async () => {
  const { scene, view, add } = stage({ shadows: true });
  scene.setLighting({ ...DARKNESS, sunDirection: [0, 1, 1], sunColor: Array(3).fill(Math.SQRT2) });
  add({ material: scene.createMaterial({ ...MATTE, baseColor: [1, 0, 0] }) });
  const caster = add({ position: [0, 10, 10], scale: 2 });
  expectColor(middleOf(await gpu.shoot(view)), [0, 0, 0]);
  for (const state of [{ visible: false }, { visible: true, xray: true }]) {
    caster.setState(state);
    expectColor(middleOf(await gpu.shoot(view)), RED);
  }
  const ghosts = Array.from({ length: 60 }, (_, i) => add({ position: [0, 0, 1 + i / 60] }));
  scene.setState({ xray: true }, ghosts);
  const [red, green, blue] = middleOf(await gpu.shoot(view));
  expect(red).toBeGreaterThan(encode(0.6));
  expect(blue).toBeGreaterThan(green);
  expect(green).toBeGreaterThan(encode(0.05));
});

test('what shows of a selection is tinted and outlined, glass too', async () => {
  const { scene, view, add } = stage({ selectionColor: [0, 1, 0], background: [0, 0, 1] });
  const node = add({ scale: 0.5, material: flat(scene, RED) });
  add({ position: [1, 0, 1] });
  const before = await gpu.shoot(view);
  for (const opacity of [1, 0.6]) {
    node.setState({ selected: true, opacity });
    const picture = await gpu.shoot(view);
    const row = [5, 6, 7, 16, 17, 18].map((x) => pixelAt(picture, x, 16));
    expect(row).toEqual([BLUE, GREEN, GREEN, GREEN, GREEN, WHITE]);
    expectColor(pixelAt(picture, 12, 16), [0.45 * opacity, 0.55 * opacity, 1 - opacity].map(encode));
  }
  node.setState(DEFAULT);
  expect(countDifferent(await gpu.shoot(view), before)).toBe(0);
});

describe('edges', () => {
  const isInk = (color) => color[3] > 0 && color[0] < 200;
  const drawn = async (data, camera, settings) => {
    const { scene, view, add } = stage({ width: 64, height: 64, edges: true, camera, ...settings });
    add({ mesh: scene.createMesh(data) });
    return { view, add, picture: await gpu.shoot(view) };
  };
  /** Where a row has ink. */
  const inkAlong = (picture, y) => [...Array(picture.width).keys()].filter((x) => isInk(pixelAt(picture, x, y)));

  test('a box has a line of one pixel at each crease and silhouette, and none across its faces', async () => {
    const { view, picture } = await drawn(box(), { eye: [3, 0, 4], target: [0, 0, 0], orthoHeight: 2 });
    // Its upright edges are at -0.7, 0.1 and 0.7 across the view.
    for (const y of [20, 32, 44]) expect(inkAlong(picture, y)).toEqual([10, 34, 53]);
    expect(inkAlong(await gpu.shoot(view, { creaseAngle: 100 }), 32)).toEqual([10, 53]);
    expect(countPixels(await gpu.shoot(view, { edges: false }), isInk)).toBe(0);
  });

  test('a ball has only its silhouette, and a floor that runs to the horizon none', async () => {
    const ball = await drawn(sphere(0.75, 64), FACING_QUAD);
    expect(inkAlong(ball.picture, 32)).toEqual([8, 55]);
    const floor = await drawn(box(2000, 1, 2000), { eye: [0, 2, 0], target: [0, 2, -1] });
    for (let y = 34; y < 64; y++) expect(inkAlong(floor.picture, y)).toEqual([]);
  });

  test('a step between parallel faces has a line on its near side', async () => {
    const { view, add } = await drawn(QUAD, FACING_QUAD);
    add({ position: [0, 0, 0.2], scale: 0.5 });
    expect(inkAlong(await gpu.shoot(view), 32)).toEqual([16, 47]);
  });
});
