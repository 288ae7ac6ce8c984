import { checkChoice } from '../../check.js';
import { DrawlessError } from '../../errors.js';
import {
  COLOR_SPACES,
  FILTERS,
  type Image,
  MIP_FILTERS,
  type TextureOptions,
  WRAPS,
} from '../../formats/model-data.js';
import { Shared } from '../shared.js';
import type { SceneStore } from '../store.js';
import { MAX_LAYERS, PAGE_SIZE, TEXTURE_QUADS, TextureRecord } from './layout.js';
import { type Cell, entryOf } from './shelves.js';
import { checkImage, levelSize, stage } from './staging.js';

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
  private cells: Cell[] = [];
  private pageTable = 0;

  /** @internal */
  constructor(store: SceneStore, image: Image, options: TextureOptions) {
    super(store, 'texture');
    const { colorSpace, wrap, filters } = checkSampling(options);
    this.colorSpace = colorSpace;
    this.wrap = wrap;
    this.filters = filters;
    this.address = store.tables.allocate(TEXTURE_QUADS);
    try {
      this.update(image);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Replaces the image, with one of any size. */
  update(image: Image): void {
    const { gpu, tables, atlas } = this.check().store;
    const fullChain = checkImage(gpu, image);
    const levels = MIP_FILTERS[this.filters[2]] === 'none' ? 1 : fullChain;
    const { cells, firstPages } = this.allocatePages(image, levels);
    this.releasePages();
    this.cells = cells;
    this.pageTable = tables.allocate(Math.ceil(cells.length / 4));

    const { u32 } = tables;
    const at = this.address * 4;
    const isSrgb = this.colorSpace === 'srgb';
    u32.set(cells.map(entryOf), this.pageTable * 4);
    u32.set([image.width, image.height], at + TextureRecord.at.size);
    u32.set(this.wrap, at + TextureRecord.at.wrap);
    u32[at + TextureRecord.at.levels] = levels;
    u32[at + TextureRecord.at.srgb] = Number(isSrgb);
    u32[at + TextureRecord.at.filters] = this.filters[0] | (this.filters[1] << 8) | (this.filters[2] << 16);
    u32.set(
      firstPages.map((page) => this.pageTable * 4 + page),
      at + TextureRecord.words,
    );
    tables.touch(this.address, TEXTURE_QUADS);
    atlas.queue(this.address, stage(gpu, image, levels, isSrgb));
  }

  /** @internal */
  protected free(): void {
    this.releasePages();
    this.store.tables.free(this.address, TEXTURE_QUADS);
  }

  private allocatePages(image: Image, levels: number): { cells: Cell[]; firstPages: number[] } {
    const { shelves } = this.store.atlas;
    const cells: Cell[] = [];
    const firstPages: number[] = [];
    for (let level = 0; level < levels; level++) {
      const [width, height] = levelSize(image, level);
      firstPages.push(cells.length);
      for (let y = 0; y < height; y += PAGE_SIZE) {
        for (let x = 0; x < width; x += PAGE_SIZE) {
          const cell = shelves.allocate(Math.min(width - x, PAGE_SIZE), Math.min(height - y, PAGE_SIZE));
          if (!cell) {
            for (const taken of cells) shelves.free(taken);
            throw new DrawlessError('limit', `The scene's textures fill all ${MAX_LAYERS} layers of the atlas`);
          }
          cells.push(cell);
        }
      }
    }
    return { cells, firstPages };
  }

  private releasePages(): void {
    const { atlas, tables } = this.store;
    atlas.cancel(this.address);
    for (const cell of this.cells) atlas.shelves.free(cell);
    if (this.cells.length > 0) tables.free(this.pageTable, Math.ceil(this.cells.length / 4));
  }
}
