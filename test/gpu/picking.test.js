import { expect, test } from 'vitest';
import { vec3d } from 'wgpu-matrix';
import { box, sphere } from '../../dist/node/index.js';
import { COMPILING_MODES, MODES, useRenderer } from '../support/gpu.js';
import { countDifferent, image } from '../support/pictures.js';
import { rayThrough } from '../support/rays.js';
import { FACING_QUAD, QUAD, seededRandom, translation } from '../support/scenes.js';
import { addSolids, firstHit, solid } from '../support/solids.js';

const gpu = useRenderer({ portable: true });
const CAMERA = { eye: [3, 4, 5], target: [0, 0, 0] };
const GREY = [0.5, 0.5, 0.5];
const ROOM = [
  solid([0, -1, 0], [5, 0.2, 5], GREY),
  solid([0, -0.3, 0], [1.5, 0.1, 1], GREY),
  solid([-1.5, 0, 0], [-0.4, 2, 3], GREY),
  solid([1.5, 1.5, 1.5], [3, 0.2, 4], GREY),
];

function expectNear(found, expected, tolerance) {
  expect(vec3d.distance(found, expected), `${found} should be ${expected}`).toBeLessThan(tolerance);
}

function facing(settings) {
  const parts = gpu.stage({ width: 32, height: 32, camera: FACING_QUAD, ...settings });
  const mesh = parts.scene.createMesh(QUAD);
  const add = (z, options, more) =>
    parts.scene.add({ mesh, position: [0, 0, z], material: parts.scene.createMaterial(options), ...more });
  return { ...parts, mesh, add, nodeAt: async (...args) => (await parts.view.pick(...args))?.node };
}

test.each(COMPILING_MODES)('a pick gives what a ray hits, cut or not, in the mode %s', async (mode) => {
  const { scene, view } = gpu.stage({ camera: CAMERA, ...MODES[mode] });
  const solids = addSolids(scene, ROOM);
  const random = seededRandom(3);
  const seen = new Set();
  for (const orthoHeight of [null, 6]) {
    for (const sections of [[], [{ point: [0, 0.5, 0], normal: [0, 1, 0] }]]) {
      view.setCamera({ orthoHeight });
      view.configure({ sections });
      const aimed = [0, -1.5].map((x) => view.project([x, x ? 0.5 : -0.25, 0]));
      for (const place of [...aimed, ...Array.from({ length: 10 }, () => ({ x: random() * 96, y: random() * 64 }))]) {
        const [x, y] = [place.x, place.y].map(Math.floor);
        const rays = [0, -0.4, 0.4].flatMap((dx, _, all) =>
          all.map((dy) => rayThrough(view.camera, view.area, x + 0.5 + dx, y + 0.5 + dy)),
        );
        const [expected, ...around] = rays.map((ray) => firstHit(solids, ray, { sections }));
        if (around.some((hit) => hit?.solid !== expected?.solid || `${hit?.normal}` !== `${expected?.normal}`))
          continue;
        const hit = await view.pick(place.x, place.y);
        seen.add(expected?.isCap ? 'cap' : expected?.solid.node.name);
        expect(hit?.node).toBe(expected?.solid.node);
        if (!hit) continue;
        expectNear(hit.point, expected.point, 1e-4);
        expectNear(hit.normal, expected.normal, 1e-5);
        expect(hit.distance).toBeCloseTo(vec3d.distance(expected.point, CAMERA.eye), 3);
        expect(hit.triangle === undefined).toBe(expected.isCap);
        for (const corner of hit.triangle ?? []) {
          const { center, size } = expected.solid;
          expectNear(
            [...vec3d.subtract(corner, center)].map(Math.abs),
            size.map((side) => Math.abs(side) / 2),
            1e-4,
          );
        }
      }
    }
  }
  // The table shows only once the roof is cut off.
  for (const kind of [undefined, 'cap', 'solid 0', 'solid 1', 'solid 3']) expect(seen).toContain(kind);
});

test('it has the name, the extras and your id: of the copy, the node, or the nearest above that has any', async () => {
  const { scene, view, mesh, add } = facing();
  const door = scene.add({ name: 'Door', extras: { fire: 30 }, id: 'd-7' });
  const leaf = add(0, {}, { parent: door });
  expect(await view.pick(5, 5)).toMatchObject({
    node: leaf,
    copy: undefined,
    name: 'Door',
    extras: { fire: 30 },
    id: 'd-7',
  });
  leaf.id = 0;
  expect(await view.pick(5, 5)).toMatchObject({ name: undefined, id: 0 });
  const transforms = [-0.5, 0.5].flatMap((x) => translation(x, 0, 1, 0.4));
  const bolts = scene.addInstances({ mesh, count: 2, transforms, name: 'Bolts', ids: new Uint32Array([11, 12]) });
  expect(await view.pick(24, 16)).toMatchObject({ node: bolts, copy: 1, name: 'Bolts', id: 12 });
  expect(() => scene.addInstances({ mesh, count: 2, ids: [1] })).toThrow(/ids must hold/);
  expect(() => scene.add({ id: {} })).toThrow(/id must be/);
});

