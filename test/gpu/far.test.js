// Geometry thousands of kilometres out, with detail of a millimetre.
import { expect, test } from 'vitest';
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { sphere } from '../../dist/node/index.js';
import { addAccessor, quadGltf } from '../support/gltf.js';
import { useRenderer } from '../support/gpu.js';
import { countDifferent, countPixels } from '../support/pictures.js';
import { QUAD } from '../support/scenes.js';

const gpu = useRenderer({ portable: true });
const HOME = [0, 0, 0];
const FAR = [4_200_123.4567, 1_100_812.7891, -4_150_456.1234];
const TURN = [...quatd.fromAxisAngle(vec3d.normalize([1, 2, 3]), 0.7)];
const turned = (point) => [...vec3d.transformQuat(point, TURN)];
const shifted = (positions, by) => Array.from(positions, (value, i) => value + by[i % 3]);
const encode = (json) => new TextEncoder().encode(JSON.stringify(json));

/** Three pictures from 4 cm, with the camera 0.1 mm further along in each. That is a third of a pixel. */
async function picturesOf(fill, offset) {
  const { scene, view } = gpu.stage({ width: 128, height: 96, lodError: 0 });
  const middle = await fill(scene, offset);
  const pictures = [];
  for (const slide of [0, 1e-4, 2e-4]) {
    view.setCamera({ eye: shifted([0.01 + slide, 0.01, 0.04], middle), target: shifted([slide, 0, 0], middle) });
    pictures.push(await gpu.shoot(view));
  }
  const { min, max } = scene.bounds();
  return { pictures, bounds: [...vec3d.subtract(min, middle), ...vec3d.subtract(max, middle)] };
}

/** `fill` builds something around `offset`, and gives the point of the world where that is. */
async function expectAsAtHome(fill, far = FAR) {
  const [expected, found] = [await picturesOf(fill, HOME), await picturesOf(fill, far)];
  expect(countPixels(expected.pictures[0])).toBeGreaterThan(500);
  expect(countDifferent(expected.pictures[0], expected.pictures[1], 2)).toBeGreaterThan(15);
  for (const [i, picture] of found.pictures.entries())
    expect(countDifferent(picture, expected.pictures[i], 2)).toBeLessThan(6);
  for (const [i, value] of found.bounds.entries()) expect(value).toBeCloseTo(expected.bounds[i], 5);
}

const BEAD = sphere(0.008, 16);
const beadAt = (offset, Type = Array) => ({ ...BEAD, positions: Type.from(shifted(BEAD.positions, offset)) });

test.each([Array, Float64Array])("a mesh's own positions keep their detail: %o", (Type) =>
  expectAsAtHome((scene, offset) => {
    scene.add({ mesh: scene.createMesh(beadAt(offset, Type)) });
    return offset;
  }),
);

test('and when its node and that above it are turned and scaled, later too', () =>
  expectAsAtHome((scene, offset) => {
    const parent = scene.add({ rotation: TURN });
    const node = scene.add({ parent, mesh: scene.createMesh(QUAD) });
    node.setMesh(scene.createMesh(beadAt(offset)));
    node.setTransform({ rotation: TURN, scale: 1.1 });
    return turned(turned(vec3d.scale(offset, 1.1)));
  }));

test('and when it is updated to another place', () =>
  expectAsAtHome((scene, offset) => {
    const mesh = scene.createMesh(beadAt([0, -7e6, 0]));
    scene.add({ mesh, rotation: TURN });
    mesh.update(beadAt(offset));
    return turned(offset);
  }));

test('instances refuse such a mesh, and such an update changes nothing', () => {
  const { scene } = gpu.stage();
  const [near, far] = [HOME, FAR].map((offset) => scene.createMesh(beadAt(offset)));
  const set = scene.addInstances({ mesh: near, count: 1 });
  const before = scene.bounds();
  expect(() => scene.addInstances({ mesh: far, count: 1 })).toThrow(/far from its own origin/);
  expect(() => set.setMesh(far)).toThrow(/far from its own origin/);
  expect(() => near.update(beadAt(FAR))).toThrow(/far from its own origin/);
  expect(scene.bounds()).toEqual(before);
  expect(() => scene.createMesh({ positions: [...FAR, ...FAR, 1, Number.NaN, 1] })).toThrow(/positions\[7\]/);
});

/** The last node is an 8 mm quad, or several. */
function gltfOf(...chain) {
  const json = quadGltf();
  json.nodes = chain.map((node, i) => (i + 1 < chain.length ? { ...node, children: [i + 1] } : { mesh: 0, ...node }));
  return json;
}
const SMALL = { scale: [0.008, 0.008, 0.008] };

