import { checkChoice, checkInteger, checkNumber, checkNumbers, merge } from '../check.js';
import { DEBUG_VIEWS, TONE_MAPS } from './layout.js';
import type { Viewport } from './target/target.js';

export const ENCODINGS = ['gpu', 'cpu', 'direct'] as const;
export const RASTERS = ['auto', 'hardware', 'compute'] as const;

/** How a view draws. All of it can change from one frame to the next. */
export interface ViewSettings {
  /** The part of the target to draw in. Default null: all of it. */
  viewport: Viewport | null;
  /** Linear RGB or RGBA, shown as it is. Default transparent. */
  background: ArrayLike<number>;
  /** Default 'neutral'. */
  toneMap: (typeof TONE_MAPS)[number];
  /** Default 1. */
  exposure: number;
  /** Draws each frame this many times, at offsets within the pixel, and averages. Default 1. */
  samples: number;
  /** Who writes the draws. 'cpu' and 'direct' make one for each object, in hardware and unculled. Default 'gpu'. */
  encode: (typeof ENCODINGS)[number];
  /** Default 'auto': each cluster goes to the rasteriser that suits its size. */
  raster: (typeof RASTERS)[number];
  /** Default true. It changes the time and never the picture. */
  cull: boolean;
  /** How far, in pixels, the detail that is drawn may be from the full. Default 1; 0 is full detail. */
  lodError: number;
  /** Room in a frame's lists, at about 38 bytes each. A frame that needs more is drawn coarser. Default 2 million. */
  maxClusters: number;
  /** False colours that show how the frame is drawn. Default 'none'. */
  debug: (typeof DEBUG_VIEWS)[number];
  /** Keeps culling and detail as they are for the camera now, so that you can move away and look at them. */
  freezeCulling: boolean;
}

export const DEFAULT_SETTINGS: ViewSettings = {
  viewport: null,
  background: [0, 0, 0, 0],
  toneMap: 'neutral',
  exposure: 1,
  samples: 1,
  encode: 'gpu',
  raster: 'auto',
  cull: true,
  lodError: 1,
  maxClusters: 2_000_000,
  debug: 'none',
  freezeCulling: false,
};

const MAX_SAMPLES = 256;

export function changeSettings(settings: ViewSettings, changes: Partial<ViewSettings>): ViewSettings {
  const { viewport, background, toneMap, exposure, samples, encode, raster, ...rest } = merge(settings, changes);
  const [red, green, blue, alpha = 1] = Array.from(checkNumbers('background', background, 3, 4));

  return {
    viewport: viewport && {
      x: checkInteger('viewport.x', viewport.x, 0),
      y: checkInteger('viewport.y', viewport.y, 0),
      width: checkInteger('viewport.width', viewport.width, 0),
      height: checkInteger('viewport.height', viewport.height, 0),
    },
    background: [red, green, blue, alpha].map((value) => checkNumber('background', value, 0, 1)),
    toneMap: checkChoice('toneMap', toneMap, TONE_MAPS),
    exposure: checkNumber('exposure', exposure, 0),
    samples: checkInteger('samples', samples, 1, MAX_SAMPLES),
    encode: checkChoice('encode', encode, ENCODINGS),
    raster: checkChoice('raster', raster, RASTERS),
    cull: checkChoice('cull', rest.cull, [true, false]),
    lodError: checkNumber('lodError', rest.lodError, 0),
    maxClusters: checkInteger('maxClusters', rest.maxClusters, 1),
    debug: checkChoice('debug', rest.debug, DEBUG_VIEWS),
    freezeCulling: checkChoice('freezeCulling', rest.freezeCulling, [true, false]),
  };
}
