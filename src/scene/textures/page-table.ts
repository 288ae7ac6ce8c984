import type { Heap } from '../../gpu/heap.js';
import type { Size } from '../../gpu/sizes.js';
import { NO_PAGE } from './layout.js';
import { type Cell, cellBytes, entryOf, Shelves } from './shelves.js';

/** Gives tiles cells in the atlas, and writes their entries. An entry is named by its word address in the tables. */
export class PageTable {
  /** Of all cells. */
  bytes = 0;
  /** `repack` replaces it, and leaves the old one as it was. */
  placed = new Map<number, { tile: Size; cell: Cell }>();
  private shelves = new Shelves();

  constructor(private readonly tables: Heap) {}

  get layerCount(): number {
    return this.shelves.layerCount;
  }

  /** Returns whether there was room. */
  place(entry: number, tile: Size, maxLayers?: number): boolean {
    const cell = this.shelves.allocate(tile, maxLayers);
    if (!cell) return false;
    this.placed.set(entry, { tile, cell });
    this.bytes += cellBytes(tile);
    this.write(entry, entryOf(cell));
    return true;
  }

  /** The entry need not have a cell. */
  clear(entry: number): void {
    const found = this.placed.get(entry);
    this.write(entry, NO_PAGE);
    if (!found) return;
    this.placed.delete(entry);
    this.bytes -= cellBytes(found.tile);
    this.shelves.free(found.cell);
  }

  /** Gives every tile a new cell, with no holes between them. The tallest shelves come first. */
  repack(): void {
    const all = [...this.placed].sort(([, a], [, b]) => b.cell.shelf.height - a.cell.shelf.height);
    [this.placed, this.shelves, this.bytes] = [new Map(), new Shelves(), 0];
    for (const [entry, { tile }] of all) this.place(entry, tile);
  }

  private write(entry: number, value: number): void {
    this.tables.u32[entry] = value;
    this.tables.touch(entry >> 2, 1);
  }
}
