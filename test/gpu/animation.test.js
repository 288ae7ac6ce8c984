import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sphere } from '../../dist/node/index.js';
import { ASSETS, hasAssets, listModels, needingAssets } from '../support/assets.js';
import { addAccessor, quadGltf } from '../support/gltf.js';
import { MODES, TOO_SLOW, useRenderer } from '../support/gpu.js';
import { countDifferent, countPixels, GREEN, middleOf, pixelAt, RED } from '../support/pictures.js';
import { FACING_QUAD, flat, grid, QUAD, translation } from '../support/scenes.js';
import { poseWithThree } from '../support/three-pose.js';

const gpu = useRenderer({ portable: true });
/** A pixel for each unit, with the origin at pixel 32. */
const RULER = { width: 64, height: 64, camera: { ...FACING_QUAD, eye: [0, 0, 30], orthoHeight: 64 } };
const TYPES = { translation: 'VEC3', scale: 'VEC3', rotation: 'VEC4', weights: 'SCALAR' };
const load = (scene, json) => scene.load(new TextEncoder().encode(JSON.stringify(json)));

function animate(json, { node = 0, path = 'translation', times = [0, 2], values, interpolation, name }) {
  const [input, output] = [
    addAccessor(json, Float32Array.from(times), 'SCALAR'),
    addAccessor(json, Float32Array.from(values), TYPES[path]),
  ];
  json.animations ??= [];
  json.animations.push({
    name,
    samplers: [{ input, output, interpolation }],
    channels: [{ sampler: 0, target: { node, path } }],
  });
  return json;
}

function withMesh({ positions, normals, indices }) {
  const json = quadGltf();
  const attributes = { POSITION: addAccessor(json, Float32Array.from(positions), 'VEC3') };
  if (normals) attributes.NORMAL = addAccessor(json, Float32Array.from(normals), 'VEC3');
  Object.assign(json.meshes[0].primitives[0], {
    attributes,
    indices: addAccessor(json, Uint16Array.from(indices), 'SCALAR'),
  });
  return json;
}

/** Gives the mesh two joints, nodes 1 and 2. `share` is how much of a vertex the second has. */
function skinned(json, positions, share) {
  const { attributes } = json.meshes[0].primitives[0];
  const shares = Array.from({ length: positions.length / 3 }, (_, i) => share(positions[i * 3]));
  attributes.JOINTS_0 = addAccessor(json, Uint8Array.from(shares.flatMap(() => [0, 1, 0, 0])), 'VEC4');
  attributes.WEIGHTS_0 = addAccessor(
    json,
    Float32Array.from(shares.flatMap((value) => [1 - value, value, 0, 0])),
    'VEC4',
  );
  json.nodes = [{ mesh: 0, skin: 0 }, { children: [2] }, {}];
  return Object.assign(json, { scenes: [{ nodes: [0, 1] }], skins: [{ joints: [1, 2] }] });
}

/** The middle of each quad that shows, in the scene's units. */
async function spots(view, color = GREEN) {
  const picture = await gpu.shoot(view);
  const has = (x, y) => String(pixelAt(picture, x, y)) === String(color);
  return Array.from({ length: 64 * 64 }, (_, i) => [i % 64, i >> 6])
    .filter(([x, y]) => has(x, y) && has(x - 1, y - 1))
    .map(([x, y]) => [x - 32, 32 - y]);
}

const sliding = () => animate(quadGltf(), { name: 'slide', values: [0, 0, 0, 20, 0, 0] });

test.each([
  ['STEP', [4, 0, 0, 20, 0, 0], [4, 4, 4, 20]],
  ['LINEAR', [4, 0, 0, 20, 0, 0], [4, 8, 12, 20]],
  ['CUBICSPLINE', [9, 9, 9, -16, 0, 0, 0, 0, 0, -32, 0, 0, 16, 0, 0, 9, 9, 9], [-16, -8, 8, 16]],
])('%s keys are held before the first, and followed to the last', async (interpolation, values, expected) => {
  const { scene, view } = gpu.stage(RULER);
  const model = await load(scene, animate(quadGltf(), { times: [1, 3], values, interpolation }));
  model.play();
  for (const [i, time] of [0.5, 1.5, 2, 3].entries()) {
    scene.time = time;
    expect(await spots(view)).toEqual([[expected[i], 0]]);
  }
});

