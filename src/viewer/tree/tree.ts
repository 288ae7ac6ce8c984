import type { Objects } from '../tools/objects.js';
import { ancestorsOf, type Entry, type Outline } from './outline.js';
import { type RowHost, rowId, treeRow } from './tree-row.js';
import { VirtualList } from './virtual-list.js';

type Keys = Pick<MouseEvent, 'shiftKey' | 'ctrlKey' | 'metaKey'>;

const ROW_HEIGHT = matchMedia('(pointer: coarse)').matches ? 36 : 28;

/** The hierarchy, or a search's matches, as rows to choose from with the pointer or the keyboard. */
export class Tree implements RowHost {
  isFlat = false;
  cursor: Entry | undefined;
  /** Where a range starts. */
  private anchor: Entry | undefined;
  private readonly list = new VirtualList(ROW_HEIGHT, () => treeRow(this));
  readonly element = this.list.element;

  constructor(
    private readonly outline: Outline,
    private readonly objects: Objects,
  ) {
    Object.assign(this.element, { role: 'tree', ariaLabel: 'Objects', ariaMultiSelectable: true, tabIndex: 0 });
    this.element.onkeydown = (event) => this.onKey(event);
    objects.changed.listen(() => this.list.draw());
    this.showMatches(undefined);
  }

  /** Undefined goes back to the hierarchy. */
  showMatches(matches: Entry[] | undefined): void {
    this.isFlat = matches !== undefined;
    this.element.classList.toggle('flat', this.isFlat);
    this.list.setItems(matches ?? this.outline.unfolded());
    this.moveTo(matches || !this.cursor ? this.list.items[0] : this.cursor);
  }

  has(entry: Entry): boolean {
    return this.list.items.includes(entry);
  }

  /** Puts the cursor on an entry, and opens and scrolls whatever it takes to see it. */
  moveTo(entry: Entry | undefined): void {
    this.cursor = entry;
    this.element.setAttribute('aria-activedescendant', entry ? rowId(entry) : '');
    if (!entry) return;
    const closed = this.isFlat ? [] : ancestorsOf(entry).filter(({ isOpen }) => !isOpen);
    for (const above of closed) above.isOpen = true;
    if (closed.length > 0) this.list.setItems(this.outline.unfolded());
    this.list.scrollTo(this.list.items.indexOf(entry));
  }

  siblingCount({ parent }: Entry): number {
    return this.isFlat ? this.list.items.length : (parent?.childCount ?? this.outline.topCount);
  }

  isSelected({ node }: Entry): boolean {
    return this.objects.has(node);
  }

  isShown(entry: Entry): boolean {
    return this.objects.isShown(entry);
  }

  toggleShown(entry: Entry): void {
    this.objects.change({ visible: !this.isShown(entry) }, [entry.node]);
  }

  setOpen(entry: Entry, isOpen: boolean): void {
    entry.isOpen = isOpen;
    this.list.setItems(this.outline.unfolded());
    this.moveTo(entry);
  }

  choose(entry: Entry, { shiftKey, ctrlKey, metaKey }: Keys): void {
    const { items } = this.list;
    this.moveTo(entry);
    if (shiftKey && this.anchor && this.has(this.anchor)) {
      const [from, to] = [items.indexOf(this.anchor), items.indexOf(entry)].sort((a, b) => a - b);
      this.objects.select(items.slice(from, to + 1).map(({ node }) => node));
      return;
    }
    this.anchor = entry;
    this.objects.select([entry.node], ctrlKey || metaKey);
  }

  frame(): void {
    this.objects.frame();
  }

  private onKey(event: KeyboardEvent): void {
    const { cursor, list } = this;
    if (!cursor) return;
    const { items, pageRows } = list;
    const step = (by: number) => {
      this.anchor ??= cursor;
      const next = items[Math.min(Math.max(items.indexOf(cursor) + by, 0), items.length - 1)];
      if (event.shiftKey) this.choose(next, event);
      else this.moveTo(next);
    };
    const isBranch = cursor.childCount > 0 && !this.isFlat;
    const handlers: Record<string, () => unknown> = {
      ArrowDown: () => step(1),
      ArrowUp: () => step(-1),
      PageDown: () => step(pageRows),
      PageUp: () => step(-pageRows),
      End: () => step(items.length),
      Home: () => step(-items.length),
      ArrowRight: () => isBranch && (cursor.isOpen ? step(1) : this.setOpen(cursor, true)),
      ArrowLeft: () =>
        isBranch && cursor.isOpen ? this.setOpen(cursor, false) : this.isFlat || this.moveTo(cursor.parent ?? cursor),
      ' ': () => this.choose(cursor, event),
      Enter: () => {
        this.choose(cursor, event);
        this.frame();
      },
    };
    if (!Object.hasOwn(handlers, event.key)) return;
    event.preventDefault();
    handlers[event.key]();
  }
}
