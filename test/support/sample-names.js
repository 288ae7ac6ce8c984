// What the docs' fragments take for granted.
import { readFileSync } from 'node:fs';
import { box, NO_EFFECTS } from '../../dist/node/index.js';
import { addAccessor, encodeImage, quadGltf } from './gltf.js';
import { quadrantsImage } from './pictures.js';
import { FACING_QUAD, translation } from './scenes.js';

function animatedQuad(...names) {
  const json = quadGltf();
  const input = addAccessor(json, Float32Array.of(0, 1), 'SCALAR', { min: [0], max: [1] });
  const output = addAccessor(json, Float32Array.of(0, 0, 0, 1, 0, 0), 'VEC3');
  const channels = [{ sampler: 0, target: { node: 0, path: 'translation' } }];
  return { ...json, animations: names.map((name) => ({ name, samplers: [{ input, output }], channels })) };
}

export const SAMPLE_FILES = {
  'model.glb': JSON.stringify(quadGltf()),
  'Fox.glb': JSON.stringify(animatedQuad('Walk', 'Run', 'Survey')),
  'harbour.hdr': Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\0\x80\0\x81\0\x80\0\x81', 'latin1'),
  'wood.png': await encodeImage('png'),
  'wood-normal.png': await encodeImage('png'),
};

const matricesFor = (count) =>
  Float32Array.from(Array.from({ length: count }, (_, i) => [...translation(i * 3, 0, 0)]).flat());

/** Each is made when a fragment first names it, from the others. `keep` disposes of a thing after the test. */
const MAKERS = {
  scene: ({ renderer, keep, pathOf }) => {
    const scene = keep(renderer.createScene());
    for (const method of ['load', 'loadTexture', 'loadEnvironment']) {
      const load = scene[method].bind(scene);
      scene[method] = (source, options) => load(source in SAMPLE_FILES ? pathOf(source) : source, options);
    }
    return scene;
  },
  view: ({ renderer, scene, wall }) =>
    wall && renderer.createView({ scene, target: { width: 64, height: 64 }, camera: FACING_QUAD, ...NO_EFFECTS }),
  views: ({ view }) => [view],
  cameras: () => [1, 2, 3, 4].map((x) => ({ eye: [x, 1, 3] })),
  area: ({ view }) => view.area,
  worldMatrix: () => translation(0, 0, 3),
  projection: () => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1, 0],

  mesh: ({ scene }) => scene.createMesh(box()),
  nut: ({ scene }) => scene.createMesh(box(0.5)),
  material: ({ scene }) => scene.createMaterial(),
  brass: ({ scene }) => scene.createMaterial({ metallic: 1 }),
  texture: ({ scene }) => scene.createTexture(quadrantsImage()),
  wall: ({ scene, mesh }) => scene.add({ mesh }),
  model: ({ scene, mesh }) => ({ root: scene.add({ mesh, extras: { type: 'IfcDoor' } }) }),
  rooms: ({ wall }) => [wall],
  temperatures: () => Float32Array.of(1, 0, 0),
  bolts: ({ scene, mesh }) => scene.addInstances({ mesh, count: 1000 }),
  matrix: () => matricesFor(1),
  two: () => matricesFor(2),
  some: () => matricesFor(10),
  matrices: () => matricesFor(1000),
  transforms: () => matricesFor(10_000),
  phases: () => new Float32Array(10_000),
  rgb: () => new Float32Array(1000 * 3),
  url: () => 'model.glb',
  input: ({ pathOf }) => ({
    files: [Object.assign(new Blob([readFileSync(pathOf('model.glb'))]), { name: 'house/house.gltf' })],
  }),

  buffer:
    ({ device, keep }) =>
    (size) =>
      keep(device.createBuffer({ size, usage: 0x80 | 0x4 })),
  vertexCount: () => 3,
  // Of a GPU mesh, or of lights.
  positions: ({ code, buffer }) => (code.includes('createGpuMesh') ? buffer(36) : new Float32Array(5000 * 3)),
  normals: ({ buffer }) => buffer(36),
  indices: ({ buffer }) => buffer(12),
  counter: ({ buffer }) => buffer(4),
  history: ({ buffer }) => buffer(500 * 64 * 16),
  attachment:
    ({ device, keep }) =>
    (format, sampleCount, size = [64, 64]) =>
      keep(device.createTexture({ size, format, sampleCount, usage: 0x10 })),
  canvas: ({ attachment }) => attachment('rgba8unorm', 1, [1280, 720]),
  color: ({ attachment }) => attachment('rgba8unorm', 4),
  depth: ({ attachment }) => attachment('depth32float', 4),
  context: ({ attachment }) => ({ getCurrentTexture: () => attachment('rgba8unorm', 1) }),
};

/** Adds the names to `given`, and returns it. */
export function withSampleNames(given) {
  for (const [name, make] of Object.entries(MAKERS)) {
    let made;
    Object.defineProperty(given, name, { get: () => (made ??= make(given)) });
  }
  return given;
}
