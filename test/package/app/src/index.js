// What a user's app would be, for the bundlers.
import { createRenderer, NO_EFFECTS } from 'drawless';
import { Controls } from 'drawless/controls';
import 'drawless/element';
import { takeOver } from 'drawless/three';

const ready = createRenderer({ splitPixels: 6 });

window.app = {
  entries: [Controls, customElements.get('drawless-viewer'), takeOver].map((entry) => typeof entry),

  async show(url) {
    const renderer = await ready;
    this.scene?.dispose();
    this.scene = renderer.createScene();
    const camera = { eye: [0, 0, 3], orthoHeight: 2 };
    renderer.createView({ scene: this.scene, target: document.querySelector('canvas'), camera, ...NO_EFFECTS });
    const { warnings } = await this.scene.load(url);
    await renderer.render();
    await renderer.finished();
    return warnings;
  },
};
