// WebGPU has no bindless textures, so all textures share one array texture: the atlas. A page table says where
// in it each tile of each mip level is.
import { FILTERS, MIP_FILTERS, WRAPS } from '../../formats/model-data.js';
import { GUTTER, MAX_LEVELS, PAGE_SIZE, SMALL_SIZE } from '../../formats/tiles.js';
import { defineStruct, numbered, wgslConstants } from '../../gpu/struct.js';

import { inTables } from '../layout.js';

export const MAX_ANISOTROPY = 8;
/** Eight whole pages across. A page's table entry has 12 bits for x, 12 for y and 8 for the layer. */
export const LAYER_SIZE = (PAGE_SIZE + 2 * GUTTER) * 8;
export const MAX_LAYERS = 256;
export const LAYER_BYTES = LAYER_SIZE ** 2 * 4;
/** The entry of a page that is not resident. */
export const NO_PAGE = 0xffffffff;
/** Of the texture in which passes ask for pages. */
export const WANTS_WIDTH = 1024;

/** Followed by a word for each level: the word address of its page table, which is in row order. */
export const TextureRecord = defineStruct('Texture', {
  size: 'vec2u',
  wrap: 'vec2u',
  levels: 'u32',
  srgb: 'u32',
  /** One byte each for the magnifying, minifying and mip filter. */
  filters: 'u32',
  /** The pager's number for its first page, or 0 if all are always resident. */
  firstPage: 'u32',
});

export const TEXTURE_QUADS = TextureRecord.quads + MAX_LEVELS / 4;

export const textureLayout = [
  wgslConstants({ PAGE_SIZE, GUTTER, MAX_ANISOTROPY, LAYER_SIZE, TEXTURE_HEADER_QUADS: TextureRecord.quads }),
  wgslConstants({ SMALL_SIZE, MAX_LEVELS, NO_PAGE, WANTS_WIDTH }),
  wgslConstants(numbered(WRAPS), 'WRAP_'),
  wgslConstants(numbered(FILTERS), 'FILTER_'),
  wgslConstants(numbered(MIP_FILTERS), 'MIP_'),
  'alias TextureId = u32;',
  TextureRecord.loaderFrom(inTables),
].join('');

/** For a pass that samples whatever pages are resident. */
export const NO_ASKING = 'fn askForPage(number: u32) {}\nfn askFrom(pixel: vec2u) {}\n';
