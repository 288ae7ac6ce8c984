import { LAP_FRAMES } from './generated.js';
import { seededRandom } from './random.js';

const { sin, PI, floor, ceil, sqrt } = Math;
const CLIPS = ['Survey', 'Walk', 'Run'];
const SPACING = 2;
/** The file is in centimetres. */
const SCALE = 0.01;

function plain(half) {
  return {
    mesh: {
      positions: Float32Array.of(-half, 0, -half, -half, 0, half, half, 0, half, half, 0, -half),
      normals: Float32Array.of(0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0),
      indices: Uint16Array.of(0, 1, 2, 0, 2, 3),
    },
    material: { color: [0.12, 0.2, 0.08], roughness: 1, metallic: 0 },
  };
}

/** A square of foxes, each with its own clip, phase and speed, seen from 10 m above one corner. */
export function foxes({ file, count, seed }) {
  const random = seededRandom(seed);
  const side = ceil(sqrt(count));
  const half = (side * SPACING) / 2;
  const inCell = (cell) => (cell + 0.35 + 0.3 * random()) * SPACING - half;
  const copies = Array.from({ length: count }, (_, i) => ({
    position: [inCell(i % side), 0, inCell(floor(i / side))],
    yaw: 2 * PI * random(),
    scale: SCALE * (0.9 + 0.2 * random()),
    clip: CLIPS[floor(random() * CLIPS.length)],
    time: 4 * random(),
    speed: 0.7 + 0.6 * random(),
  }));
  const cameras = (frame) => {
    const sway = sin((2 * PI * frame) / LAP_FRAMES);
    const eye = [half - 4 * sway, 10, half + 2 * sway];
    return [{ eye, target: [eye[0] - 15 + 4 * sway, 0, eye[2] - 15] }];
  };
  return { crowd: { file, copies, ground: plain(4 * half) }, cameras, far: 8 * half + 20 };
}
