import { wgslConstants } from '../../gpu/struct.js';
import source from './layers.wgsl';

const LAYER_COUNT = 8;
/** For each pixel of a band; see layers.wgsl. */
export const LAYER_BYTES = (2 * LAYER_COUNT + 5) * 4;

export const layerLayout = wgslConstants({ LAYER_COUNT }) + source;
