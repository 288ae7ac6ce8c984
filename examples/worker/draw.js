// The renderer, the loop and the controls, all off the page's thread. A worker has no import map, so these are URLs.
import { Controls, receiveCanvas, Selection, startLoop } from '../../dist/browser/controls.js';
import { box, createRenderer } from '../../dist/browser/index.js';

const canvas = await receiveCanvas();
const renderer = await createRenderer();
const scene = renderer.createScene();
const mesh = scene.createMesh(box(0.8));
const material = scene.createMaterial({ baseColor: [0.9, 0.3, 0.1] });
for (let i = 0; i < 27; i++) {
  const position = [i % 3, Math.floor(i / 3) % 3, Math.floor(i / 9)];
  scene.add({ mesh, material, position, name: `Box ${i + 1}` });
}

const view = renderer.createView({ scene, target: canvas });
const selection = new Selection(scene);
new Controls(view, canvas, { selection });
startLoop(renderer, { canvas });
view.frame();

const tell = () => postMessage(selection.objects.map(({ node }) => node.name).join(', ') || 'Click a box');
selection.addEventListener('change', tell);
tell();
