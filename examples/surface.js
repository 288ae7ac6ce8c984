// A surface that the GPU makes anew in every frame, as strips, with no mesh.
import { createRenderer } from 'drawless';

const CELLS = 128;
const compute = /* wgsl */ `
fn pointAt(uv: vec2f) -> vec3f {
  let place = uv * 4 - 2;
  return vec3f(place.x, cos(length(place) * 7 - time * 3) * 0.4 * exp(-dot(place, place) * 0.5), place.y);
}

fn generate(index: u32, instance: u32) {
  let uv = vec2f(vec2u(index / 2, instance + index % 2)) / params.cells;
  vertex.position = pointAt(uv);
  vertex.normal = cross(pointAt(uv + vec2f(0, 1e-3)) - vertex.position, pointAt(uv + vec2f(1e-3, 0)) - vertex.position);
  vertex.color = vec4f(mix(vec3f(0, 0.15, 0.5), vec3f(0.6, 0.9, 1), saturate(vertex.position.y * 2 + 0.3)), 1);
}`;

export default async function start(canvas) {
  const renderer = await createRenderer();
  const scene = renderer.createScene();
  const material = scene.createMaterial({ roughness: 0.25, doubleSided: true });
  const strips = { topology: 'triangle-strip', vertexCount: (CELLS + 1) * 2, instanceCount: CELLS };
  scene.addProcedural({ ...strips, compute, params: { cells: CELLS }, material });

  renderer.createView({ scene, target: canvas, camera: { eye: [2, 3, 4], target: [0, -0.5, 0] } });
  await scene.ready();
  return {
    draw(seconds) {
      scene.time = seconds;
      return renderer.render();
    },
    dispose: () => renderer.dispose(),
  };
}
