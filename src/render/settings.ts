import { checkChoice, checkInteger, checkNumber, checkNumbersIn, merge } from '../check.js';
import type { Gpu } from '../gpu/gpu.js';
import { DEBUG_VIEWS, TONE_MAPS } from './layout.js';
import type { Tuning } from './plan.js';
import { checkSections, type Section } from './sections/sections.js';
import type { Viewport } from './target/target.js';

export const ENCODINGS = ['gpu', 'cpu', 'direct'] as const;
export const RASTERS = ['auto', 'hardware', 'compute'] as const;

/** How a view draws. All of it can change from one frame to the next. */
export interface ViewSettings {
  /** The part of the target to draw in. Default null: all of it. */
  viewport: Viewport | null;
  /** Linear RGB or RGBA, shown as it is, or the scene's environment. Default transparent. */
  background: ArrayLike<number> | 'environment';
  /** Default 'neutral'. */
  toneMap: (typeof TONE_MAPS)[number];
  /** Default 1. */
  exposure: number;
  /** Of the sun, and of the lights that ask for one. Default true. */
  shadows: boolean;
  /** Of the environment's light: from the view's depths in motion, and from shadow maps at rest. Default true. */
  occlusion: boolean;
  /** Temporal in motion, and supersampled at rest. Default true. */
  antialias: boolean;
  /** The share of the light too bright to show that spreads as a glow. Default 0. */
  bloom: number;
  /** At rest the picture is refined with this many samples, and eight times the directions. Default 32, or fewer on a CPU. */
  refine: number;
  /** About how long a frame may spend on refining, in milliseconds. Default 8. */
  refineMs: number;
  /** Up to six planes, each of which cuts away what is on the side that its normal points to. Default none. */
  sections: readonly Section[];
  /** Whether closed solids are filled where a section cuts them. Default true. */
  caps: boolean;
  /** Linear RGB. Default null: a darker shade of each solid. */
  capColor: ArrayLike<number> | null;
  /** Lines at creases and silhouettes. Default false. */
  edges: boolean;
  /** Faces that meet at more than this many degrees make a crease. Default 30. */
  creaseAngle: number;
  /** Linear RGB of the tint and the outline of what is selected. Default orange. */
  selectionColor: ArrayLike<number>;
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

const DEFAULT_SETTINGS: ViewSettings = {
  viewport: null,
  background: [0, 0, 0, 0],
  toneMap: 'neutral',
  exposure: 1,
  shadows: true,
  occlusion: true,
  antialias: true,
  bloom: 0,
  refine: 32,
  refineMs: 8,
  sections: [],
  caps: true,
  capColor: null,
  edges: false,
  creaseAngle: 30,
  selectionColor: [1, 0.32, 0.02],
  samples: 1,
  encode: 'gpu',
  raster: 'auto',
  cull: true,
  lodError: 1,
  maxClusters: 2_000_000,
  debug: 'none',
  freezeCulling: false,
};

/** A CPU takes a hundred times as long over a sample, and SwiftShader, which has no 64-bit atomics, longer still. */
export function defaultSettings({ hasAtomics64 }: Gpu, { software }: Tuning): ViewSettings {
  return software ? { ...DEFAULT_SETTINGS, refine: hasAtomics64 ? 8 : 4 } : DEFAULT_SETTINGS;
}

/** The settings of the plainest and fastest picture, which every frame draws anew. */
export const NO_EFFECTS = { shadows: false, occlusion: false, antialias: false, refine: 0 } as const;

export const MAX_SAMPLES = 256;

function checkBackground(background: ViewSettings['background']): ViewSettings['background'] {
  if (typeof background === 'string') return checkChoice('background', background, ['environment'] as const);
  const [red, green, blue, alpha = 1] = Array.from(checkNumbersIn('background', background, 0, 1, 3, 4));
  return [red, green, blue, alpha];
}

function checkColor(name: string, color: ArrayLike<number>): number[] {
  return Array.from(checkNumbersIn(name, color, 0, 1, 3));
}

export function changeSettings(settings: ViewSettings, changes: Partial<ViewSettings>): ViewSettings {
  const { viewport, background, toneMap, exposure, samples, encode, raster, ...rest } = merge(settings, changes);

  return {
    viewport: viewport && {
      x: checkInteger('viewport.x', viewport.x, 0),
      y: checkInteger('viewport.y', viewport.y, 0),
      width: checkInteger('viewport.width', viewport.width, 0),
      height: checkInteger('viewport.height', viewport.height, 0),
    },
    background: checkBackground(background),
    toneMap: checkChoice('toneMap', toneMap, TONE_MAPS),
    exposure: checkNumber('exposure', exposure, 0),
    shadows: checkChoice('shadows', rest.shadows, [true, false]),
    occlusion: checkChoice('occlusion', rest.occlusion, [true, false]),
    antialias: checkChoice('antialias', rest.antialias, [true, false]),
    bloom: checkNumber('bloom', rest.bloom, 0, 1),
    refine: checkInteger('refine', rest.refine, 0, MAX_SAMPLES),
    refineMs: checkNumber('refineMs', rest.refineMs, 0),
    sections: checkSections(rest.sections),
    caps: checkChoice('caps', rest.caps, [true, false]),
    capColor: rest.capColor === null ? null : checkColor('capColor', rest.capColor),
    edges: checkChoice('edges', rest.edges, [true, false]),
    creaseAngle: checkNumber('creaseAngle', rest.creaseAngle, 2, 180),
    selectionColor: checkColor('selectionColor', rest.selectionColor),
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