test.each([
  ['on the part', (far) => [[{ ...SMALL, translation: far, rotation: TURN }], far]],
  ['above it', (far) => [[{ translation: far, rotation: TURN }, {}, SMALL], far]],
  ['below a turn', (far) => [[{ rotation: TURN }, { ...SMALL, translation: far }], turned(far)]],
  ['in a matrix', (far) => [[{ rotation: TURN }, { matrix: [...mat4d.translation(far)] }, SMALL], turned(far)]],
  [
    'that cancel',
    (far) => [[{ translation: turned(far) }, { rotation: TURN }, { ...SMALL, translation: far.map((x) => -x) }], HOME],
  ],
  [
    'in millimetres',
    (far) => [[{ scale: [1e-3, 1e-3, 1e-3] }, { scale: [8, 8, 8], translation: far.map((x) => x * 1e3) }], far],
  ],
])("a file's translations stay doubles: %s", (_, chainFor) =>
  expectAsAtHome(async (scene, offset) => {
    const [chain, middle] = chainFor(offset);
    await scene.load(encode(gltfOf(...chain)));
    return middle;
  }),
);

test('and so they do above copies', () =>
  expectAsAtHome(async (scene, offset) => {
    const json = gltfOf({ rotation: TURN }, { ...SMALL, translation: offset });
    const TRANSLATION = addAccessor(json, Float32Array.of(-1.1, 0, 0, 1.1, 0, 0), 'VEC3');
    json.nodes[1].extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION } } };
    await scene.load(encode(json));
    return turned(offset);
  }));

/** Animates the last node. */
function animated(json, path, values) {
  const input = addAccessor(json, Float32Array.of(0, 2), 'SCALAR');
  const output = addAccessor(json, Float32Array.from(values), `VEC${values.length / 2}`);
  const channels = [{ sampler: 0, target: { node: json.nodes.length - 1, path } }];
  return encode({ ...json, animations: [{ samplers: [{ input, output }], channels }] });
}

test.each([
  ['above a node that slides', (far) => [{ translation: far }, SMALL], 'translation', [0, 0, 0, 0.002, 0, 0]],
  ['on a node that turns', (far) => [{ ...SMALL, translation: far }], 'rotation', [0, 0, 0, 1, 0, 0, 0.6, 0.8]],
])('and %s', (_, chainFor, ...channel) =>
  expectAsAtHome(async (scene, offset) => {
    const model = await scene.load(animated(gltfOf({ rotation: TURN }, ...chainFor(offset)), ...channel));
    model.play();
    model.play();
    scene.time = 1;
    return turned(offset);
  }),
);

test('a far node that turns is in its place in a crowd', async () => {
  const translation = [20_000, 0, 0];
  const { scene, view } = gpu.stage({ camera: { eye: [20_000, 0, 50], target: translation, orthoHeight: 16 } });
  const model = await scene.load(animated(gltfOf({ translation }), 'rotation', [0, 0, 0, 1, 0, 0, 1, 0]));
  model.addInstances({ count: 1 });
  model.root.remove();
  expect(countPixels(await gpu.shoot(view))).toBe(64);
});

/** Floats hold these, and a unit either side. */
const WHOLE = [4_200_123, 1_100_812, -4_150_456];
function farVertices(offset, node) {
  const json = gltfOf(node);
  const positions = Float32Array.from(shifted([-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0], offset));
  json.meshes[0].primitives[0].attributes.POSITION = addAccessor(json, positions, 'VEC3');
  return json;
}

test("a file's own far vertices hold still", () =>
  expectAsAtHome(async (scene, offset) => {
    await scene.load(encode(farVertices(offset, { ...SMALL, rotation: TURN })));
    return turned(vec3d.scale(offset, 0.008));
  }, WHOLE));

test('and are in their place in a crowd, and as copies', async () => {
  const camera = { eye: shifted([0, 0, 50], WHOLE), target: WHOLE, orthoHeight: 16 };
  const bounds = { min: shifted([-1, -1, 0], WHOLE), max: shifted([1, 1, 0], WHOLE) };
  const { scene, view } = gpu.stage({ camera });
  const model = await scene.load(encode(farVertices(WHOLE, {})));
  const crowd = model.addInstances({ count: 1 });
  model.root.remove();
  expect([countPixels(await gpu.shoot(view)), scene.bounds()]).toEqual([64, bounds]);

  crowd.root.remove();
  const json = farVertices(WHOLE, {});
  const TRANSLATION = addAccessor(json, new Float32Array(3), 'VEC3');
  json.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION } } };
  await scene.load(encode(json));
  expect([countPixels(await gpu.shoot(view)), scene.bounds()]).toEqual([64, bounds]);
});
