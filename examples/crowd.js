// An animated crowd: 2,000 skinned fish, each at its own point in its own animation.
import { createRenderer } from 'drawless';

const COUNT = 2000;
const compute = /* wgsl */ `
fn place(index: u32) {
  let chance = random(index);
  let radius = 6 + chance.x * 16;
  let angle = chance.y * 6.283 + time * 2 / radius;
  instance.position = vec3f(cos(angle) * radius, chance.z * 10 - 5, sin(angle) * radius);
  instance.rotation = axisAngle(vec3f(0, 1, 0), -angle);
  instance.color = mix(vec3f(1, 0.35, 0.05), vec3f(0.1, 0.6, 1), step(0.7, chance.w));
}`;

export default async function start(canvas) {
  const renderer = await createRenderer();
  const scene = renderer.createScene();
  const fish = await scene.load(new URL('./fish.glb', import.meta.url));
  const school = fish.addInstances({ count: COUNT, compute });
  fish.root.remove();
  const spread = (low, high) => Array.from({ length: COUNT }, (_, i) => low + ((i * 0.618) % 1) * (high - low));
  school.play('swim', { time: spread(0, 5), speed: spread(0.7, 1.5) });
  school.play('roll', { count: COUNT / 10, speed: 0.5 });

  renderer.createView({ scene, target: canvas, camera: { eye: [0, 10, 30], target: [0, -3, 8] } });
  await scene.ready();
  return {
    draw(seconds) {
      scene.time = seconds;
      return renderer.render();
    },
    dispose: () => renderer.dispose(),
  };
}
