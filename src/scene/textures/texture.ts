import { checkChoice } from '../../check.js';
import {
  COLOR_SPACES,
  FILTERS,
  type Image,
  MIP_FILTERS,
  type TextureOptions,
  WRAPS,
} from '../../formats/model-data.js';
import { levelCountOf, smallLevelOf, type TiledImage, tilesOf } from '../../formats/tiles.js';
import { Shared } from '../shared.js';
import type { SceneStore } from '../store.js';
import { TEXTURE_QUADS, TextureRecord } from './layout.js';
import { checkImage, copyOf, stage } from './staging.js';
import { pagesOf, type TexturePage } from './texture-page.js';

/** A texture's part of the page table. */
interface Entries {
  address: number;
  count: number;
  /** For the first of them. The rest are always resident. */
  pages: TexturePage[];
}

/** The options, with each choice of wrap and filter as its number. */
export function checkSampling(options: TextureOptions) {
  const choose = (name: keyof TextureOptions, choices: readonly string[]) =>
    choices.indexOf(checkChoice(name, options[name] ?? choices[0], choices));
  return {
    colorSpace: COLOR_SPACES[choose('colorSpace', COLOR_SPACES)],
    wrap: [choose('wrapU', WRAPS), choose('wrapV', WRAPS)],
    filters: [choose('magFilter', FILTERS), choose('minFilter', FILTERS), choose('mipFilter', MIP_FILTERS)],
  };
}

/** An image with its mip levels, and how it is sampled. Made by `scene.createTexture` or `scene.loadTexture`. */
export class Texture extends Shared {
  readonly colorSpace: (typeof COLOR_SPACES)[number];
  /** @internal */
  readonly address: number;
  private readonly wrap: number[];
  private readonly filters: number[];
  private entries: Entries | undefined;
  private blindUsers = 0;
  /** What the atlas can be filled from again: a copy of the image, or the means to read a file's first. */
  private source: Image | Pick<TiledImage, 'readFirst'> | undefined;
  private staging = { levels: 0, isWhole: true };

  /** @internal */
  constructor(store: SceneStore, image: Image | TiledImage, options: TextureOptions) {
    super(store, 'texture');
    const { colorSpace, wrap, filters } = checkSampling(options);
    this.colorSpace = colorSpace;
    this.wrap = wrap;
    this.filters = filters;
    this.address = store.tables.allocate(TEXTURE_QUADS);
    store.textures.add(this);
    try {
      if (Object(image).first) this.fill((image as TiledImage).first, image as TiledImage);
      else this.fill(image as Image);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Replaces the image, with one of any size. All of it is then resident, whatever the budget. */
  update(image: Image): void {
    this.check().fill(image);
  }

  /** @internal Code that places vertices or instances cannot ask for pages, so all are wanted while it has the texture. */
  addBlindUsers(count: number): void {
    const { pinned } = this.store.atlas.pager;
    this.blindUsers += count;
    for (const page of this.entries?.pages ?? []) pinned[this.blindUsers > 0 ? 'add' : 'delete'](page);
  }

  /** @internal Fills a new atlas. */
  async renew(): Promise<void> {
    const { source, store } = this;
    if (!source || !('readFirst' in source)) return source && this.stage(source);
    if (!this.staging.isWhole) store.atlas.pager.evictEach(this.entries?.pages ?? []);
    const image = await source
      .readFirst(store.signal)
      .catch((error) => (store.disposed ? undefined : Promise.reject(error)));
    if (image && this.source === source && !store.disposed) {
      this.stage(image);
      store.tables.touch(this.address, TEXTURE_QUADS);
    }
    if (image && 'close' in image) image.close();
  }

  /** @internal */
  protected free(): void {
    this.keep(undefined);
    this.store.textures.delete(this);
    this.release(this.entries);
    this.store.atlas.cancel(this.address);
    this.store.tables.free(this.address, TEXTURE_QUADS);
  }

  /** `image` is all of the texture, or the small level of `tiled`. */
  private fill(image: Image, tiled?: TiledImage): void {
    const { gpu, tables, atlas, streaming } = this.store;
    const given = checkImage(gpu, image);
    const size = tiled ?? image;
    const hasMips = MIP_FILTERS[this.filters[2]] !== 'none';
    // Smaller levels stand in for missing pages, whatever the filter.
    const levels = hasMips || tiled ? levelCountOf(size) : 1;
    const missingLevels = levelCountOf(size) - given;
    const tiles = tilesOf(size, levels);
    const entries: Entries = { address: tables.allocate(Math.ceil(tiles.length / 4)), count: tiles.length, pages: [] };
    const firstEntry = entries.address * 4;
    try {
      for (const [i, tile] of tiles.entries()) {
        if (tile.level < missingLevels) atlas.clear(firstEntry + i);
        else atlas.place(firstEntry + i, tile);
      }
    } catch (error) {
      this.release(entries);
      throw error;
    }
    this.release(this.entries);
    this.entries = entries;
    if (tiled) {
      const larger = tiles.filter(({ level }) => level < smallLevelOf(size));
      entries.pages = pagesOf(atlas, tiled, larger, firstEntry);
      if (missingLevels === 0) for (const page of entries.pages) page.state = 'resident';
      atlas.pager.add(entries.pages);
      streaming.share();
    }

    TextureRecord.write(tables, this.address, {
      size: [size.width, size.height],
      wrap: this.wrap,
      levels: hasMips ? levels : 1,
      srgb: Number(this.colorSpace === 'srgb'),
      filters: this.filters[0] | (this.filters[1] << 8) | (this.filters[2] << 16),
      firstPage: entries.pages[0]?.number ?? 0,
    });
    const starts = Array.from({ length: levels }, (_, i) => firstEntry + tiles.findIndex(({ level }) => level === i));
    tables.u32.set(starts, this.address * 4 + TextureRecord.words);
    tables.touch(this.address, TEXTURE_QUADS);
    this.staging = { levels: levels - missingLevels, isWhole: missingLevels === 0 };
    this.keep(tiled ? { readFirst: tiled.readFirst } : copyOf(image, this.source));
    this.stage(image);
  }

  private stage(image: Image): void {
    const { gpu, atlas } = this.store;
    atlas.cancel(this.address);
    atlas.queue(this.address, stage(gpu, image, this.staging.levels, this.colorSpace === 'srgb'));
  }

  private keep(source: Texture['source']): void {
    if (this.source && 'close' in this.source) this.source.close();
    this.source = source;
  }

  private release(entries: Entries | undefined): void {
    if (!entries) return;
    const { atlas, tables, streaming } = this.store;
    const { address, count, pages } = entries;
    atlas.pager.remove(pages);
    for (let i = 0; i < count; i++) atlas.clear(address * 4 + i);
    tables.free(address, Math.ceil(count / 4));
    if (pages.length > 0) streaming.share();
  }
}
