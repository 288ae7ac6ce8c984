// A million orbiting HDR spheres that a compute function places. The CPU sends the time, and nothing else.
import { createRenderer, sphere } from 'drawless';

const compute = /* wgsl */ `
fn place(index: u32) {
  let chance = random(index);
  let radius = mix(params.inner, params.outer, chance.x);
  let angle = chance.y * 6.283 + time * 3 / sqrt(radius);
  instance.position = vec3f(cos(angle) * radius, sin(angle * 3 + radius * 0.1) * 4 + chance.z * 5, sin(angle) * radius);
  instance.scale = vec3f(0.1 + 0.3 * pow(chance.w, 12));
  instance.color = mix(vec3f(1, 0.4, 0.1), vec3f(0.1, 0.4, 1), chance.x) * select(0.8, 12, index % 16 == 0);
}`;

export default async function start(canvas) {
  const renderer = await createRenderer();
  const scene = renderer.createScene();
  const mesh = scene.createMesh(sphere(1, 20));
  const material = scene.createMaterial({ emissive: [0.1, 0.1, 0.1] });
  scene.addInstances({ mesh, material, count: 1_000_000, compute, params: { inner: 12, outer: 100 } });

  renderer.createView({ scene, target: canvas, camera: { eye: [0, 70, 150], target: [0, -14, 0] } });
  await scene.ready();
  return {
    draw(seconds) {
      scene.time = seconds;
      return renderer.render();
    },
    dispose: () => renderer.dispose(),
  };
}
