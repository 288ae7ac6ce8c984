import { createRenderer } from 'drawless';
import { App } from './app.js';
import { type OpenRequest, requestInAddress } from './open/request.js';
import { explain, problemCard, showProblem } from './problems.js';
import { nextTask } from './tree/slices.js';
import { fill, h } from './ui/dom.js';
import { button, primary } from './ui/widgets.js';

const root = document.body;
const brand = h('span.brand', {}, h('img', { src: 'icon.svg', alt: '' }), h('span', {}, 'Drawless'));

/** Opens the GPU and then `request`. If the GPU is lost for good, the user can have all that done again. */
async function start(request: OpenRequest | undefined): Promise<void> {
  const showFailure = (error: unknown, again: OpenRequest | undefined) => {
    const restart = primary(button('Restart the viewer', () => start(again)));
    fill(root, h('header.masthead', {}, brand), h('main.failure', {}, problemCard(explain(error), restart)));
  };
  fill(root, h('header.masthead', {}, brand), h('p.starting', {}, 'Opening the GPU…'));
  try {
    // Running the page's scripts was long enough for one task.
    await nextTask();
    const renderer = await createRenderer({
      onError: (error) => (error.code === 'device-lost' ? stop(error) : showProblem(explain(error))),
    });
    let isStopped = false;
    const stop = (error: unknown) => {
      if (isStopped) return;
      isStopped = true;
      app.dispose();
      renderer.dispose();
      showFailure(error, app.request);
    };
    const app = new App(renderer, root, brand, stop);
    if (request) app.open(request);
  } catch (error) {
    showFailure(error, request);
  }
}

start(requestInAddress());
