// WebGPU has no bindless textures, so all textures share one array texture: the atlas. Each mip level is cut into
// pages, and each page is stored with a gutter of its neighbours' texels, so that the hardware can filter across it.
import { FILTERS, MIP_FILTERS, WRAPS } from '../../formats/model-data.js';
import { defineStruct, numbered, wgslConstants } from '../../gpu/struct.js';

import { inTables } from '../layout.js';

export const PAGE_SIZE = 256;
/** A sample's footprint is up to twice the anisotropy long, so it reaches this far to either side. */
export const GUTTER = 8;
export const MAX_ANISOTROPY = 8;
/** Eight whole pages across. A page's table entry has 12 bits for x, 12 for y and 8 for the layer. */
export const LAYER_SIZE = (PAGE_SIZE + 2 * GUTTER) * 8;
export const MAX_LAYERS = 256;
/** Enough for 32,768 texels. */
export const MAX_LEVELS = 16;

/** Followed by a word for each level: the word address of its page table, which is in row order. */
export const TextureRecord = defineStruct('Texture', {
  size: 'vec2u',
  wrap: 'vec2u',
  levels: 'u32',
  srgb: 'u32',
  /** One byte each for the magnifying, minifying and mip filter. */
  filters: 'u32',
});

export const TEXTURE_QUADS = TextureRecord.quads + MAX_LEVELS / 4;

export const textureLayout = [
  wgslConstants({ PAGE_SIZE, GUTTER, MAX_ANISOTROPY, LAYER_SIZE, TEXTURE_HEADER_QUADS: TextureRecord.quads }),
  wgslConstants(numbered(WRAPS), 'WRAP_'),
  wgslConstants(numbered(FILTERS), 'FILTER_'),
  wgslConstants(numbered(MIP_FILTERS), 'MIP_'),
  'alias TextureId = u32;',
  TextureRecord.loaderFrom(inTables),
].join('');
