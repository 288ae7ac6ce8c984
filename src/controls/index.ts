// `drawless/controls`. It uses only what `drawless` exports.
export { type ClickDetail, Controls, type ControlsEvents, type ControlsOptions } from './controls.js';
export { type CanvasSize, type Loop, type LoopOptions, startLoop } from './loop.js';
export { receiveCanvas, transferCanvas } from './remote.js';
export { type Selected, Selection } from './selection.js';
export type { Settings as ControlsSettings } from './settings.js';
