import { seededRandom } from '../../bench/scenes/random.js';
import { box, cylinder, sphere, torus } from '../../dist/node/index.js';
import { image } from './pictures.js';

export { seededRandom };

/** From -1 to 1 in x and y, facing +Z, with the whole texture on it. */
export const QUAD = {
  positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0],
  uv0: [0, 1, 1, 1, 1, 0, 0, 0],
  indices: [0, 1, 2, 0, 2, 3],
};

/** A camera that `QUAD` fills exactly, in a square view. */
export const FACING_QUAD = { eye: [0, 0, 3], target: [0, 0, 0], orthoHeight: 2 };

export function flat(scene, [red, green, blue], options) {
  return scene.createMaterial({ baseColor: [red / 255, green / 255, blue / 255], unlit: true, ...options });
}

/** White paint without a highlight, whose light is easy to work out. */
export const MATTE = { specular: 0, doubleSided: true };

export const DARKNESS = { sunColor: [0, 0, 0], environmentIntensity: 0 };

export function translation(x, y, z, scale = 1) {
  return [scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, x, y, z, 1];
}

/** A square of `cells` by `cells` quads from -1 to 1. `move` can shift each vertex. */
export function grid(cells, move = (x, y) => [x, y, 0]) {
  const positions = [];
  const indices = [];
  for (let row = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++) {
      const v = positions.push(...move((2 * column) / cells - 1, (2 * row) / cells - 1)) / 3 - 1;
      if (row < cells && column < cells) indices.push(v, v + 1, v + cells + 2, v, v + cells + 2, v + cells + 1);
    }
  }
  return { positions, indices };
}

/** Objects of all sizes that hide and cut each other: mirrored, sheared, two-sided and masked, with lines and points. */
export function clutter(scene, { count = 300, seed = 1, origin = [0, 0, 0] } = {}) {
  const random = seededRandom(seed);
  const spread = (size) => (random() - 0.5) * size;
  const scribble = () => Array.from({ length: 30 }, () => spread(1));
  const shapes = [box(), sphere(0.5, 24), torus(0.4, 0.12, 20), cylinder(0.2, 2, 10), QUAD];
  const meshes = [
    ...shapes,
    { positions: scribble(), topology: 'lines' },
    { positions: scribble(), topology: 'points' },
  ].map((data) => scene.createMesh(data));
  const holes = scene.createTexture(
    image(4, 4, (x, y) => [255, 255, 255, (x + y) % 2 ? 255 : 0]),
    { magFilter: 'nearest', minFilter: 'nearest', mipFilter: 'none' },
  );
  const materials = Array.from({ length: 12 }, (_, i) =>
    scene.createMaterial({
      baseColor: [random(), random(), random()],
      doubleSided: i % 2 === 0,
      ...(i % 6 < 2 && { alphaMode: 'mask', baseColorTexture: holes }),
    }),
  );
  const root = scene.add({ position: origin });
  scene.add({ parent: root, mesh: meshes[0], material: materials[3], position: [0, -3.5, 0], scale: [400, 1, 400] });
  for (let i = 0; i < count; i++) {
    const parent = scene.add({
      parent: root,
      position: [spread(16), spread(6), spread(16)],
      scale: [1, 0.6 + random(), 1],
    });
    const size = 0.2 + random() ** 3 * 3;
    scene.add({
      parent,
      mesh: meshes[i % meshes.length],
      material: materials[Math.floor(random() * materials.length)],
      rotation: [spread(1), spread(1), spread(1), spread(1)],
      scale: [i % 3 === 0 ? -size : size, size, size],
    });
  }
  return root;
}

/** Cameras outside and inside `clutter`, with small steps and sudden jumps between them. */
export function cameraPath(frames) {
  return Array.from({ length: frames }, (_, frame) => {
    const angle = frame * 0.07 + Math.floor(frame / 3) * 2.1;
    const radius = [14, 5, 1.5][Math.floor(frame / 3) % 3];
    return {
      eye: [radius * Math.sin(angle), 1.3 - frame * 0.1, radius * Math.cos(angle)],
      target: [0.3, -0.4, 0],
      fov: 65,
    };
  });
}

/** The positions and triangles of several meshes as one. */
export function merge(meshes) {
  const merged = { positions: [], indices: [] };
  for (const { positions, indices } of meshes) {
    merged.indices.push(...indices.map((index) => index + merged.positions.length / 3));
    merged.positions.push(...positions);
  }
  return merged;
}