test('it goes through what is hidden, holes and ghosts, and through glass if asked', async () => {
  const { scene, add, nodeAt } = facing();
  const baseColorTexture = scene.createTexture(
    image(2, 1, (x) => [255, 255, 255, x * 255]),
    { magFilter: 'nearest', minFilter: 'nearest', mipFilter: 'none' },
  );
  const wall = add(0, {});
  for (const alphaMode of ['mask', 'blend']) {
    const fence = add(1, { alphaMode, baseColorTexture });
    expect([await nodeAt(8, 16), await nodeAt(24, 16)]).toEqual([wall, fence]);
    fence.remove();
  }
  const glass = add(1, { alphaMode: 'blend', baseColor: [1, 1, 1, 0.2] });
  const front = add(2, {});
  expect(await nodeAt(8, 8)).toBe(front);
  front.setState({ xray: true });
  expect(await nodeAt(8, 8)).toBe(glass);
  expect(await nodeAt(8, 8, { through: 'none' })).toBe(front);
  expect(await nodeAt(8, 8, { through: 'transparent' })).toBe(wall);
  scene.setState({ visible: false }, [front, glass]);
  expect(await nodeAt(8, 8, { through: 'none' })).toBe(wall);
  await expect(nodeAt(8, 8, { through: 'walls' })).rejects.toMatchObject({ code: 'invalid-argument' });
  await expect(nodeAt(Number.NaN, 8)).rejects.toMatchObject({ code: 'invalid-argument' });
});

test('a rectangle gives each object that shows in it once, however it was dragged', async () => {
  const { scene, view, mesh, add } = facing();
  add(-1, {}, { scale: 0.2, position: [-0.75, 0.75, -1] });
  const transforms = Array.from({ length: 16 }, (_, i) =>
    translation((i % 4) / 2 - 0.75, 0.75 - (i >> 2) / 2, 0, 0.25),
  );
  const tiles = scene.addInstances({ mesh, count: 16, transforms: transforms.flat() });
  const copiesIn = async (area) => (await view.pickRect(area)).map(({ node, copy }) => node === tiles && copy);
  expect(await copiesIn({ x: 0, y: 0, width: 9, height: 16 })).toEqual([0, 1, 4, 5]);
  expect(await copiesIn({ x: 99, y: 25, width: -75, height: -2 })).toEqual([11, 15]);
  expect(await copiesIn({ x: 40, y: 0, width: 9, height: 9 })).toEqual([]);
  scene.setState({ visible: false }, await view.pickRect({ x: 0, y: 0, width: 32, height: 24 }));
  expect(await copiesIn(view.area)).toEqual([false, 12, 13, 14, 15]);
});

test('pixels count from the target, and rays and projections agree with picks in a viewport', async () => {
  const { scene, view } = gpu.stage({ camera: CAMERA, viewport: { x: 40, y: 10, width: 50, height: 30 } });
  scene.add({ mesh: scene.createMesh(box()), scale: 3 });
  expect(await view.pick(20, 25)).toBeUndefined();
  for (const orthoHeight of [null, 5]) {
    view.setCamera({ orthoHeight });
    const { point } = await view.pick(68, 21);
    const { x, y, distance } = view.project(point);
    expectNear([x, y, 0], [68.5, 21.5, 0], 1e-3);
    expect(distance).toBeGreaterThan(3);
    const { origin, direction } = view.rayAt(x, y);
    expectNear(vec3d.addScaled(origin, direction, vec3d.distance(origin, point)), point, 1e-6);
  }
});

test('far from the origin and from the eye, the point is on the full detail, to a millimetre', async () => {
  const center = [6e6, -2e6, 3e6];
  const { scene, view } = gpu.stage({ camera: { eye: center.with(2, 3e6 + 20), target: center } });
  scene.add({ mesh: scene.createMesh(sphere(1, 256)), position: center });
  await scene.ready();
  for (const x of [46, 48, 49]) expect(vec3d.distance((await view.pick(x, 31)).point, center)).toBeCloseTo(1, 2);
});

test('an object that goes while the pick is under way is not confused with the one that takes its place', async () => {
  const { view, add } = facing();
  const old = add(0, {});
  await view.pick(8, 8);
  const { renderer } = gpu;
  const encoder = renderer.device.createCommandEncoder();
  renderer.beginFrame(encoder);
  const picking = view.pick(8, 8);
  const fence = renderer.endFrame();
  renderer.device.queue.submit([encoder.finish()]);
  old.remove();
  add(0, {}, { position: [50, 0, 0] });
  await renderer.device.queue.onSubmittedWorkDone();
  renderer.frameComplete(fence);
  expect(await picking).toBeUndefined();
});

test('picking disturbs neither a picture at rest nor a simulation', async () => {
  const { scene, view, mesh, add } = facing({ antialias: true, refine: 2 });
  add(0, {}, { scale: 0.7 });
  await view.refine();
  const before = await view.readPixels();
  await view.pick(16, 16);
  expect(view.isFinal).toBe(true);
  expect(countDifferent(before, await view.readPixels())).toBe(0);

  const compute = 'fn place(index: u32) { state.steps += 1; instance.position = vec3f(0, 0, state.steps / 10); }';
  scene.addInstances({ mesh, count: 1, compute, state: { steps: 0 } });
  await gpu.shoot(view);
  for (let i = 0; i < 3; i++) expect((await view.pick(16, 16)).point[2]).toBeCloseTo(0.1, 4);
});
