// A custom material: dark rock that swells, with glowing seams.
import { createRenderer, sphere } from 'drawless';

const swell = /* wgsl */ `
fn swell(point: vec3f) -> f32 {
  return dot(sin(point * 6 + time), cos(point.yzx * 5)) / 3;
}`;

const displace = /* wgsl */ `${swell}
fn displace() {
  vertex.position += vertex.normal * swell(vertex.position) * params.height;
}`;

const surface = /* wgsl */ `${swell}
fn shade() {
  surface.emissive = params.glow * (1 - smoothstep(0, 0.06, abs(swell(normalize(fragment.localPosition)))));
}`;

export default async function start(canvas) {
  const renderer = await createRenderer();
  const scene = renderer.createScene();
  const params = { height: 0.15, glow: [6, 0.9, 0.1] };
  const material = scene.createMaterial({
    baseColor: [0.08, 0.07, 0.07],
    surface,
    displace,
    displacementBound: 0.15,
    params,
  });
  scene.add({ mesh: scene.createMesh(sphere(1, 96)), material });

  renderer.createView({ scene, target: canvas, camera: { eye: [0, 1, 3] } });
  await scene.ready();
  return {
    draw(seconds) {
      scene.time = seconds;
      return renderer.render();
    },
    dispose: () => renderer.dispose(),
  };
}
