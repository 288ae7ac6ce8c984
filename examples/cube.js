// A textured, lit, spinning cube from raw arrays.
import { createRenderer } from 'drawless';

export default async function start(canvas) {
  const renderer = await createRenderer();
  const scene = renderer.createScene();

  const cube = { positions: [], normals: [], uv0: [], indices: [] };
  for (let face = 0; face < 6; face++) {
    const side = face < 3 ? 1 : -1;
    // The same square each time, with its axes taken in another order.
    const turned = (vector) => [0, 1, 2].map((axis) => vector[(axis + face) % 3]);
    for (const [u, v] of [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ]) {
      cube.positions.push(...turned([(u * 2 - 1) * side, v * 2 - 1, side]));
      cube.normals.push(...turned([0, 0, side]));
      cube.uv0.push(u * 2, v * 2);
    }
    cube.indices.push(...[0, 1, 2, 0, 2, 3].map((corner) => face * 4 + corner));
  }
  const [orange, white] = [
    [240, 110, 20, 255],
    [255, 250, 240, 255],
  ];
  const checks = { width: 2, height: 2, data: Uint8Array.of(...orange, ...white, ...white, ...orange) };
  const material = scene.createMaterial({ baseColorTexture: scene.createTexture(checks, { magFilter: 'nearest' }) });
  const node = scene.add({ mesh: scene.createMesh(cube), material });

  renderer.createView({ scene, target: canvas });
  return {
    draw(seconds) {
      node.setTransform({ rotation: [0, Math.sin(seconds / 2), 0, Math.cos(seconds / 2)] });
      return renderer.render();
    },
    dispose: () => renderer.dispose(),
  };
}
