/** How many holes of a request's own size class are tried before a larger class, in which any hole fits. */
const MAX_TRIES = 8;

/** Hands out ranges of a line that starts at 0. Holes are merged and reused, in constant time. */
export class RangeAllocator {
  /** One past the last unit in use. */
  end = 0;
  /** Units in holes. */
  wasted = 0;
  private readonly sizeByStart = new Map<number, number>();
  private readonly startByEnd = new Map<number, number>();
  /** Starts of holes, by the floor of the log2 of their size. Entries can be stale: `sizeByStart` has the truth. */
  private classes: number[][] = [];

  constructor(private readonly capacity: number) {}

  /** Forgets all holes, for an owner that has moved its ranges together. */
  reset(end: number): void {
    this.sizeByStart.clear();
    this.startByEnd.clear();
    this.classes = [];
    this.wasted = 0;
    this.end = end;
  }

  /** The start of `size` units, or undefined if there is no room. */
  allocate(size: number): number | undefined {
    const start = this.findHole(size);
    if (start === undefined) {
      if (this.end + size > this.capacity) return undefined;
      this.end += size;
      return this.end - size;
    }
    const rest = this.removeHole(start) - size;
    if (rest > 0) this.addHole(start + size, rest);
    return start;
  }

  free(start: number, size: number): void {
    const from = this.startByEnd.get(start) ?? start;
    const to = start + size + this.removeHole(start + size);
    this.removeHole(from);
    if (to < this.end) this.addHole(from, to - from);
    else this.end = from;
    if (this.sizeByStart.size === 0) this.classes = [];
  }

  private findHole(size: number): number | undefined {
    for (let sizeClass = classOf(size); sizeClass < this.classes.length; sizeClass++) {
      const starts = this.classes[sizeClass] ?? [];
      for (let i = starts.length - 1, tries = 0; i >= 0 && tries < MAX_TRIES; i--) {
        const start = starts[i];
        const holeSize = this.sizeByStart.get(start) ?? 0;
        const stale = classOf(holeSize) !== sizeClass;
        if (stale || holeSize >= size) starts.splice(i, 1);
        else tries++;
        if (!stale && holeSize >= size) return start;
      }
    }
    return undefined;
  }

  private addHole(start: number, size: number): void {
    this.wasted += size;
    this.sizeByStart.set(start, size);
    this.startByEnd.set(start + size, start);
    this.classes[classOf(size)] ??= [];
    this.classes[classOf(size)].push(start);
  }

  /** Returns the hole's size, or 0 if none starts there. */
  private removeHole(start: number): number {
    const size = this.sizeByStart.get(start) ?? 0;
    this.wasted -= size;
    if (this.sizeByStart.delete(start)) this.startByEnd.delete(start + size);
    return size;
  }
}

function classOf(size: number): number {
  return 31 - Math.clz32(size);
}
