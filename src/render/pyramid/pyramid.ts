import { PYRAMID_LEVELS, Stage } from '../layout.js';
import type { Painting } from '../painting.js';
import { definePass, HARDWARE_TARGETS } from '../pass.js';
import projection from '../projection.wgsl';
import nearest from '../raster/nearest.wgsl';
import source from './pyramid.wgsl';

export const depthPyramid = definePass({
  label: 'depth pyramid',
  reads: [...HARDWARE_TARGETS],
  writes: ['visibility', 'pyramid'],
  sources: [projection, nearest, source],
});

export interface PyramidShape {
  /** Four words for each level: its offset, width and height, and padding. */
  levels: number[];
  texels: number;
}

/** Sizes round up, so that a texel always covers the same power of two of pixels, at odd sizes too. */
export function pyramidShape(width: number, height: number): PyramidShape {
  const shape: PyramidShape = { levels: [], texels: 0 };
  for (let level = 0; level < PYRAMID_LEVELS; level++) {
    const [columns, rows] = [width, height].map((pixels) => Math.ceil(pixels / (4 << level)));
    shape.levels.push(shape.texels, columns, rows, 0);
    shape.texels += columns * rows;
  }
  return shape;
}

export function buildPyramid(painting: Painting): void {
  const { width, height } = painting.area;
  painting.dispatch(depthPyramid, 0, Math.ceil(width / 32), Math.ceil(height / 32));
  painting.dispatch(depthPyramid, Stage.COARSE, Math.ceil(width / 512), Math.ceil(height / 512));
}
