// `drawless/element`. Importing it on a page defines `<drawless-viewer>`. It uses only what `drawless` exports.
import { DrawlessViewer } from './viewer.js';

export { DrawlessViewer, type ViewerEvents } from './viewer.js';

declare global {
  interface HTMLElementTagNameMap {
    'drawless-viewer': DrawlessViewer;
  }
}

if (globalThis.customElements && !customElements.get('drawless-viewer'))
  customElements.define('drawless-viewer', DrawlessViewer);
