import type { Renderer, ViewSettings } from 'drawless';

export type Panel = 'objects' | 'details' | 'tools' | 'look' | 'speed';

/** What lasts from one model to the next. */
export interface Preferences extends Pick<ViewSettings, 'edges' | 'shadows' | 'occlusion' | 'antialias' | 'toneMap'> {
  /** Exposure, in doublings. */
  stops: number;
  backdrop: 'light' | 'dark' | 'environment';
  environment: 'studio' | 'sky' | 'overcast' | 'image';
  /** An .hdr or .exr file. */
  image: File | undefined;
  environmentRotation: number;
  /** The most pixels of the picture for each of CSS. */
  maxPixelRatio: number;
  hasFourViews: boolean;
  panel: Panel | undefined;
  /** Beside the picture. On a narrow screen the tree is a panel like the others. */
  hasTree: boolean;
}

/** As in styles/narrow.css. */
export const NARROW = matchMedia('(max-width: 900px)');

/** A driver that runs on the CPU starts without effects and with fewer pixels, so that it stays usable. */
export function defaultPreferences({ adapter: { software } }: Renderer): Preferences {
  return {
    edges: false,
    shadows: !software,
    occlusion: !software,
    antialias: !software,
    toneMap: 'neutral',
    stops: 0,
    backdrop: matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light',
    environment: 'studio',
    image: undefined,
    environmentRotation: 0,
    maxPixelRatio: software ? 1 : 2,
    hasFourViews: false,
    panel: NARROW.matches ? undefined : 'details',
    hasTree: true,
  };
}

/** The colours at the top and the bottom, behind the picture. */
export function backdropColors({ backdrop }: Preferences): string[] {
  return backdrop === 'light' ? ['#e2e8f1', '#a7b4c6'] : ['#2c323d', '#14171c'];
}

export function settingsFor(preferences: Preferences): Partial<ViewSettings> {
  const { edges, shadows, occlusion, antialias, toneMap, stops, backdrop } = preferences;
  const background = backdrop === 'environment' ? backdrop : [0, 0, 0, 0];
  return { edges, shadows, occlusion, antialias, toneMap, exposure: 2 ** stops, background };
}
