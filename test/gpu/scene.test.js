import { expect, test } from 'vitest';
import { box, sphere } from '../../dist/node/index.js';
import { useRenderer } from '../support/gpu.js';
import { countDifferent, countPixels, EMPTY, GREEN, middleOf, RED } from '../support/pictures.js';
import { FACING_QUAD, flat, QUAD, seededRandom, translation } from '../support/scenes.js';

const gpu = useRenderer({ portable: true });
const refusal = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });

test('a frame uploads only what changed', async () => {
  const { scene, view } = gpu.stage();
  const mesh = scene.createMesh(box(0.01));
  const material = scene.createMaterial();
  const group = scene.add();
  const nodes = Array.from({ length: 10_000 }, (_, i) =>
    scene.add({ parent: group, mesh, material, position: [i / 100, 0, 0] }),
  );
  const set = scene.addInstances({ mesh, count: 1000 });
  await gpu.renderer.render(view);
  const uploadAfter = async (change) => {
    change();
    await gpu.renderer.render(view);
    await gpu.renderer.finished();
    return gpu.renderer.stats.uploadBytes;
  };
  const still = await uploadAfter(() => {});
  const extra = async (change) => (await uploadAfter(change)) - still;
  expect(await extra(() => view.setCamera({ eye: [9000, 2, 3] }))).toBe(0);
  expect(await extra(() => nodes[77].setTransform({ position: [1, 2, 3] }))).toBe(64);
  expect(await extra(() => group.setTransform({ position: [0, 1, 0] }))).toBe(64);
  expect(await extra(() => nodes[78].remove())).toBe(64);
  expect(await extra(() => scene.add({ parent: group, mesh, material }))).toBe(64);
  expect(await extra(() => set.setTransforms([...translation(1, 0, 0), ...translation(2, 0, 0)], 500))).toBe(128);
  expect(await extra(() => material.update({ roughness: 0.1 }))).toBeLessThan(256);
  expect(await extra(() => scene.createMesh(box()))).toBeLessThan(1024);

  const { commands } = gpu.renderer.stats;
  expect(await extra(() => nodes.filter((_, i) => i % 10 === 0).map((node) => node.setTransform({ scale: 2 })))).toBe(
    1000 * 80,
  );
  expect(gpu.renderer.stats.commands).toBe(commands + 1);
});

test('random changes give the picture of a scene built afresh', async () => {
  const random = seededRandom(11);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const pose = () => ({
    position: [0, 1, 2].map(() => (random() - 0.5) * 4),
    rotation: [0, 1, 2, 3].map(() => random() - 0.5),
    scale: 0.6 + random() * 0.5,
  });
  const kitFor = (scene) => ({
    meshes: [box(0.4), sphere(0.3, 16), box(1, 0.1, 0.1)].map((data) => scene.createMesh(data)),
    materials: [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ].map((baseColor) => scene.createMaterial({ baseColor })),
  });
  const camera = { eye: [3, 4, 9] };
  const { scene, view } = gpu.stage({ raster: 'hardware', camera, lodError: 0 });
  const kit = kitFor(scene);
  const looks = new Map();
  const subtree = (node) => [node, ...node.children.flatMap(subtree)];
  const dress = (node) => {
    const look = [pick([0, 1, 2]), pick([0, 1, 2])];
    node.setMesh(kit.meshes[look[0]], kit.materials[look[1]]);
    looks.set(node, look);
  };
  const add = (parent) => dress(scene.add({ parent: random() < 0.5 ? parent : undefined, ...pose() }));
  const changes = [
    add,
    add,
    add,
    dress,
    (node) => node.setTransform(pose()),
    (node, other) => node.setParent(subtree(node).includes(other) ? undefined : other),
    (node) => {
      for (const each of subtree(node)) looks.delete(each);
      node.remove();
    },
  ];
  for (let round = 0; round < 8; round++) {
    for (let step = 0; step < 150; step++) {
      if (looks.size === 0) add();
      pick(changes)(pick([...looks.keys()]), pick([...looks.keys()]));
      if (step % 60 === 0) gpu.renderer.render(view);
    }
    const fresh = gpu.stage({ encode: 'direct', camera });
    const { meshes, materials } = kitFor(fresh.scene);
    const copy = (node, parent) => {
      const [mesh, material] = looks.get(node);
      const twin = fresh.scene.add({ parent, matrix: node.matrix, mesh: meshes[mesh], material: materials[material] });
      for (const child of node.children) copy(child, twin);
    };
    for (const node of scene.children) copy(node);
    const picture = await gpu.shoot(view);
    expect(scene.stats).toMatchObject({ instances: looks.size, triangles: fresh.scene.stats.triangles });
    expect(countPixels(picture)).toBeGreaterThan(50);
    expect(countDifferent(picture, await gpu.shoot(fresh.view))).toBe(0);
  }
});

