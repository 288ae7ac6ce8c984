import { DrawlessError } from '../../errors.js';
import type { Image } from '../../formats/model-data.js';
import { GUTTER, levelCountOf, PAGE_SIZE, tilesOf } from '../../formats/tiles.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Size } from '../../gpu/sizes.js';
import { Pager } from '../paging/pager.js';
import type { PagedMemory } from '../paging/streaming.js';
import type { SceneStore } from '../store.js';
import { type AtlasBindings, AtlasTexture } from './atlas-texture.js';
import { LAYER_BYTES, LAYER_SIZE, MAX_LAYERS } from './layout.js';
import { PageTable } from './page-table.js';
import { type Cell, cellBytes, originOf } from './shelves.js';
import { maxStagedSide, recordFilling, type Staged, stage } from './staging.js';
import type { TexturePage } from './texture-page.js';
import { Wants } from './wants.js';

/** Priorities are whole mip levels, so a resident page wins only a tie. */
const STICKINESS = 0.5;
const SHELF_BYTES = LAYER_SIZE * (PAGE_SIZE + 2 * GUTTER) * 4;

/** The array texture that holds a scene's pages. It follows the number of layers in use, up and down, to its ceiling. */
export class Atlas implements PagedMemory {
  readonly pager: Pager;
  readonly table: PageTable;
  readonly wants: Wants;
  readonly grain = LAYER_BYTES;
  readonly maxBytes = MAX_LAYERS * LAYER_BYTES;
  /** The rest is for shelves that are partly filled. */
  readonly density = 0.95;
  /** What those have turned out to need beyond that. */
  private slack = 0;
  private maxLayers = MAX_LAYERS;
  /** For images that are being decoded to be resident whole. */
  private reserved = 0;
  private wasPaged = false;
  /** Images that wait for the next frame, by their texture's address; and tiles, by their entry. */
  private readonly images = new Map<number, Staged>();
  private readonly tiles = new Map<number, Staged>();
  private current: AtlasTexture | undefined;
  private readonly gpu: Gpu;

  constructor(private readonly store: SceneStore) {
    this.gpu = store.gpu;
    this.pager = new Pager(store.streaming.onFailure, STICKINESS);
    this.table = new PageTable(store.tables);
    this.wants = new Wants(store.gpu);
    store.streaming.memories.push(this);
  }

  get fixedBytes(): number {
    return this.table.bytes - this.pager.bytes + this.slack;
  }

  get wantsBytes(): number {
    return this.wants.bytes;
  }

  /** Whether sampling must allow for missing pages. It then stays so while there are pages, to spare compiling again. */
  get isPaged(): boolean {
    const { isComplete, isDue, wholeBytes } = this.pager;
    this.wasPaged = wholeBytes > 0 && (this.wasPaged || !isComplete || isDue);
    return this.wasPaged;
  }

  setCeiling(bytes: number): void {
    this.maxLayers = Math.floor(bytes / LAYER_BYTES) || MAX_LAYERS;
    if (bytes === 0) this.slack = 0;
  }

  takeWants(into: GPUBuffer): void {
    this.wants.take(into);
  }

  /** If the budget has room for all of these images, holds it until the function that it returns is called. */
  reserve(images: Size[]): (() => void) | undefined {
    if (images.some(({ width, height }) => Math.max(width, height) > maxStagedSide(this.gpu))) return undefined;
    const tiles = images.flatMap((image) => tilesOf(image, levelCountOf(image)));
    const bytes = tiles.reduce((sum, tile) => sum + cellBytes(tile), 0);
    const layers = Math.max(Math.floor(this.store.streaming.mostFor(this) / LAYER_BYTES), 1);
    const needed = this.fixedBytes + (this.pager.wholeBytes + this.reserved + bytes) / this.density;
    if (needed > layers * LAYER_BYTES) return undefined;
    this.reserved += bytes;
    return () => (this.reserved -= bytes);
  }

  /** Finds a tile a cell, whatever the ceiling. */
  place(entry: number, tile: Size): void {
    if (!this.table.place(entry, tile))
      throw new DrawlessError('limit', `The scene's textures fill all ${MAX_LAYERS} layers of the atlas`);
  }

  clear(entry: number): void {
    this.table.clear(entry);
    this.drop(this.tiles, entry);
  }

  /** Has the next frame fill the resident pages of the texture at `address`, in the levels that `staged` has. */
  queue(address: number, staged: Staged): void {
    this.images.set(address, staged);
  }

  cancel(address: number): void {
    this.drop(this.images, address);
  }

  install(page: TexturePage, image: Image, isLastTry: boolean): boolean {
    const { entry, tile } = page;
    if (isLastTry) this.place(entry, tile);
    else if (!this.table.place(entry, tile, this.maxLayers)) return false;
    this.tiles.set(entry, stage(this.gpu, image, 1, false));
    if ('close' in image) image.close();
    if (this.pager.pinned.has(page)) for (const updater of this.store.updaters) updater.invalidate();
    return true;
  }

  /** Gets within the ceiling, and sizes the texture. Call in the open frame, before the tables are flushed. */
  arrange(): void {
    const { table, pager, current: old } = this;
    const before = table.placed;
    while (table.layerCount > this.maxLayers && table.bytes < this.maxLayers * LAYER_BYTES) {
      table.repack();
      if (table.layerCount <= this.maxLayers) break;
      this.slack += SHELF_BYTES / 2;
      this.store.streaming.share();
      pager.trim();
    }
    const layers = this.layersFor(table.layerCount);
    if (layers !== old?.layers || table.placed !== before) {
      this.current = new AtlasTexture(this.gpu, layers);
      if (old) this.current.takeOver(old, before, table.placed);
      this.gpu.frames.retire(old?.texture);
    }
    this.wants.resize(this.isPaged ? pager.pages.length : 0);
  }

  /** Writes the pages that wait. `tables` must be up to date. */
  flush(tables: GPUBuffer): AtlasBindings {
    const { gpu, images, tiles } = this;
    const current = this.current as AtlasTexture;
    if (images.size > 0) recordFilling(gpu, images, { tables, atlas: current.bindings.atlas });
    for (const [entry, { texture }] of tiles)
      current.copy({ texture }, originOf(this.table.placed.get(entry)?.cell as Cell), [texture.width, texture.height]);
    for (const waiting of [images, tiles]) for (const { bytes } of waiting.values()) gpu.recorder.uploadBytes += bytes;
    this.dropAll();
    return current.bindings;
  }

  dispose(): void {
    this.dropAll();
    this.wants.resize(0);
    this.gpu.frames.retire(this.current?.texture);
    this.current = undefined;
  }

  /** Growing holds the old texture and the new at once, so while pages stream it goes up by fours, to the ceiling. */
  private layersFor(needed: number): number {
    const layers = this.current?.layers ?? 0;
    const most = Math.max(this.maxLayers, needed);
    let step = most;
    while (step > 1 && Math.ceil(step / 4) >= needed) step = Math.ceil(step / 4);
    if (needed > layers) return this.isPaged ? step : Math.min(Math.max(needed, Math.floor(layers * 1.25)), most);
    const enough = this.isPaged ? step : needed;
    return layers > most || enough * 2 < layers ? enough : layers;
  }

  private drop(waiting: Map<number, Staged>, key: number): void {
    this.gpu.frames.retire(waiting.get(key)?.texture);
    waiting.delete(key);
  }

  private dropAll(): void {
    for (const waiting of [this.images, this.tiles]) for (const key of waiting.keys()) this.drop(waiting, key);
  }
}
