// Meshes that the GPU makes, and the width of lines and points.
import { expect, test } from 'vitest';
import { sphere } from '../../dist/node/index.js';
import { State } from '../../src/scene/layout.ts';
import { addAccessor, quadGltf } from '../support/gltf.js';
import { MODES, RASTERS, useRenderer } from '../support/gpu.js';
import {
  countDifferent,
  countPixels,
  EMPTY,
  expectColor,
  GREEN,
  middleOf,
  pixelAt,
  QUADRANTS,
  quadrantsImage,
  quadrantsOf,
} from '../support/pictures.js';
import { FACING_QUAD, flat, QUAD, seededRandom, translation } from '../support/scenes.js';

const gpu = useRenderer({ portable: true });
const floats = (values) => gpu.buffer(Float32Array.from(values));
const TOPOLOGIES = ['points', 'lines', 'line-loop', 'line-strip', 'triangles', 'triangle-strip', 'triangle-fan'];

test.each(Object.keys(MODES))("a mesh from the user's buffers looks like one from arrays: %s", async (mode) => {
  const { scene, view } = gpu.stage({ lodError: 0, ...MODES[mode] });
  const data = sphere(1.5, 24);
  const material = scene.createMaterial({ baseColorTexture: scene.createTexture(quadrantsImage()) });
  const transforms = [...translation(1, 0, 0), ...translation(-1, 0, 0, -1)];
  const set = scene.addInstances({ mesh: scene.createMesh(data), material, count: 2, transforms });
  const expected = await gpu.shoot(view);
  const vertexCount = data.positions.length / 3;
  const buffer = floats(
    Array.from({ length: vertexCount }, (_, i) => [
      9,
      ...data.positions.slice(i * 3, i * 3 + 3),
      ...data.normals.slice(i * 3, i * 3 + 3),
    ]).flat(),
  );
  const [positions, normals] = [4, 16].map((offset) => ({ buffer, offset, stride: 28 }));
  const indices = { buffer: gpu.buffer(Uint16Array.from([7, ...data.indices, 7])), offset: 2, format: 'uint16' };
  set.setMesh(
    scene.createGpuMesh({
      vertexCount,
      positions,
      normals,
      uv0: floats(data.uv0),
      indices,
      indexCount: data.indices.length,
    }),
  );
  expect(countDifferent(await gpu.shoot(view), expected, 3)).toBeLessThan(4);
});

test.each(RASTERS)('its vertices, indices and count can change in every frame: %s', async (raster) => {
  const { scene, view } = gpu.stage({ width: 32, height: 32, camera: FACING_QUAD, raster });
  const [positions, indices, counter] = [
    floats(QUAD.positions.map((value) => value + 50)),
    gpu.buffer(Uint32Array.of(0, 1, 3, 1, 2, 3)),
    gpu.buffer(Uint32Array.of(99)),
  ];
  const mesh = scene.createGpuMesh({ vertexCount: 4, positions, indices, countFrom: { buffer: counter } });
  scene.add({ mesh, material: flat(scene, GREEN) });
  const shoot = async () => quadrantsOf(await gpu.shoot(view)).slice(1, 3);
  expect(await shoot()).toEqual([EMPTY, EMPTY]);
  gpu.write(positions, Float32Array.from(QUAD.positions));
  expect(await shoot()).toEqual([GREEN, GREEN]);
  gpu.write(counter, Uint32Array.of(5));
  expect(await shoot()).toEqual([EMPTY, GREEN]);
  gpu.write(counter, Uint32Array.of(6));
  gpu.write(indices, Uint32Array.of(4));
  expect(await shoot()).toEqual([GREEN, EMPTY]);
  mesh.setInputs({
    indices: gpu.buffer(Uint32Array.of(0, 1, 3, 1, 2, 3)),
    positions: floats(QUAD.positions.with(6, NaN)),
  });
  expect(await shoot()).toEqual([EMPTY, GREEN]);
  gpu.write(counter, Uint32Array.of(0));
  expect([await shoot(), (await view.readStats()).objects]).toEqual([[EMPTY, EMPTY], 0]);
});

test.each(TOPOLOGIES)("procedural %s are those of glTF's mode, at the material's width", async (topology) => {
  const random = seededRandom(3);
  const positions = Float32Array.from({ length: 7 * 3 }, () => random() * 2 - 1);
  const { scene, view } = gpu.stage({ camera: FACING_QUAD });
  const json = quadGltf();
  json.meshes[0].primitives = [
    { attributes: { POSITION: addAccessor(json, positions, 'VEC3') }, mode: TOPOLOGIES.indexOf(topology), material: 0 },
  ];
  const model = await scene.load(new TextEncoder().encode(JSON.stringify(json)));
  const [material] = model.materials;
  material.update({ lineWidth: 3, pointSize: 5 });
  const expected = await gpu.shoot(view);
  expect(countPixels(expected)).toBeGreaterThan(100);
  model.root.remove();
  const compute = `var<storage> points: array<array<f32, 3>>;
    fn generate(index: u32, instance: u32) { vertex.position = vec3f(points[index][0], points[index][1], points[index][2]); }`;
  scene.addProcedural({ topology, vertexCount: 7, material, compute, buffers: { points: floats(positions) } });
  for (const raster of RASTERS) expect(countDifferent(await gpu.shoot(view, { raster }), expected)).toBe(0);
});