test('the hierarchy composes transforms, and knows its bounds and names', () => {
  const { scene } = gpu.stage();
  const arm = scene.add({ name: 'arm', position: [10, 0, 0], scale: 2 });
  const hand = scene.add({
    name: 'hand',
    extras: { id: 7 },
    parent: arm,
    position: [0, 1, 0],
    mesh: scene.createMesh(box()),
  });
  scene.addInstances({
    parent: hand,
    mesh: scene.createMesh(box()),
    count: 2,
    transforms: [...translation(3, 0, 0), ...translation(0, 0, 5000)],
  });
  expect([...hand.worldMatrix]).toEqual(translation(10, 2, 0, 2));
  expect(scene.bounds()).toEqual({ min: [9, 1, -1], max: [17, 3, 10_001] });
  expect(arm.find('hand')).toBe(hand);
  expect([hand.parent, hand.extras, hand.children[0].count]).toEqual([arm, { id: 7 }, 2]);
  expect(() => arm.setParent(hand)).toThrow(refusal('invalid-argument', /under itself/));
});

test('a chain of 20,000 nodes is drawn and removed', async () => {
  const { scene, view } = gpu.stage({ camera: FACING_QUAD });
  const top = scene.add({ position: [-20_000, 0, 0] });
  let parent = top;
  for (let i = 0; i < 20_000; i++) parent = scene.add({ parent, position: [1, 0, 0] });
  scene.add({ parent, mesh: scene.createMesh(QUAD), material: flat(scene, GREEN) });
  expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
  top.remove();
  expect(middleOf(await gpu.shoot(view))).toEqual(EMPTY);
});

test('a mesh or material that is disposed lives while it is used', async () => {
  const { scene, view } = gpu.stage({ camera: FACING_QUAD });
  const [mesh, material] = [scene.createMesh(QUAD), flat(scene, GREEN)];
  const node = scene.add({ mesh, material });
  mesh.dispose();
  material.dispose();
  const other = flat(scene, RED);
  expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
  node.setMaterial(other);
  expect(middleOf(await gpu.shoot(view))).toEqual(RED);
  node.remove();
  expect(scene.stats).toEqual({
    instances: 0,
    triangles: 0,
    meshes: 0,
    materials: 1,
    pendingMeshes: 0,
    pendingPages: 0,
    geometryBytes: 0,
  });
});

test('stale handles and bad numbers are refused at the call, and change nothing', () => {
  const { scene, view } = gpu.stage();
  const mesh = scene.createMesh(QUAD);
  const set = scene.addInstances({ mesh, count: 2 });
  const gone = scene.add();
  gone.remove();
  const before = scene.bounds();
  expect(() => gone.setTransform({})).toThrow(refusal('disposed', /node was removed/));
  expect(() => scene.add({ parent: gone })).toThrow(refusal('disposed', /node was removed/));
  expect(() => gpu.stage().scene.add({ mesh })).toThrow(refusal('invalid-argument', /another scene/));
  expect(() => scene.add({ mesh: QUAD })).toThrow(refusal('invalid-argument', /mesh must be/));
  expect(() => scene.add({ mesh, position: [0, Number.NaN, 0] })).toThrow(refusal('invalid-argument', /position\[1\]/));
  expect(() => set.setTransforms(new Float32Array(48))).toThrow(refusal('invalid-argument', /at most 2 copies/));
  expect(() => set.setTransforms([...translation(5, 0, 0), ...translation(Infinity, 0, 0)])).toThrow(/matrices\[28\]/);
  expect(() => scene.createMaterial({ roughness: 2 })).toThrow(refusal('invalid-argument', /roughness/));
  expect(() => view.setCamera({ eye: [0, 0, 0] })).toThrow(refusal('invalid-argument', /different points/));
  expect(() => view.configure({ raster: 'fast' })).toThrow(refusal('invalid-argument', /raster must be one of/));
  expect(() => scene.addInstances({ mesh, count: 1e9 })).toThrow(refusal('limit', /instances/));
  expect(() => view.frame({ min: [Number.NaN, 0, 0], max: [1, 1, 1] })).toThrow(
    refusal('invalid-argument', /min\[0\]/),
  );
  expect([scene.bounds(), scene.children.length, scene.stats.instances]).toEqual([before, 1, 2]);
  scene.dispose();
  for (const call of [() => view.setCamera({ fov: 9 }), () => view.configure({}), () => view.frame()])
    expect(call).toThrow(refusal('disposed', /view/));
  for (const call of [() => scene.setLighting({}), () => Object.assign(scene, { time: 1 }), () => scene.children])
    expect(call).toThrow(refusal('disposed', /scene/));
});
