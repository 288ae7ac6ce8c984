import type { Drawing } from '../drawing.js';
import { Feature } from '../layout.js';
import { definePass } from '../pass.js';
import projection from '../projection.wgsl';
import { rasteriseInCompute } from './compute.js';
import { drawEncoded, encodeDraws } from './hardware.js';
import merge from './merge.wgsl';
import { drawDirect } from './object-draws.js';
import { shownReads, shownSources } from './shown.js';

export const mergeDepths = definePass({
  label: 'merge depths',
  reads: [...shownReads],
  writes: ['visibility'],
  features: Feature.SECTIONS,
  sources: [projection, ...shownSources, merge],
});

/** Draws what culling selected in a phase. The hardware draws `over` its last result, or afresh. */
export function rasterise(drawing: Drawing, stage: number, over: boolean): void {
  const { plan, memory } = drawing;
  if (plan.compute) rasteriseInCompute(drawing, stage);
  if (plan.encode === 'direct') drawDirect(drawing);
  else if (plan.encode === 'cpu') memory.drawBundle.draw(drawing);
  else if (plan.hardware) {
    encodeDraws(drawing, stage);
    drawEncoded(drawing, stage, over);
  }
}
