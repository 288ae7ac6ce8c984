// Lines that are drawn over the shaded picture: creases and silhouettes, and the outline of what is selected.
import type { Painting } from '../painting.js';
import { definePass } from '../pass.js';
import pixels from '../pixels.wgsl';
import projection from '../projection.wgsl';
import edges from './edges.wgsl';
import marks from './marks.wgsl';
import outline from './outline.wgsl';

export const inkEdges = definePass({
  label: 'edges',
  reads: ['visibility', 'marks', 'shaded'],
  writes: ['nextShaded'],
  sources: [projection, pixels, marks, edges],
});

export const inkOutline = definePass({
  label: 'outline',
  reads: ['visibility', 'marks'],
  writes: ['nextShaded'],
  sources: [projection, pixels, marks, outline],
});

/** Call before the layers, which go over the lines. */
export function drawEdges(painting: Painting): void {
  const { unlined, opaque } = painting.targets;
  painting.overPixels(inkEdges, 0, painting.size, { shaded: unlined, nextShaded: opaque });
}

export function drawOutline(painting: Painting): void {
  painting.overPixels(inkOutline, 0, painting.size, { nextShaded: painting.targets.shaded });
}
