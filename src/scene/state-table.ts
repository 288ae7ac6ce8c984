import type { Heap } from '../gpu/heap.js';
import { type Links, nextWithin } from './hierarchy.js';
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

  /** A node with one instance has that one's state, and none of its own. */
  ofNode({ firstInstance, instanceCount }: Links, node: number): PackedState {
    if (instanceCount[node] === 1) return this.ofInstance(firstInstance[node]);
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

  /** A target is a node with all below it, or the complement of an instance's index. There must be room for all. */
  edit(links: Links, targets: Int32Array, { keep, set, colors: given }: Edit): void {
    const { marks, colors } = this.instances;
    const { changedPages } = this;
    const [setStep, colorStep] = [Number(set.length > 1), Number(Number(given?.length) > 1)];
    if (setStep + colorStep === 0) {
      this.editAlike(links, targets, keep, set[0], given?.[0]);
      return;
    }
    const { firstChild, firstInstance, instanceCount } = links;
    const changes = MARKS_CHANGED | (given ? COLORS_CHANGED : 0);
    for (let i = 0, shift = PAGE_SHIFT; i < targets.length; i++) {
      const target = targets[i];
      if (target >= 0 && (instanceCount[target] !== 1 || firstChild[target] !== 0)) {
        this.editAlike(links, targets.subarray(i, i + 1), keep, set[i * setStep], given?.[i * colorStep]);
        continue;
      }
      const index = target < 0 ? ~target : firstInstance[target];
      marks[index] = (marks[index] & keep) | set[i * setStep];
      if (given) colors[index] = given[i * colorStep];
      changedPages[index >> shift] |= changes;
    }
    this.isChanged = true;
  }

  /** Gives a node, and the instances that it has just got, a state. */
  give(links: Links, node: number, state: PackedState): void {
    if (this.nodeMarks.length === 0) return;
    const [first, count] = [links.firstInstance[node], links.instanceCount[node]];
    this.reserve(node + 1, state[0] ? first + count : 0);
    [this.nodeMarks[node], this.nodeColors[node]] = state;
    if (state[0] && count > 0) this.fill(first, first + count, state);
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

  /** It has 20 ns for an object, so instances that follow each other are written as one run. */
  private editAlike(links: Links, targets: Int32Array, keep: number, set: number, color: number | undefined): void {
    const { firstInstance, instanceCount } = links;
    let start = 0;
    let end = 0;
    for (let i = 0; i < targets.length; i++) {
      const top = targets[i];
      let node = top;
      do {
        const first = top < 0 ? ~top : firstInstance[node];
        const count = top < 0 ? 1 : instanceCount[node];
        if (count !== 1) {
          this.nodeMarks[node] = (this.nodeMarks[node] & keep) | set;
          if (color !== undefined) this.nodeColors[node] = color;
        }
        if (first !== end && count > 0) {
          this.editRun(start, end, keep, set, color);
          start = end = first;
        }
        end += count;
        node = top < 0 ? 0 : nextWithin(links, top, node);
      } while (node !== 0);
    }
    this.editRun(start, end, keep, set, color);
  }

  private editRun(start: number, end: number, keep: number, set: number, color: number | undefined): void {
    const { marks, colors } = this.views;
    if (editMarks(marks, start, end, keep, set)) this.noteChanges(start, end, MARKS_CHANGED);
    if (color !== undefined && editColors(colors, start, end, color)) this.noteChanges(start, end, COLORS_CHANGED);
  }

  private fill(first: number, end: number, [marks, color]: PackedState): void {
    this.instances.marks.fill(marks, first, end);
    this.instances.colors.fill(color, first, end);
    this.noteChanges(first, end, MARKS_CHANGED | COLORS_CHANGED);
  }

  private noteChanges(first: number, end: number, changes: number): void {
    const last = (end - 1) >> PAGE_SHIFT;
    for (let page = first >> PAGE_SHIFT; page <= last; page++) this.changedPages[page] |= changes;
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

/** These two return whether anything changed. */
function editMarks(marks: Uint16Array, start: number, end: number, keep: number, set: number): boolean {
  let flipped = 0;
  for (let i = start; i < end; i++) {
    const old = marks[i];
    const edited = (old & keep) | set;
    marks[i] = edited;
    flipped |= old ^ edited;
  }
  return flipped !== 0;
}

function editColors(colors: Int32Array, start: number, end: number, color: number): boolean {
  let flipped = 0;
  for (let i = start; i < end; i++) {
    flipped |= colors[i] ^ color;
    colors[i] = color;
  }
  return flipped !== 0;
}

function quadsFor(instances: number): number {
  return (instances * 6) / 16;
}

function filled<T extends Uint8Array | Uint16Array | Int32Array>(array: T, start: T): T {
  array.set(start);
  return array;
}
