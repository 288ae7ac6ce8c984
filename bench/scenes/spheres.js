import { LAP_FRAMES } from './generated.js';
import { icosphere } from './meshes.js';

const { sin, cos, PI } = Math;

/** Every engine compiles these same WGSL functions. `hash` is PCG, scaled to run from 0 to 1. */
const WGSL = {
  hash: `fn hash(seed: u32) -> f32 {
    let mixed = seed * 747796405u + 2891336453u;
    let word = ((mixed >> ((mixed >> 28u) + 4u)) ^ mixed) * 277803737u;
    return f32(((word >> 22u) ^ word) >> 8u) / 16777216.0;
  }`,
  // The centre and the radius. Orbits get slower farther out, and few spheres are large.
  orbit: `fn orbit(index: u32, seconds: f32) -> vec4f {
    let reach = 12.0 + 88.0 * hash(index * 8u);
    let stray = hash(index * 8u + 1u) * 2.0 - 1.0;
    let angle = f32(index % 3u) * 2.094 + reach * 0.07 + stray * abs(stray) * 1.3 + seconds * 3.0 / sqrt(reach);
    let height = (hash(index * 8u + 2u) - 0.5) * (14.0 - reach * 0.1);
    return vec4f(cos(angle) * reach, height, sin(angle) * reach, 0.06 + 0.4 * pow(hash(index * 8u + 3u), 16.0));
  }`,
  color: `fn colorOf(index: u32) -> vec3f {
    return mix(vec3f(1.0, 0.45, 0.12), vec3f(0.15, 0.4, 1.0), hash(index * 8u)) * (0.4 + 0.6 * hash(index * 8u + 4u));
  }`,
};

function cameras(frame) {
  const lap = (2 * PI * frame) / LAP_FRAMES;
  return [{ eye: [100 * sin(lap), 42, 100 * cos(lap)], target: [30 * sin(lap), 0, 30 * cos(lap)] }];
}

/** A disc of orbiting spheres of 320 triangles, which the GPU places from their index and the time. */
export function spheres({ count }) {
  const material = { color: [1, 1, 1], roughness: 0.35, metallic: 0 };
  return { orbits: { count, mesh: icosphere(4), material, wgsl: WGSL }, cameras, far: 300 };
}
