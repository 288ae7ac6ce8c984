import { createRendererOn, type RendererOptions } from './platform/create-renderer.js';
import { platform } from './platform/node/platform.js';
import type { Renderer } from './render/renderer.js';

export * from './api.js';

/** Opens a GPU, or takes the host's device. Call `dispose` on the renderer when done. */
export function createRenderer(options: RendererOptions = {}): Promise<Renderer> {
  return createRendererOn(platform, options);
}
