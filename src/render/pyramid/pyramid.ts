import { COARSE_TEXELS, Feature, FINE_LEVELS, PYRAMID_LEVELS } from '../layout.js';
import type { Painting } from '../painting.js';
import { definePass, HARDWARE_TARGETS } from '../pass.js';
import projection from '../projection.wgsl';
import nearest from '../raster/nearest.wgsl';
import source from './pyramid.wgsl';

export const depthPyramid = definePass({
  label: 'depth pyramid',
  reads: [...HARDWARE_TARGETS],
  writes: ['visibility', 'finePyramid', 'coarsePyramid'],
  features: Feature.HARDWARE,
  sources: [projection, nearest, source],
});

/**
 * A texel holds the farthest depth under it, with its bits inverted so that atomicMax can merge from zero. The levels
 * that are merged so come twice: each build fills one copy, and clears the other for the next.
 */
export interface PyramidShape {
  /** By view, then for even and odd builds, four words for each level: where it is built, its size, and where it was. */
  levels: number[][][];
  texels: number;
}

/** Sizes round up, so that a texel always covers the same power of two of pixels, at odd sizes too. */
export function pyramidShape(width: number, height: number, views: number): PyramidShape {
  let coarseEnd = 0;
  let texels = COARSE_TEXELS;
  const levels = Array.from({ length: views }, () => {
    const [even, odd]: number[][] = [[], []];
    for (let level = 0; level < PYRAMID_LEVELS; level++) {
      const [columns, rows] = [width, height].map((pixels) => Math.ceil(pixels / (level > 0 ? 2 << level : 1)));
      const [first, second] = level < FINE_LEVELS ? [texels, texels] : [coarseEnd, coarseEnd + columns * rows];
      even.push(first, columns, rows, second);
      odd.push(second, columns, rows, first);
      if (level < FINE_LEVELS) texels += columns * rows;
      else coarseEnd = second + columns * rows;
    }
    return [even, odd];
  });
  return { levels, texels };
}

export function buildPyramid(painting: Painting): void {
  painting.dispatch(depthPyramid, 0, Math.ceil(painting.size.width / 32), Math.ceil(painting.size.height / 32));
  painting.memory.pyramidBuilds++;
}
