import { type Bounds, type CameraChanges, type Scene, sphere } from '../api.js';

export const SPHERES_BOUNDS: Bounds = { min: [-101, -7, -101], max: [101, 7, 101] };

/** A disc of orbits that get slower farther out. One sphere in sixteen glows. */
const ORBITS = /* wgsl */ `
fn place(index: u32) {
  let chance = random(index);
  let radius = 12.0 + 88.0 * chance.x;
  let arm = f32(index % 3u) * 2.094 + radius * 0.07 + (chance.y * 2.0 - 1.0) * abs(chance.y * 2.0 - 1.0) * 1.3;
  let angle = arm + time * 3.0 / sqrt(radius);
  instance.position = vec3f(cos(angle) * radius, (chance.z - 0.5) * (14.0 - radius * 0.1), sin(angle) * radius);
  instance.scale = vec3f(0.1 + 0.3 * pow(chance.w, 12.0));
  instance.color = mix(vec3f(1.0, 0.45, 0.12), vec3f(0.15, 0.4, 1.0), chance.x) * select(0.8, 12.0, index % 16u == 0u);
}`;

/** A million spheres that the GPU places, and the scene's time moves. */
export function spheres(scene: Scene): CameraChanges {
  const material = scene.createMaterial({ roughness: 0.35, emissive: [0.1, 0.1, 0.1] });
  scene.addInstances({ mesh: scene.createMesh(sphere(1, 20)), material, count: 1_000_000, compute: ORBITS });
  return { eye: [0, 62, 135], target: [0, -16, 0], fov: 45 };
}
