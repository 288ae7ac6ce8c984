import { RangeAllocator } from '../../gpu/range-allocator.js';
import { ceilPowerOfTwo } from '../../gpu/sizes.js';
import { GUTTER, LAYER_SIZE, MAX_LAYERS } from './layout.js';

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

/** Finds room in the atlas for pages of any size up to a whole one. */
export class Shelves {
  private readonly layers: RangeAllocator[] = [];
  private readonly openBySize = new Map<string, Set<Shelf>>();

  get layerCount(): number {
    return this.layers.findLastIndex((rows) => rows.end > 0) + 1;
  }

  /** Room for a page of this many texels and its gutter, or undefined if the atlas is full. */
  allocate(pageWidth: number, pageHeight: number): Cell | undefined {
    const [width, height] = [pageWidth, pageHeight].map(
      (size) => Math.max(ceilPowerOfTwo(size), MIN_CELL) + 2 * GUTTER,
    );
    const open = this.openBySize.get(`${width}x${height}`) ?? new Set();
    this.openBySize.set(`${width}x${height}`, open);
    const shelf = open.values().next().value ?? this.addShelf(width, height, open);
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

  private addShelf(width: number, height: number, open: Set<Shelf>): Shelf | undefined {
    for (let layer = 0; layer < MAX_LAYERS; layer++) {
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
