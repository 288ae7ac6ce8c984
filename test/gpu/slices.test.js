// A load joins the scene in many short tasks, and frames can come between them.
import { setImmediate } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { sphere } from '../../dist/node/index.js';
import { addAccessor, dataUri, encodeImage, quadGltf } from '../support/gltf.js';
import { useRenderer } from '../support/gpu.js';
import { countDifferent, countPixels } from '../support/pictures.js';

const gpu = useRenderer({ portable: true, framesInFlight: 1000 });
const SIDE = 40;
const CAMERA = { eye: [0, 0, 9], orthoHeight: SIDE * 2 };

/** A square of textured quads of 20 meshes, with two more as copies beside it. */
async function tiles() {
  const json = quadGltf(dataUri(await encodeImage('png')));
  json.meshes = new Array(20).fill(json.meshes[0]);
  json.nodes = Array.from({ length: SIDE * SIDE }, (_, i) => ({
    mesh: i % 20,
    name: `tile ${i}`,
    extras: { i },
    translation: [(i % SIDE) * 2 + 1 - SIDE, Math.floor(i / SIDE) * 2 + 1 - SIDE, 0],
  }));
  const TRANSLATION = addAccessor(json, Float32Array.of(-50, 0, 0, 50, 0, 0), 'VEC3');
  json.nodes.unshift({ mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION } } } });
  json.scenes[0].nodes = [...json.nodes.keys()];
  return new TextEncoder().encode(JSON.stringify(json));
}
const FILE = await tiles();
const INSTANCES = SIDE * SIDE + 2;

// A clock that races makes every step a slice.
beforeEach(() => {
  let now = performance.now();
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
});
afterEach(() => vi.restoreAllMocks());

/** Calls `look` between the slices of a load, from its first mesh until it is shown or has failed. */
async function betweenSlices(scene, options, look) {
  let hasEnded = false;
  const loading = scene.load(FILE, options).finally(() => (hasEnded = true));
  loading.catch(() => {});
  for (let slice = 0; !hasEnded && scene.stats.instances === 0; await setImmediate())
    if (scene.stats.meshes > 0) look(slice++);
  return loading;
}

function expectNothingLeft(scene) {
  expect(scene.stats).toMatchObject({ instances: 0, meshes: 0, materials: 0, pendingMeshes: 0, geometryBytes: 0 });
  expect([scene.store.instances.end, scene.store.tables.end]).toEqual([0, 1]);
}

test.each(['gpu', 'cpu'])('no frame shows a part of a model, and no call finds one: %s', async (encode) => {
  const { scene, view } = gpu.stage({ camera: CAMERA, encode });
  const pictures = [];
  const model = await betweenSlices(scene, {}, (slice) => {
    expect([scene.children, scene.bounds().min[0]]).toEqual([[], Infinity]);
    if (slice % 8 > 0) return;
    gpu.renderer.render(view);
    pictures.push(view.readPixels());
  });
  expect(pictures.length).toBeGreaterThan(4);
  for (const picture of await Promise.all(pictures)) expect(countPixels(picture)).toBe(0);
  expect(scene.stats.instances).toBe(INSTANCES);
  expect(model.root.children.slice(1).map(({ name, extras }) => [name, extras.i])).toEqual(
    Array.from({ length: SIDE * SIDE }, (_, i) => [`tile ${i}`, i]),
  );

  const other = gpu.stage({ camera: CAMERA, encode });
  await other.scene.load(FILE);
  const expected = await gpu.shoot(other.view);
  expect(countPixels(expected)).toBeGreaterThan(64 * 64);
  expect(countDifferent(await gpu.shoot(view), expected)).toBe(0);
});

test.each([0, 10, 30])('a load that is cancelled after slice %i leaves nothing', async (last) => {
  const { scene } = gpu.stage();
  const controller = new AbortController();
  const loading = betweenSlices(scene, { signal: controller.signal }, (slice) => slice === last && controller.abort());
  await expect(loading).rejects.toMatchObject({ name: 'AbortError' });
  expectNothingLeft(scene);
  await setImmediate();
  expectNothingLeft(scene);
});

test('so does one whose parent is removed meanwhile, and one whose scene is disposed ends', async () => {
  const { scene } = gpu.stage();
  const parent = scene.add();
  const loading = betweenSlices(scene, { parent }, (slice) => slice === 30 && parent.remove());
  await expect(loading).rejects.toMatchObject({ code: 'disposed' });
  expectNothingLeft(scene);
  await expect(betweenSlices(scene, {}, (slice) => slice === 30 && scene.dispose())).rejects.toMatchObject({
    code: 'disposed',
  });
});

test('a model joins its parent as that is at the end, beside what was added and loaded meanwhile', async () => {
  const { scene } = gpu.stage();
  const parent = scene.add();
  const [model, second] = await Promise.all([
    betweenSlices(scene, { parent }, (slice) => {
      parent.setTransform({ position: [0, 0, 7] });
      scene.add({ name: `${slice}` }).remove();
    }),
    scene.load(FILE),
  ]);
  expect(model.bounds()).toEqual({ min: [-51, -SIDE, 7], max: [51, SIDE, 7] });
  expect(second.bounds()).toEqual({ min: [-51, -SIDE, 0], max: [51, SIDE, 0] });
  expect([scene.children, parent.children]).toEqual([[parent, second.root], [model.root]]);
});

test('and starts with the state that its parent has by then', async () => {
  const { scene, view } = gpu.stage({ camera: CAMERA });
  scene.setState({ selected: true });
  const parent = scene.add();
  const changes = { visible: false, selected: false, color: [0.2, 0.4, 0.6], opacity: 0.3 };
  const model = await betweenSlices(scene, { parent }, (slice) => slice === 30 && parent.setState(changes));
  expect(model.find('tile 3').state).toEqual(parent.state);
  expect(countPixels(await gpu.shoot(view))).toBe(0);
});

test('geometry is moved together over several frames, each of which shows all of it', async () => {
  const { scene, view } = gpu.stage({ camera: { eye: [0, 0, 9], orthoHeight: 2 } });
  const filler = { topology: 'points', positions: Float32Array.from({ length: 900_000 }, (_, i) => Math.sin(i)) };
  const [first] = Array.from({ length: 5 }, () => scene.createMesh(filler));
  scene.add({ mesh: scene.createMesh(sphere(1, 4)) });
  const expected = await gpu.shoot(view);
  first.dispose();
  let frames = 0;
  for (; !view.isFinal; frames++) expect(countDifferent(await gpu.shoot(view), expected)).toBe(0);
  expect(frames).toBeGreaterThan(1);
  expect(scene.store.geometry.end * 16).toBe(scene.stats.geometryBytes);
});
