import type { Heap } from '../gpu/heap.js';
import { type Hierarchy, LINK_WORDS } from './hierarchy.js';
import { CLEARNESS_SHIFT, Mark } from './layout.js';

/** Changes are uploaded in pages of two to this power of instances. */
const PAGE_SHIFT = 10;
const PAGE = 1 << PAGE_SHIFT;
const SEE_THROUGH = Mark.XRAY | (255 << CLEARNESS_SHIFT);
const [MARKS_CHANGED, COLORS_CHANGED] = [1, 2];

/** An object's 16 bits of `Mark`s, and its colour in 11, 11 and 10 bits. The default is zeros. */
export type PackedState = [marks: number, color: number];

/** Marks become `marks & keep | set`. The arrays have one value for all targets, or one for each. */
export interface Edit {
  keep: number;
  set: Uint16Array;
  colors?: Int32Array;
}

/**
 * The state of each node and each instance. Those of instances lie in the tables, apart from their records, so that a
 * change to all is a short upload: first all colours, then all marks. A scene that sets none has none.
 */
export class StateTable {
  address = 0;
  /** How many instances have a state here. Those past them have the default. */
  capacity = 0;
  private nodeMarks = new Uint16Array(0);
  private nodeColors = new Int32Array(0);
  private views = { marks: new Uint16Array(0), colors: new Int32Array(0) };
  private changedPages = new Uint8Array(0);
  private isChanged = false;
  /** All the marks that any instance has: of each page, and of all. */
  private pageMarks = new Uint16Array(0);
  private allMarks = 0;

  constructor(private readonly tables: Heap) {}

  get anySelected(): boolean {
    this.update();
    return (this.allMarks & Mark.SELECTED) !== 0;
  }

  get anySeeThrough(): boolean {
    this.update();
    return (this.allMarks & SEE_THROUGH) !== 0;
  }

  ofNode(node: number): PackedState {
    return [this.nodeMarks[node] ?? 0, this.nodeColors[node] ?? 0];
  }

  ofInstance(index: number): PackedState {
    const { marks, colors } = this.instances;
    return [marks[index] ?? 0, colors[index] ?? 0];
  }

  isSeeThrough(index: number): boolean {
    return index < this.capacity && (this.instances.marks[index] & SEE_THROUGH) !== 0;
  }

  /** Makes room for so many nodes and instances. */
  reserve(nodes: number, instances: number): void {
    if (nodes > this.nodeMarks.length) {
      this.nodeMarks = filled(new Uint16Array(nodes * 2), this.nodeMarks);
      this.nodeColors = filled(new Int32Array(nodes * 2), this.nodeColors);
    }
    if (instances <= this.capacity) return;
    const { tables, address, capacity } = this;
    const pages = Math.ceil(Math.max(instances, capacity * 1.25) / PAGE);
    const moved = tables.allocate(quadsFor(pages * PAGE));
    const old = this.instances;
    [this.address, this.capacity] = [moved, pages * PAGE];
    this.instances.marks.set(old.marks);
    this.instances.colors.set(old.colors);
    this.changedPages = filled(new Uint8Array(pages), this.changedPages);
    this.pageMarks = filled(new Uint16Array(pages), this.pageMarks);
    if (capacity > 0) tables.free(address, quadsFor(capacity));
  }

