// Amazon's Bistro at street level, with many small lights that drift along its streets.
import { LAP_FRAMES } from './generated.js';
import { seededRandom } from './random.js';

const { sin, cos, hypot, PI } = Math;

/** Each street's middle line, in x and z, and its width. */
const STREETS = [
  { from: [-52, -2], to: [-3, 2], width: 7 },
  { from: [-10, 28], to: [2, -4], width: 10 },
  { from: [2, -4], to: [-2, -48], width: 9 },
  { from: [-2, -48], to: [-5, -72], width: 28 },
];
const [LOWEST, HIGHEST] = [0.8, 4.5];
/** The radius of the circle that each light goes round, and its turn in a frame. */
const DRIFT = 0.7;
const RADIANS_PER_FRAME = 0.03;

/** Walks towards the corner with the bistro on it, from where two streets are in view. */
export function bistroCameras(frame) {
  const sway = sin((2 * PI * frame) / LAP_FRAMES);
  return [{ eye: [1 + sway, 1.9, 8 - 4 * sway], target: [-8 + 4 * sway, 3, -6] }];
}

/** Point lights, spread evenly over the streets. `positions` fills the same array for each frame. */
export function streetLights(seed, count = 2000) {
  const random = seededRandom(seed);
  const areas = STREETS.map(({ from, to, width }) => hypot(to[0] - from[0], to[1] - from[1]) * width);
  const total = areas.reduce((sum, area) => sum + area);
  const homes = Array.from({ length: count }, () => {
    let left = random() * total;
    let street = 0;
    while (left > areas[street]) left -= areas[street++];
    const { from, to, width } = STREETS[street];
    const [dx, dz] = [to[0] - from[0], to[1] - from[1]];
    const [along, across] = [left / areas[street], ((random() - 0.5) * width) / hypot(dx, dz)];
    const [x, z] = [from[0] + along * dx - across * dz, from[1] + along * dz + across * dx];
    return { x, y: LOWEST + random() * (HIGHEST - LOWEST), z, phase: 2 * PI * random(), hue: random() };
  });
  const colorOf = ({ hue }) => [0, 1, 2].map((channel) => (0.5 + 0.5 * cos(2 * PI * (hue - channel / 3))) ** 2);
  const xyz = new Float32Array(count * 3);
  return {
    count,
    colors: Float32Array.from(homes.flatMap(colorOf)),
    intensity: 60,
    range: 3,
    positions(frame) {
      for (let i = 0; i < count; i++) {
        const { x, y, z, phase } = homes[i];
        xyz[i * 3] = x + DRIFT * cos(phase + frame * RADIANS_PER_FRAME);
        xyz[i * 3 + 1] = y;
        xyz[i * 3 + 2] = z + DRIFT * sin(phase + frame * RADIANS_PER_FRAME);
      }
      return xyz;
    },
  };
}