test('a model plays from now, and loops, holds, seeks, pauses and stops, at any time of day', async () => {
  const { scene, view } = gpu.stage(RULER);
  const model = await load(scene, sliding());
  model.root.setTransform({ position: [0, 5, 0] });
  const at = async (seconds) => {
    scene.time += seconds;
    return (await spots(view))[0];
  };
  expect([model.animations, await at(1.8e9)]).toEqual([[{ name: 'slide', duration: 2 }], [0, 5]]);
  model.play('slide');
  expect([await at(0.5), await at(2.1)]).toEqual([
    [5, 5],
    [6, 5],
  ]);
  model.setSpeed(0);
  expect(await at(7)).toEqual([6, 5]);
  model.seek(1.5);
  model.setSpeed(-1);
  expect([await at(1), await at(1)]).toEqual([
    [5, 5],
    [15, 5],
  ]);
  model.play(0, { loop: false, time: 1, speed: 2 });
  expect([await at(0.1), await at(9)]).toEqual([
    [12, 5],
    [20, 5],
  ]);
  // Having ended, it leaves the view at rest as time goes on, and not as it goes back.
  const now = scene.time;
  scene.time = now + 1;
  expect(view.isFinal).toBe(true);
  scene.time = now - 9;
  expect(view.isFinal).toBe(false);
  scene.time = now;
  model.stop();
  model.find('quad').setTransform({ position: [-3, 0, 0] });
  expect(await at(1)).toEqual([-3, 5]);
  expect(() => model.play('walk')).toThrow(/no animation "walk": it has "slide"/);
  model.dispose();
  expect(() => model.play()).toThrow(expect.objectContaining({ code: 'disposed' }));
});

test("what hangs from an animated node follows it, the user's own objects too, far from the origin", async () => {
  const far = [3e6, 0, 0];
  const { scene, view } = gpu.stage({ ...RULER, camera: { ...RULER.camera, eye: [3e6, 0, 30], target: far } });
  const json = quadGltf();
  json.nodes = [{ name: 'arm', children: [1] }, { translation: [10, 0, 0], children: [2] }, { mesh: 0 }];
  // The second key has the opposite sign, and the turn must still take the short way.
  animate(json, { path: 'rotation', values: [0, 0, 0, 1, 0, 0, -1, -1e-4] });
  animate(json, { node: 2, values: [0, 0, 0, 8, 0, 0] });
  animate(json, { node: 2, path: 'scale', values: [0, 0, 0, 0, 0, 0] });
  const model = await load(scene, json);
  model.root.setTransform({ position: far });
  scene.add({
    parent: model.find('arm'),
    mesh: scene.createMesh(QUAD),
    material: flat(scene, RED),
    position: [0, 20, 0],
  });
  // The first two animations move different nodes, and play together.
  model.play();
  scene.time = 1;
  expect([await spots(view), await spots(view, RED)]).toEqual([[[0, 14]], [[-20, 0]]]);
});

test('a group above an animated node can be moved while it plays, and a bad key spoils no other object', async () => {
  const { scene, view } = gpu.stage(RULER);
  const json = sliding();
  json.nodes.push({ name: 'group', children: [0] }, { mesh: 0, translation: [-9, 0, 0] });
  json.scenes[0].nodes = [1, 2];
  const model = await load(scene, animate(json, { node: 2, path: 'rotation', values: new Array(8).fill(0) }));
  model.play(undefined, { time: 1 });
  model.find('group').setTransform({ position: [0, 7, 0] });
  expect((await spots(view))[0]).toEqual([10, 7]);
});

test('a skinned node that is given another mesh is an ordinary one, and outlives its model', async () => {
  const { scene, view } = gpu.stage(RULER);
  const json = skinned(quadGltf(), QUAD.positions, () => 1);
  json.nodes[0].name = 'skin';
  const model = await load(scene, json);
  const node = model.find('skin');
  node.setMesh(scene.createMesh(QUAD));
  node.setParent(undefined);
  model.dispose();
  node.setTransform({ position: [3, 4, 0] });
  expect(await spots(view)).toEqual([[3, 4]]);
});

test.each(Object.keys(MODES))('a joint takes a mesh 100 m away, where it is still drawn: %s', async (mode) => {
  const { scene, view } = gpu.stage({ camera: { eye: [100, 0, 3], target: [100, 0, 0] }, ...MODES[mode] });
  const mesh = grid(20);
  const model = await load(
    scene,
    animate(
      skinned(withMesh(mesh), mesh.positions, () => 1),
      { node: 2, values: [0, 0, 0, 100, 0, 0] },
    ),
  );
  model.play();
  expect(countPixels(await gpu.shoot(view))).toBe(0);
  scene.time = 2;
  expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
  view.setCamera({ eye: [0, 0, 3], target: [0, 0, 0] });
  await gpu.shoot(view);
  if (MODES[mode].encode === 'gpu') expect((await view.readStats()).objects).toBe(0);
});

