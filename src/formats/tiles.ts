// How an image is cut up for the atlas. Each mip level is cut into tiles, and each tile has a gutter of its
// neighbours' texels, so that the hardware can filter across its edge.
import type { Size } from '../gpu/sizes.js';
import type { Image } from './model-data.js';

export const PAGE_SIZE = 256;
/** A sample's footprint is up to twice the anisotropy long, so it reaches this far to either side. */
export const GUTTER = 8;
/** Levels no longer than this are always resident. */
export const SMALL_SIZE = 64;
export const MAX_LEVELS = 16;
export const MAX_SIDE = 2 ** (MAX_LEVELS - 1);

/** A rectangle of a mip level, without its gutter. */
export interface Tile extends Size {
  level: number;
  x: number;
  y: number;
}

/** An image whose larger levels can be had a tile at a time, for one colour space and one pair of wraps. */
export interface TiledImage extends Size {
  /** What is resident from the start: all of it, or its level `smallLevelOf`. It is good only until its load ends. */
  first: Image;
  /** The same again, for a GPU that has lost it. */
  readFirst(signal: AbortSignal): Promise<Image>;
  /** Whether many tiles that are read together cost about as much as one. */
  isBatched: boolean;
  /** One of `tilesOf` above the small level, with its gutter. */
  read(index: number, signal: AbortSignal): Promise<Image>;
}

export function levelSize(image: Size, level: number): [number, number] {
  return [Math.max(image.width >> level, 1), Math.max(image.height >> level, 1)];
}

/** Of the full mip chain. */
export function levelCountOf({ width, height }: Size): number {
  return 32 - Math.clz32(Math.max(width, height));
}

/** The first level that is always resident. */
export function smallLevelOf({ width, height }: Size): number {
  let level = 0;
  while (Math.max(width, height) >> level > SMALL_SIZE) level++;
  return level;
}

/** Of the first `levels` levels, each in row order. */
export function tilesOf(image: Size, levels = smallLevelOf(image)): Tile[] {
  const tiles: Tile[] = [];
  for (let level = 0; level < levels; level++) {
    const [width, height] = levelSize(image, level);
    for (let y = 0; y < height; y += PAGE_SIZE)
      for (let x = 0; x < width; x += PAGE_SIZE)
        tiles.push({ level, x, y, width: Math.min(width - x, PAGE_SIZE), height: Math.min(height - y, PAGE_SIZE) });
  }
  return tiles;
}
