import { mat4, vec3d } from 'wgpu-matrix';
import { machinePart, rock } from './meshes.js';
import { seededRandom } from './random.js';

const { sin, cos, PI, floor, ceil, round, min, max } = Math;
/** Camera paths close after this many frames. */
export const LAP_FRAMES = 600;
/** Moving objects swing through these poses, which are worked out beforehand so that no engine pays for them. */
const SWING = [0, 1, 2, 3, 2, 1];

function randomPose(random, position, scale) {
  const axis = vec3d.normalize([random() - 0.5, random() - 0.5, random() - 0.5]);
  return { position, scale, axis, angle: random() * 2 * PI };
}

function matricesOf(objects, step) {
  const matrices = new Float32Array(objects.length * 16);
  for (const [i, { position, scale, axis, angle }] of objects.entries()) {
    const matrix = matrices.subarray(i * 16, i * 16 + 16);
    mat4.uniformScale(mat4.axisRotation(axis, angle + 0.06 * step, matrix), scale, matrix);
    matrix.set([position[0], position[1] + 0.04 * step * cos(i), position[2]], 12);
  }
  return matrices;
}

/** Gives meshes their materials, and orders the objects so that each mesh's are one range. */
function assemble(random, { meshes, objects, materialCount, moving, ...rest }) {
  const materials = Array.from({ length: materialCount }, (_, i) => ({
    color: [0, 1, 2].map((channel) => 0.42 + 0.36 * cos(2 * PI * (i * 0.618 + 0.08 + channel / 3))),
    roughness: 0.4 + 0.5 * random(),
    metallic: 0,
  }));
  objects.sort((a, b) => (a.mesh % materialCount) - (b.mesh % materialCount) || a.mesh - b.mesh);
  const groups = [];
  for (const [first, { mesh }] of objects.entries()) {
    if (groups.at(-1)?.mesh !== mesh) groups.push({ mesh, material: mesh % materialCount, first, count: 0 });
    groups.at(-1).count++;
  }
  const poses = (moving ? [0, 1, 2, 3] : [0]).map((step) => matricesOf(objects, step));
  return {
    meshes,
    materials,
    groups,
    moving,
    matrices: (frame) => poses[moving ? SWING[frame % SWING.length] : 0],
    ...rest,
  };
}

/** Parts in a block of 2 m cells, half as tall as it is wide, with an aisle that the cameras travel. */
function rack(random, meshes, count, viewCount) {
  const side = 2 * ceil(Math.cbrt(count * 2) / 2);
  const storeys = ceil(count / side ** 2);
  const order = Array.from({ length: count }, (_, i) => i % meshes.length);
  for (let i = count - 1; i > 0; i--) {
    const other = floor(random() * (i + 1));
    [order[i], order[other]] = [order[other], order[i]];
  }
  const objects = order.map((mesh, i) => {
    const x = (i % side) * 2 + 1 - side;
    const cell = [x + Math.sign(x), floor(i / side ** 2) * 2 + 1 - storeys, (floor(i / side) % side) * 2 + 1 - side];
    const position = cell.map((value) => value + 0.6 * (random() - 0.5));
    return { mesh, ...randomPose(random, position, 0.8 + 0.4 * random()) };
  });
  const cameras = (frame) =>
    [0, 0, PI, 1.8].slice(0, viewCount).map((turn, view) => {
      const lap = 2 * PI * (frame / LAP_FRAMES + view / 4);
      const eye = [0.3 * sin(3 * lap), 0.2 * storeys * sin(lap), 0.9 * side * cos(lap)];
      const yaw = 0.35 + 0.3 * sin(4 * lap) + turn;
      return { eye, target: [eye[0] + sin(yaw), eye[1] - 0.1, eye[2] - cos(yaw)] };
    });
  return { meshes, objects, cameras, far: side * 4 + 20 };
}

/** Objects of 2,000 meshes of 100 to 1,000 triangles, in 50 materials. */
export function parts({ count, moving = false, seed }) {
  const random = seededRandom(seed);
  const meshes = Array.from({ length: min(count, 2000) }, () => {
    const triangles = 100 + 900 * random();
    const rows = max(5, round(Math.sqrt(triangles / 3)));
    return machinePart(random, min(floor(500 / rows), max(ceil(50 / rows), round(triangles / 2 / rows))), rows);
  });
  return assemble(random, { ...rack(random, meshes, count, 1), materialCount: min(50, meshes.length), moving });
}

/** As many meshes, triangles and materials as Sponza has, in four viewports. */
export function fourViews({ seed }) {
  const random = seededRandom(seed);
  const meshes = Array.from({ length: 400 }, () => machinePart(random, 25, 13));
  return assemble(random, { ...rack(random, meshes, meshes.length, 4), materialCount: 25 });
}

/** Copies of one rock of 200,000 triangles, 3 m apart, seen from 5 m up. */
export function field({ count, seed }) {
  const random = seededRandom(seed);
  const side = ceil(Math.sqrt(count));
  const half = side * 1.5;
  const objects = Array.from({ length: count }, (_, i) => {
    const position = [((i % side) + 0.5) * 3 - half, 1, (floor(i / side) + 0.5) * 3 - half];
    return { mesh: 0, ...randomPose(random, position, 0.85 + 0.3 * random()) };
  });
  const cameras = (frame) => {
    const lap = (2 * PI * frame) / LAP_FRAMES;
    const eye = [0.1 * half * sin(lap), 5, half * (0.9 + 0.1 * cos(lap)) + 2];
    return [{ eye, target: [eye[0] + 3 * sin(2 * lap), 2, eye[2] - 10] }];
  };
  return assemble(random, { meshes: [rock(100)], objects, cameras, far: half * 4 + 20, materialCount: 1 });
}