test('a skin turns normals with it', async () => {
  const { scene, view } = gpu.stage({ lodError: 0 });
  const mesh = sphere(1, 16);
  const rotation = [0.6, 0, 0, 0.8];
  const json = animate(
    skinned(withMesh(mesh), mesh.positions, () => 0.5),
    { node: 1, path: 'rotation', values: [...rotation, ...rotation] },
  );
  json.materials = [{ pbrMetallicRoughness: { metallicFactor: 0, roughnessFactor: 0.6 } }];
  json.nodes[1].scale = [2, 1, 0.5];
  const still = scene.add({ mesh: scene.createMesh(mesh), rotation, scale: [2, 1, 0.5] });
  const expected = await gpu.shoot(view);
  still.remove();
  (await load(scene, json)).play();
  expect(countDifferent(await gpu.shoot(view), expected, 2)).toBeLessThan(3);
});

test.each(['skin', 'morph'])('levels of detail keep what a %s bends in a flat sheet', async (kind) => {
  const { scene, view } = gpu.stage({ width: 128, height: 128, camera: { ...FACING_QUAD, orthoHeight: 6 } });
  const mesh = grid(64);
  const bump = (x) => Math.exp(-x * x * 30);
  const json = withMesh(mesh);
  if (kind === 'skin') animate(skinned(json, mesh.positions, bump), { node: 2, values: [0, 0, 0, 0, 1, 0] });
  else {
    const offsets = Float32Array.from(mesh.positions, (_, i) => (i % 3 === 1 ? bump(mesh.positions[i - 1]) : 0));
    json.meshes[0].primitives[0].targets = [{ POSITION: addAccessor(json, offsets, 'VEC3') }];
    animate(json, { path: 'weights', values: [0, 1] });
  }
  (await load(scene, json)).play(0, { time: 2 });
  const full = await gpu.shoot(view, { lodError: 0 });
  expect([pixelAt(full, 64, 25), pixelAt(full, 64, 80)[3]]).toEqual([GREEN, 0]);
  // Its outline is about 200 pixels long.
  expect(countDifferent(await gpu.shoot(view, { lodError: 1 }), full)).toBeLessThan(50);
  expect((await view.readStats()).triangles).toBeLessThan(64 * 64 * 2 * 0.5);
});

test("five morph targets start from the file's weights, and their bounds follow", async () => {
  const { scene, view } = gpu.stage(RULER);
  const json = quadGltf();
  const shift = (x, y) => ({
    POSITION: addAccessor(json, Float32Array.from([0, 1, 2, 3].flatMap(() => [x, y, 0])), 'VEC3'),
  });
  json.meshes[0].primitives[0].targets = [shift(100, 0), shift(2, 0), {}, shift(0, 4), shift(0, -20)];
  json.meshes[0].weights = [1, 0, 0, 0, 0];
  const model = await load(scene, animate(json, { path: 'weights', values: [0, 0, 0, 0, 0, 0, -6, 1, 1, 1] }));
  expect([await spots(view), model.bounds().max[0]]).toEqual([[], 101]);
  model.play(0, { time: 1 });
  expect(await spots(view)).toEqual([[-6, -8]]);
});

test('each copy in a crowd has its own animation, time and speed, and a frame uploads none of them', async () => {
  const { scene, view } = gpu.stage(RULER);
  const json = animate(sliding(), { name: 'back', values: [0, 0, 0, -20, 0, 0] });
  json.scenes[0].nodes = [json.nodes.push({ children: [0], translation: [1, 0, 0] }) - 1];
  const model = await load(scene, json);
  const transforms = Array.from({ length: 500 }, (_, i) => translation(0, 24 - i * 16, 0)).flat();
  const crowd = model.addInstances({ count: 500, transforms, position: [-1, 0, 0] });
  model.dispose();
  expect([crowd.bounds().max, scene.stats.instances]).toEqual([[1, 25, 0], 500]);
  crowd.play('slide', { count: 2, time: [0, 0.5], speed: [1, 2] });
  crowd.play('back', { first: 2, count: 1 });
  await gpu.shoot(view);
  scene.time = 0.5;
  expect(await spots(view)).toEqual([
    [5, 24],
    [15, 8],
    [-5, -8],
    [0, -24],
  ]);
  crowd.seek(2, { first: 2 });
  crowd.stop({ count: 1 });
  crowd.setSource({ compute: 'fn place(index: u32) { instance.position.y = f32(index) * 16; }' });
  expect(await spots(view)).toEqual([
    [15, 16],
    [0, 0],
  ]);
  scene.time = 0.6;
  await gpu.renderer.render(view);
  expect(gpu.renderer.stats.uploadBytes).toBeLessThan(1024);
  expect(() => crowd.play('back', { time: [1, 2] })).toThrow(/time must hold 500/);
  crowd.dispose();
  expect(scene.stats).toMatchObject({ instances: 0, meshes: 0, materials: 0 });
  expect([scene.store.tables.end, scene.store.updaters.size]).toEqual([1, 0]);
});

