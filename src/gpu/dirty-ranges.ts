export interface Range {
  start: number;
  end: number;
}

const MIN_MERGE_COUNT = 1024;

/** The parts of a buffer that changed since its last upload. */
export class DirtyRanges {
  private ranges: Range[] = [];
  /** Merging when the list has doubled bounds it, however many changes come between two frames. */
  private mergeAt = MIN_MERGE_COUNT;

  get empty(): boolean {
    return this.ranges.length === 0;
  }

  add(start: number, end: number): void {
    const last = this.ranges.at(-1);
    if (last && start >= last.start && start <= last.end) last.end = Math.max(last.end, end);
    else if (this.ranges.push({ start, end }) >= this.mergeAt) this.merge();
  }

  /** Empties the list. The result is sorted, disjoint and cut off at `limit`. */
  take(limit: number): Range[] {
    this.merge();
    const ranges = this.ranges.filter((range) => range.start < limit);
    for (const range of ranges) range.end = Math.min(range.end, limit);
    this.ranges = [];
    return ranges;
  }

  private merge(): void {
    const merged: Range[] = [];
    for (const range of this.ranges.sort((a, b) => a.start - b.start)) {
      const last = merged.at(-1);
      if (last && range.start <= last.end) last.end = Math.max(last.end, range.end);
      else merged.push(range);
    }
    this.ranges = merged;
    this.mergeAt = Math.max(merged.length * 2, MIN_MERGE_COUNT);
  }
}