test.each(RASTERS)('a width is in pixels, also for what is centred just outside the view: %s', async (raster) => {
  const { scene, view } = gpu.stage({ width: 64, height: 64, camera: { ...FACING_QUAD, orthoHeight: 64 }, raster });
  const material = scene.createMaterial({ lineWidth: 4, pointSize: 10 });
  const node = scene.add({ mesh: scene.createMesh({ positions: [0, 0, 0], topology: 'points' }), material });
  expect(countPixels(await gpu.shoot(view))).toBe(100);
  node.setTransform({ position: [35, 0, 0] });
  expect(countPixels(await gpu.shoot(view))).toBe(20);
  node.setMesh(scene.createMesh({ positions: [-45, 0, 0, -25, 0, 0], topology: 'lines' }));
  expect(countPixels(await gpu.shoot(view))).toBe(24 * 4);
});

test('instances of a procedural draw have their own vertices, colours and params', async () => {
  const { scene, view } = gpu.stage({ width: 32, height: 32, camera: FACING_QUAD });
  const compute = `fn generate(index: u32, instance: u32) {
    let cell = vec2u(instance + params.shift) / vec2u(1, 2) % 2;
    vertex.position = vec3f((vec2f(cell) - 1 + vec2f(vec2u(index % 2, index / 2))) * vec2f(1, -1), 0);
    vertex.color = params.colors[instance];
  }`;
  const params = { shift: Uint32Array.of(0), colors: QUADRANTS.flat().map((value) => value / 255) };
  const material = scene.createMaterial({ unlit: true, doubleSided: true });
  const bounds = { min: [-1, -1, 0], max: [1, 1, 0] };
  const node = scene.addProcedural({
    topology: 'triangle-strip',
    vertexCount: 4,
    instanceCount: 4,
    compute,
    params,
    material,
    bounds,
  });
  expect([quadrantsOf(await gpu.shoot(view)), node.bounds()]).toEqual([QUADRANTS, bounds]);
  node.setInputs({ params: { shift: Uint32Array.of(2) } });
  expect(quadrantsOf(await gpu.shoot(view))).toEqual([...QUADRANTS.slice(2), ...QUADRANTS.slice(0, 2)]);
  node.remove();
  expect([countPixels(await gpu.shoot(view)), scene.stats.meshes, scene.stats.geometryBytes]).toEqual([0, 0, 0]);
});

test('a long mesh is culled in runs, by where they are in this frame', async () => {
  const { scene, view } = gpu.stage({ camera: FACING_QUAD });
  const compute =
    'fn generate(index: u32, instance: u32) { vertex.position = vec3f(f32(index / 2) * 0.1 - time, 1 - f32(index % 2) * 2, 0); }';
  scene.addProcedural({ topology: 'triangle-strip', vertexCount: 50_000, compute, material: flat(scene, GREEN) });
  for (const time of [5, 2400, 1000]) {
    scene.time = time;
    const picture = await gpu.shoot(view, { cull: true });
    expect([middleOf(picture), (await view.readStats()).clusters <= 2]).toEqual([GREEN, true]);
    expect(countDifferent(await gpu.shoot(view, { cull: false }), picture)).toBe(0);
  }
});

test('a GPU mesh that cannot work is refused by name, and leaves nothing', () => {
  const { scene } = gpu.stage();
  const positions = floats(QUAD.positions);
  for (const [options, message] of [
    [{ vertexCount: 4 }, /positions or compute/],
    [{ vertexCount: 5, positions }, /positions must hold 60 bytes/],
    [{ vertexCount: 2, positions }, /too few for triangles/],
    [{ vertexCount: 4, positions: QUAD.positions }, /GPUBuffer/],
    [{ vertexCount: 4, positions, countFrom: { buffer: gpu.buffer(Uint32Array.of(1), 0x88) } }, /COPY_SRC/],
    [{ vertexCount: 3, instanceCount: 1e9, compute: '' }, /has room for one of 128 MiB/],
  ])
    expect(() => scene.createGpuMesh(options)).toThrow(message);
  expect(scene.stats).toMatchObject({ meshes: 0, geometryBytes: 0 });
});

test.each(RASTERS)('a line that passes behind the eye keeps its width and its colours: %s', async (raster) => {
  const { scene, view } = gpu.stage({
    width: 64,
    height: 64,
    raster,
    camera: { eye: [0, 1, 0], target: [0, 1, -1], fov: 90 },
  });
  const line = { positions: [0, 0, 100, 0, 0, -100], colors: [0, 0, 0, 1, 1, 1], topology: 'lines' };
  scene.add({ mesh: scene.createMesh(line), material: scene.createMaterial({ lineWidth: 4 }) });
  const picture = await gpu.shoot(view);
  const widthAt = (y) => Array.from({ length: 64 }, (_, x) => pixelAt(picture, x, y)[3]).filter(Boolean).length;
  expect([36, 48, 63].map(widthAt)).toEqual([4, 4, 4]);
  expectColor(pixelAt(picture, 32, 63), [188, 188, 188], 3);
});

test('a mesh knows whether it is a solid, through its levels and updates, and a GPU mesh is told', async () => {
  const { scene } = gpu.stage();
  const isClosed = (mesh) => (mesh.state & State.CLOSED) !== 0;
  const mesh = scene.createMesh(sphere());
  expect(isClosed(mesh)).toBe(true);
  await scene.ready();
  expect(isClosed(mesh)).toBe(true);
  mesh.update(QUAD);
  expect(isClosed(mesh)).toBe(false);

  const options = { positions: floats(QUAD.positions), vertexCount: 3 };
  expect([undefined, true].map((closed) => isClosed(scene.createGpuMesh({ ...options, closed })))).toEqual([
    false,
    true,
  ]);
  expect(() => scene.createGpuMesh({ ...options, closed: 1 })).toThrow(/closed must be/);
});