test("a crowd's code runs once for each copy, however many parts it has, and the GPU can tell where they are", async () => {
  const { scene, view } = gpu.stage(RULER);
  const json = quadGltf();
  json.scenes[0].nodes.push(json.nodes.push({ mesh: 0, translation: [0, -8, 0] }) - 1);
  const model = await load(scene, json);
  const compute = `var<storage, read_write> steps: array<f32>;
    fn place(index: u32) { steps[index] += 5; instance.position.x = steps[index]; instance.color.g = f32(index); }`;
  model.addInstances({ count: 2, compute, buffers: { steps: gpu.buffer(Float32Array.of(-20, 0)) } });
  model.root.remove();
  expect(await spots(view)).toEqual([
    [5, 0],
    [5, -8],
  ]);
  const { min, max } = await view.readBounds();
  expect([...min, ...max]).toEqual([-16, -9, 0, 6, 1, 0].map((value) => expect.closeTo(value, 2)));
});

test('a broken channel is named in a warning, and the rest plays', async () => {
  const { scene, view } = gpu.stage(RULER);
  const json = animate(animate(sliding(), { times: [2, 1], values: [0, 0, 0, 1, 1, 1] }), { values: [0, 0, 0] });
  const model = await load(scene, json);
  expect(model.warnings).toEqual([
    expect.stringMatching(/animation 1 .*out of order/),
    expect.stringMatching(/animation 2 .*need 6/),
  ]);
  model.play(0, { time: 1 });
  expect(await spots(view)).toEqual([[10, 0]]);
});

describe.skipIf(!hasAssets || TOO_SLOW)(needingAssets('animated sample models'), () => {
  const ANIMATED =
    /\/(Animat\w+|BoxAnimated|CesiumMan|Fox|InterpolationTest|MorphStressTest|RecursiveSkeletons|RiggedSimple|Simple(Morph|Skin))\//;
  const models = [...listModels('gltf'), ...listModels('generator')].filter(
    ({ path }) => ANIMATED.test(path) && !/Draco|Quantized|KTX/.test(path),
  );

  test.each(models)('$path moves as it does in three.js, alone and in a crowd', async ({ path }) => {
    const { scene, view } = gpu.stage({ width: 96, height: 96, lodError: 0 });
    const model = await scene.load(join(ASSETS, path));
    const other = gpu.stage({ width: 96, height: 96, lodError: 0 });
    const poseAt = await poseWithThree(join(ASSETS, path));
    const outline = async (each) => {
      const { data, ...size } = await gpu.shoot(each);
      return { ...size, data: data.map((value, i) => (i % 4 === 3 ? value : 0)) };
    };
    for (const material of model.materials) material.update({ doubleSided: true, alphaMode: 'opaque' });
    const aside = scene.add({ scale: 0 });
    const crowd = model.addInstances({ count: 1, parent: aside });
    for (const [index, { duration }] of model.animations.entries()) {
      const time = duration * 0.37;
      const posed = other.scene.add({
        mesh: other.scene.createMesh(poseAt(index, time)),
        material: flat(other.scene, GREEN, { doubleSided: true }),
      });
      other.view.frame(posed);
      view.setCamera(other.view.camera);
      const expected = await outline(other.view);
      posed.remove();
      for (const [shown, hidden] of [
        [model, crowd],
        [crowd, model],
      ]) {
        shown.root.setParent(undefined);
        hidden.root.setParent(aside);
        shown.play(index, { time });
        expect(countDifferent(await outline(view), expected)).toBeLessThanOrEqual(2 + countPixels(expected) * 0.005);
      }
    }
    expect(model.animations.length > 0 || /Animation_(Skin|NodeMisc)/.test(path)).toBe(true);
  });
});
