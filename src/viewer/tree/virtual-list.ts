import { h } from '../ui/dom.js';

export interface Row<T> {
  element: HTMLElement;
  show(item: T, index: number): void;
}

/** Rows beyond each end of the window, so that a quick scroll shows no gap. */
const OVERSCAN = 8;

/** A scrolling list of rows of one height, with elements only for those in view. */
export class VirtualList<T> {
  readonly element: HTMLElement;
  items: readonly T[] = [];
  private readonly sheet = h('div.sheet', { role: 'none' });
  private readonly rows: Row<T>[] = [];
  /** An item to scroll to, once the list has a size. */
  private wanted: number | undefined;

  constructor(
    private readonly rowHeight: number,
    private readonly makeRow: () => Row<T>,
  ) {
    this.element = h('div.list', { onscroll: () => this.draw() }, this.sheet);
    this.element.style.setProperty('--row', `${rowHeight}px`);
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  get pageRows(): number {
    return Math.max(Math.floor(this.element.clientHeight / this.rowHeight), 1);
  }

  setItems(items: readonly T[]): void {
    this.items = items;
    this.sheet.style.height = `${items.length * this.rowHeight}px`;
    this.draw();
  }

  scrollTo(index: number): void {
    this.wanted = index;
    this.draw();
  }

  draw(): void {
    const { element, rows, rowHeight, items, wanted } = this;
    const height = element.clientHeight;
    if (height === 0) return;
    if (wanted !== undefined) {
      const top = wanted * rowHeight;
      const nearest = Math.min(Math.max(element.scrollTop, top + rowHeight - height), top);
      // A jump puts the row in the middle, among its neighbours.
      element.scrollTop = Math.abs(nearest - element.scrollTop) > rowHeight ? top - (height - rowHeight) / 2 : nearest;
      this.wanted = undefined;
    }
    const first = Math.max(Math.floor(element.scrollTop / rowHeight) - OVERSCAN, 0);
    while (rows.length < height / rowHeight + 2 * OVERSCAN) {
      const row = this.makeRow();
      rows.push(row);
      this.sheet.append(row.element);
    }
    rows.forEach((row, i) => {
      const index = first + i;
      row.element.hidden = index >= items.length;
      if (row.element.hidden) return;
      row.element.style.top = `${index * rowHeight}px`;
      row.show(items[index], index);
    });
  }
}
