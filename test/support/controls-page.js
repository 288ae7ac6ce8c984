// The page of the tests of `drawless/controls`. It runs in Chromium.
import { Controls, Selection, startLoop } from '/dist/browser/controls.js';
import { box, createRenderer, NO_EFFECTS } from '/dist/browser/index.js';

const renderer = await createRenderer({ splitPixels: 0 });
const pending = new Set();
Object.assign(window, { renderer, Controls, Selection, startLoop });

window.afterFrames = async (count) => {
  for (let i = 0; i < count; i++) await new Promise(requestAnimationFrame);
};

/** Waits until every pick is answered, the camera is still, and the picture is drawn. */
window.settle = async () => {
  for (let isStill = false; !isStill; ) {
    const before = views.map((view) => view.camera);
    await Promise.allSettled(pending);
    await afterFrames(3);
    await renderer.finished();
    isStill = pending.size === 0 && views.every((view, i) => view.camera === before[i] && view.isFinal);
  }
};

/** The real picks, whose answers can be held back with `holdPicks`. */
function watchPicks(view) {
  for (const name of ['pick', 'pickRect']) {
    const pick = view[name].bind(view);
    view[name] = (...args) => {
      const answer = Promise.all([pick(...args), window.gate]).then(([found]) => found);
      pending.add(answer);
      return answer.finally(() => pending.delete(answer));
    };
  }
}

window.holdPicks = () => {
  window.gate = new Promise((resolve) => {
    window.releasePicks = resolve;
  });
};

/** Two boxes of side 1, `left` at x = -1 and `right` at x = 1 and 2 further away, seen from +Z. */
window.setUp = ({ origin = [0, 0, 0], camera, options, viewports = [null], style, loop: loopOptions } = {}) => {
  for (const each of window.allControls ?? []) each.dispose();
  window.loop?.stop();
  window.scene?.dispose();
  window.canvas?.remove();
  window.gate = undefined;
  scrollTo(0, 0);

  const at = (offset) => offset.map((value, axis) => value + origin[axis]);
  const canvas = document.createElement('canvas');
  canvas.style.cssText = style ?? 'display: block; width: 200px; height: 150px';
  document.body.prepend(canvas);
  const scene = renderer.createScene();
  const mesh = scene.createMesh(box(1));
  const material = scene.createMaterial({ baseColor: [0, 1, 0], unlit: true });
  const left = scene.add({ name: 'left', mesh, material, position: at([-1, 0, 0]) });
  const right = scene.add({ name: 'right', mesh, material, position: at([1, 0, -2]) });
  const pose = { eye: at([0, 0, 5]), target: origin, ...camera };
  const views = viewports.map((viewport) =>
    renderer.createView({ scene, target: canvas, camera: pose, viewport, background: [0, 0, 0], ...NO_EFFECTS }),
  );
  views.forEach(watchPicks);
  const selection = new Selection(scene);
  const allControls = views.map((view) => new Controls(view, canvas, { selection, ...options }));
  const seen = { drawn: 0, sizes: [], errors: [], events: [] };
  for (const name of ['click', 'dblclick', 'rectangle'])
    allControls[0].addEventListener(name, ({ type, detail }) => seen.events.push({ type, ...detail }));
  const loop = startLoop(renderer, {
    canvas,
    onFrame: () => window.onFrame?.(),
    onDrawn() {
      seen.drawn++;
    },
    onResize: (size) => seen.sizes.push(size),
    onError: (error) => seen.errors.push(error.message),
    ...loopOptions,
  });
  const [view, controls, onFrame] = [views[0], allControls[0]];
  Object.assign(window, { canvas, scene, mesh, material, left, right, views, view, selection, allControls, controls });
  Object.assign(window, { loop, seen, onFrame });
  return settle();
};

/** Where a point shows in the window. */
window.shownAt = (point, index = 0) => {
  const { x, y } = views[index].project(point);
  const { left, top } = canvas.getBoundingClientRect();
  const ratio = canvas.width / canvas.clientWidth;
  return [left + x / ratio, top + y / ratio];
};
window.selected = () => selection.objects.map(({ node }) => node.name).sort();
