// The built-in environment: a pale dome over a darker floor, with soft boxes for glossy things to reflect.
import { vec3d } from 'wgpu-matrix';
import { directionAt, type Panorama, packPanorama } from '../../formats/panorama.js';
import type { RadianceImage } from '../../formats/radiance.js';

const [WIDTH, HEIGHT] = [256, 128];
const ZENITH = [0.36, 0.39, 0.46];
const HORIZON = [0.47, 0.48, 0.5];
const FLOOR = [0.28, 0.27, 0.255];

/** Each faces the middle from a distance of 1, and has half this width and height. */
const BOXES = [
  { towards: [0.7, 0.55, 0.45], reach: [0.28, 0.2], color: [2.3, 2.3, 2.4] },
  { towards: [-0.85, 0.3, -0.4], reach: [0.12, 0.35], color: [2.2, 2.1, 2] },
  { towards: [0.3, 0.6, -0.75], reach: [0.35, 0.12], color: [1.8, 1.9, 2.1] },
].map(({ towards, ...box }) => {
  const forward = vec3d.normalize(towards);
  const right = vec3d.normalize(vec3d.cross(forward, [0, 1, 0]));
  return { ...box, forward, axes: [right, vec3d.cross(right, forward)] };
});

function smoothstep(low: number, high: number, value: number): number {
  const share = Math.min(Math.max((value - low) / (high - low), 0), 1);
  return share * share * (3 - 2 * share);
}

let packed: Panorama | undefined;

/** The first call takes some tens of milliseconds. */
export function studioPanorama(): Panorama {
  packed ??= packPanorama(studio());
  return packed;
}

function studio(): RadianceImage {
  const data = new Float32Array(WIDTH * HEIGHT * 3);
  for (let i = 0; i < WIDTH * HEIGHT; i++) {
    const direction = directionAt(((i % WIDTH) + 0.5) / WIDTH, (Math.floor(i / WIDTH) + 0.5) / HEIGHT);
    const light = data.subarray(i * 3, i * 3 + 3);
    vec3d.lerp(HORIZON, ZENITH, smoothstep(0, 0.7, direction[1]), light);
    vec3d.lerp(FLOOR, light, smoothstep(-0.12, 0.03, direction[1]), light);
    for (const { forward, axes, reach, color } of BOXES) {
      const ahead = vec3d.dot(direction, forward);
      if (ahead < 0.5) continue;
      const inside = (axis: number) =>
        smoothstep(-0.04, 0.04, reach[axis] - Math.abs(vec3d.dot(direction, axes[axis])) / ahead);
      vec3d.addScaled(light, color, inside(0) * inside(1), light);
    }
  }
  return { width: WIDTH, height: HEIGHT, data };
}
