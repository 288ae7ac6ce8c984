import type { Vec3 } from '../../geometry/bounds.js';
import type { Size } from '../../gpu/sizes.js';
import type { ViewSettings } from '../../render/settings.js';

export interface RenderOptions extends Pick<ViewSettings, 'toneMap' | 'encode' | 'raster' | 'lodError' | 'debug'> {
  output: string;
  size: Size;
  eye?: Vec3;
  target?: Vec3;
  fov?: number;
  ortho?: number;
  time?: number;
  turntable?: number;
  camera?: string;
  variant?: string;
  background?: number[] | 'environment';
  environment?: string;
  exposure?: number;
  bloom?: number;
  refine?: number;
  /** In bytes. */
  memoryBudget?: number;
  shadows: 'on' | 'off';
  occlusion: 'on' | 'off';
  aa: 'on' | 'off';
  cull: 'on' | 'off';
  allowExternal?: boolean;
  json?: boolean;
}

export function viewSettingsOf(options: RenderOptions): Partial<ViewSettings> {
  const { background, exposure, bloom, refine, toneMap, encode, raster, lodError, debug } = options;
  return {
    background,
    exposure,
    bloom,
    antialias: options.aa === 'on',
    shadows: options.shadows === 'on',
    occlusion: options.occlusion === 'on',
    refine,
    toneMap,
    encode,
    raster,
    lodError,
    debug,
    cull: options.cull === 'on',
  };
}
