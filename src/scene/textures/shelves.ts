import { GUTTER } from '../../formats/tiles.js';
import { RangeAllocator } from '../../gpu/range-allocator.js';
import { ceilPowerOfTwo, type Size } from '../../gpu/sizes.js';
import { LAYER_SIZE, MAX_LAYERS } from './layout.js';

/** Smaller pages take a cell of this size, which keeps the kinds of shelf few. */
const MIN_CELL = 8;

/** A row across a layer, cut into cells of one size. */
interface Shelf {
  readonly layer: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  /** The x of each empty cell. */
  readonly free: number[];
  /** The shelves of this cell size that have room. */
  readonly open: Set<Shelf>;
}

export interface Cell {
  readonly shelf: Shelf;
  readonly x: number;
}

function cellSide(texels: number): number {
  return Math.max(ceilPowerOfTwo(texels), MIN_CELL) + 2 * GUTTER;
}

/** A page's share of its shelf. */
export function cellBytes({ width, height }: Size): number {
  return Math.ceil(LAYER_SIZE / Math.floor(LAYER_SIZE / cellSide(width))) * cellSide(height) * 4;
}

/** Finds room in the atlas for pages of any size up to a whole one. */
export class Shelves {
  private readonly layers: RangeAllocator[] = [];
  private readonly openBySize = new Map<string, Set<Shelf>>();

  get layerCount(): number {
    return this.layers.findLastIndex((rows) => rows.end > 0) + 1;
  }

  /** Room for a page and its gutter, or undefined if that would take more than `maxLayers`. */
  allocate(page: Size, maxLayers = MAX_LAYERS): Cell | undefined {
    const [width, height] = [cellSide(page.width), cellSide(page.height)];
    const open = this.openBySize.get(`${width}x${height}`) ?? new Set();
    this.openBySize.set(`${width}x${height}`, open);
    const shelf = open.values().next().value ?? this.addShelf(width, height, open, maxLayers);
    if (!shelf) return undefined;
    const x = shelf.free.pop() as number;
    if (shelf.free.length === 0) open.delete(shelf);
    return { shelf, x };
  }

  free({ shelf, x }: Cell): void {
    shelf.open.add(shelf);
    if (shelf.free.push(x) < Math.floor(LAYER_SIZE / shelf.width)) return;
    shelf.open.delete(shelf);
    this.layers[shelf.layer].free(shelf.y, shelf.height);
  }

  private addShelf(width: number, height: number, open: Set<Shelf>, maxLayers: number): Shelf | undefined {
    for (let layer = 0; layer < maxLayers; layer++) {
      this.layers[layer] ??= new RangeAllocator(LAYER_SIZE);
      const y = this.layers[layer].allocate(height);
      if (y === undefined) continue;
      const free = Array.from({ length: Math.floor(LAYER_SIZE / width) }, (_, i) => i * width);
      const shelf = { layer, y, width, height, free, open };
      open.add(shelf);
      return shelf;
    }
    return undefined;
  }
}

/** A cell as its entry in a page table. */
export function entryOf({ shelf, x }: Cell): number {
  return x | (shelf.y << 12) | (shelf.layer << 24);
}

export function originOf({ shelf, x }: Cell): number[] {
  return [x, shelf.y, shelf.layer];
}
