import type { Image } from '../../formats/model-data.js';
import { levelSize, PAGE_SIZE, type Tile, type TiledImage } from '../../formats/tiles.js';
import { Page } from '../paging/page.js';
import type { Atlas } from './atlas.js';
import { cellBytes } from './shelves.js';

/** A tile of a texture that came from a file, and can be read from it again. */
export class TexturePage extends Page<Image> {
  readonly bytes: number;
  override readonly batch: object;

  constructor(
    private readonly atlas: Atlas,
    private readonly source: Pick<TiledImage, 'read' | 'isBatched'>,
    private readonly index: number,
    readonly tile: Tile,
    readonly entry: number,
  ) {
    super();
    this.bytes = cellBytes(tile);
    this.batch = source.isBatched ? source : this;
  }

  load(signal: AbortSignal): Promise<Image> {
    return this.source.read(this.index, signal);
  }

  install(image: Image, isLastTry: boolean): boolean {
    return this.atlas.install(this, image, isLastTry);
  }

  evict(): void {
    this.atlas.clear(this.entry);
  }
}

/** A page for each of an image's larger tiles. Each needs the one that covers it in the next level. */
export function pagesOf(atlas: Atlas, image: TiledImage, tiles: Tile[], firstEntry: number): TexturePage[] {
  // They must not hold on to its pixels.
  const source = { read: image.read, isBatched: image.isBatched };
  const pages = tiles.map((tile, i) => new TexturePage(atlas, source, i, tile, firstEntry + i));
  let next = 0;
  for (const { tile, needs } of pages) {
    while (next < pages.length && pages[next].tile.level <= tile.level) next++;
    if (next === pages.length) break;
    const [width, height] = levelSize(image, tile.level + 1);
    const [column, row] = [Math.min(tile.x >> 1, width - 1), Math.min(tile.y >> 1, height - 1)].map((texel) =>
      Math.floor(texel / PAGE_SIZE),
    );
    needs.push(pages[next + row * Math.ceil(width / PAGE_SIZE) + column]);
  }
  return pages;
}
