// Four viewports on one scene, in one frame: three orthographic views and a perspective one.
import { box, createRenderer, torus } from 'drawless';

export default async function start(canvas) {
  const renderer = await createRenderer();
  const scene = renderer.createScene();
  const ring = scene.add({
    mesh: scene.createMesh(torus(1, 0.3)),
    material: scene.createMaterial({ baseColor: [0.9, 0.3, 0.1] }),
  });
  scene.add({ mesh: scene.createMesh(box(0.4, 2.6, 0.6)) });

  const cameras = [
    [0, 9, 0],
    [0, 0, 9],
    [9, 0, 0],
  ].map((eye) => ({ eye, orthoHeight: 3.2 }));
  const [width, height] = [canvas.width >> 1, canvas.height >> 1];
  const views = [...cameras, { eye: [2, 2, 3] }].map((camera, i) => {
    const viewport = { x: (i % 2) * width, y: (i >> 1) * height, width, height };
    return renderer.createView({ scene, target: canvas, camera, viewport, background: [0.02, 0.02, 0.03 + i / 100] });
  });
  return {
    draw(seconds) {
      ring.setTransform({ rotation: [Math.sin(seconds / 2), 0, 0, Math.cos(seconds / 2)] });
      return renderer.render(views);
    },
    dispose: () => renderer.dispose(),
  };
}
