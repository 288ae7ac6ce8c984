import type { SceneStore } from '../scene/store.js';
import { Feature } from './layout.js';
import type { ViewSettings } from './settings.js';

/** Which passes a view needs, and which variants of them. */
export interface Plan {
  features: number;
  encode: ViewSettings['encode'];
  culling: boolean;
  hardware: boolean;
  compute: boolean;
  splitPixels: number;
}

/** `autoSplit` is the renderer's size in pixels from which a triangle is faster in hardware. */
export function planFor({ needs }: SceneStore, { encode, raster, cull }: ViewSettings, autoSplit: number): Plan {
  const splitPixels = encode === 'gpu' ? { auto: autoSplit, hardware: 0, compute: Infinity }[raster] : 0;
  const features =
    (needs.textures > 0 ? Feature.TEXTURES : 0) |
    (needs.masks > 0 ? Feature.MASKS : 0) |
    (needs.widening > 0 ? Feature.WIDENING : 0);
  const culling = cull && encode === 'gpu';
  return { features, encode, culling, hardware: splitPixels < Infinity, compute: splitPixels > 0, splitPixels };
}
