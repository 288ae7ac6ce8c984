// Caps, before anything else is drawn: the faces of the closed solids that are cut are sorted as transparent layers are,
// and each pixel finds from them which solid it looks into. So a cap lies on its plane, and hides what is inside it.
import { sortLayers } from '../layers/layers.js';
import { layerLayout } from '../layers/layout.js';
import takeLayers from '../layers/take.wgsl';
import type { Painting } from '../painting.js';
import { definePass } from '../pass.js';
import { planForCaps } from '../plan.js';
import projection from '../projection.wgsl';
import source from './find-caps.wgsl';
import planes from './planes.wgsl';

export const findCaps = definePass({
  label: 'find caps',
  reads: [],
  writes: ['fragments', 'nextCaps'],
  sources: [projection, planes, layerLayout, takeLayers, source],
});

export function drawCaps(painting: Painting): void {
  const own = { nextCaps: painting.targets.bindings.caps };
  sortLayers(painting, 'caps', planForCaps(painting.plan), {
    finish: (band) => painting.overPixels(findCaps, 0, band, own),
  });
}