  /**
   * A target is a node with all below it, or the complement of an instance's index. There must be room for all. It is one
   * loop with no call in it, since it has 20 ns for an object.
   */
  edit({ links }: Hierarchy, targets: Int32Array, { keep, set, colors: given }: Edit): void {
    const { nodeMarks, nodeColors, changedPages } = this;
    const { marks, colors } = this.instances;
    // A bundler turns a module's constants into variables, which the loop would load again and again.
    const { PARENT, FIRST_CHILD, NEXT, FIRST_INSTANCE, INSTANCE_COUNT, STRIDE } = LINK_WORDS;
    const [pageShift, marksChanged, colorsChanged] = [PAGE_SHIFT, MARKS_CHANGED, COLORS_CHANGED];
    const [setStep, colorStep] = [Number(set.length > 1), Number(Number(given?.length) > 1)];
    const hasColor = given !== undefined;
    for (let i = 0; i < targets.length; i++) {
      const top = targets[i];
      const bits = set[i * setStep];
      const color = hasColor ? given[i * colorStep] : 0;
      let node = top;
      do {
        let index = ~top;
        let end = index + 1;
        if (top >= 0) {
          nodeMarks[node] = (nodeMarks[node] & keep) | bits;
          if (hasColor) nodeColors[node] = color;
          index = links[node * STRIDE + FIRST_INSTANCE];
          end = index + links[node * STRIDE + INSTANCE_COUNT];
          let next = links[node * STRIDE + FIRST_CHILD];
          for (; next === 0 && node !== top; node = links[node * STRIDE + PARENT]) {
            next = links[node * STRIDE + NEXT];
            if (next !== 0) break;
          }
          node = next;
        }
        for (; index < end; index++) {
          const edited = (marks[index] & keep) | bits;
          if (edited !== marks[index]) {
            marks[index] = edited;
            changedPages[index >> pageShift] |= marksChanged;
          }
          if (hasColor && color !== colors[index]) {
            colors[index] = color;
            changedPages[index >> pageShift] |= colorsChanged;
          }
        }
      } while (node > 0);
    }
    this.isChanged = true;
  }

  /** A new node starts with its parent's state. */
  inherit(node: number, parent: number): void {
    if (this.nodeMarks.length === 0) return;
    this.reserve(node + 1, 0);
    [this.nodeMarks[node], this.nodeColors[node]] = this.ofNode(parent);
  }

  /** And new instances with their node's. */
  give(node: number, first: number, count: number): void {
    if (!this.nodeMarks[node] || count === 0) return;
    this.reserve(0, first + count);
    this.fill(first, first + count, this.ofNode(node));
  }

  release(first: number, count: number): void {
    if (first < this.capacity) this.fill(first, Math.min(first + count, this.capacity), [0, 0]);
  }

  /** Tells the tables what has changed. */
  update(): void {
    if (!this.isChanged) return;
    const { tables, address, capacity, changedPages, pageMarks } = this;
    const words = tables.i32;
    const marksAt = address + capacity / 4;
    for (let page = 0; page < changedPages.length; page++)
      if (changedPages[page] & COLORS_CHANGED) tables.touch(address + (page * PAGE) / 4, PAGE / 4);
    for (let page = 0; page < changedPages.length; page++) {
      if (!(changedPages[page] & MARKS_CHANGED)) continue;
      const start = marksAt + (page * PAGE) / 8;
      let pairs = 0;
      for (let at = start * 4, end = at + PAGE / 2; at < end; at++) pairs |= words[at];
      pageMarks[page] = pairs | (pairs >> 16);
      tables.touch(start, PAGE / 8);
    }
    this.allMarks = pageMarks.reduce((all, marks) => all | marks, 0);
    changedPages.fill(0);
    this.isChanged = false;
  }

  private fill(first: number, end: number, [marks, color]: PackedState): void {
    this.instances.marks.fill(marks, first, end);
    this.instances.colors.fill(color, first, end);
    this.changedPages.fill(MARKS_CHANGED | COLORS_CHANGED, first >> PAGE_SHIFT, Math.ceil(end / PAGE));
    this.isChanged = true;
  }

  /** The tables move as they grow. */
  private get instances(): StateTable['views'] {
    const { address, capacity, views } = this;
    const { buffer } = this.tables.u32;
    if (views.colors.buffer !== buffer || views.colors.length !== capacity) {
      const colors = new Int32Array(buffer, address * 16, capacity);
      this.views = { colors, marks: new Uint16Array(buffer, address * 16 + colors.byteLength, capacity) };
    }
    return this.views;
  }
}

function quadsFor(instances: number): number {
  return (instances * 6) / 16;
}

function filled<T extends Uint8Array | Uint16Array | Int32Array>(array: T, start: T): T {
  array.set(start);
  return array;
}
