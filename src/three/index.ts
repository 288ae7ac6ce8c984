// `drawless/three`. It reaches the rest of Drawless by the package's name, so one build serves browsers and Node.
export type { Notice } from './notice.js';
export { type Takeover, type TakeoverOptions, takeOver } from './takeover.js';
