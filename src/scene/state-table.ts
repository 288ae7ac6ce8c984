import type { Heap } from '../gpu/heap.js';
import { CLEARNESS_SHIFT, Mark } from './layout.js';

/** Changes are uploaded in pages of two to this power of instances. */
const PAGE_SHIFT = 10;
const SEE_THROUGH = Mark.XRAY | (255 << CLEARNESS_SHIFT);

/** Each of a state's two words becomes `word & keep | set`. */
export interface Edit {
  keepMarks: number;
  marks: number;
  keepColor: number;
  color: number;
}

/**
 * Two words for each node and each instance: its `Mark`s and its colour, both 0 by default. Those of instances lie
 * together in the tables, apart from their records, so that a change to all is a short upload. A scene that sets none has none.
 */
export class StateTable {
  address = 0;
  /** How many instances have words. Those past them have the default. */
  capacity = 0;
  /** How many instances are so. */
  selected = 0;
  seeThrough = 0;
  private nodeWords = new Int32Array(0);
  private dirtyPages = new Uint8Array(0);
  private isDirty = false;

  constructor(private readonly tables: Heap) {}

  ofNode(node: number): [marks: number, color: number] {
    return [this.nodeWords[node * 2] ?? 0, this.nodeWords[node * 2 + 1] ?? 0];
  }

  ofInstance(index: number): [marks: number, color: number] {
    const at = this.address * 4 + index * 2;
    return index < this.capacity ? [this.tables.i32[at], this.tables.i32[at + 1]] : [0, 0];
  }

  isSeeThrough(index: number): boolean {
    return index < this.capacity && (this.tables.i32[this.address * 4 + index * 2] & SEE_THROUGH) !== 0;
  }

  /** Call before editing any of so many nodes and instances. */
  reserve(nodes: number, instances: number): void {
    if (nodes * 2 > this.nodeWords.length) {
      const grown = new Int32Array(nodes * 3);
      grown.set(this.nodeWords);
      this.nodeWords = grown;
    }
    if (instances <= this.capacity) return;
    const { tables, address, capacity } = this;
    const pages = Math.ceil(Math.max(instances, capacity * 1.25) / 2 ** PAGE_SHIFT);
    this.address = tables.allocate(pages << (PAGE_SHIFT - 1));
    this.capacity = pages << PAGE_SHIFT;
    this.dirtyPages = new Uint8Array(pages);
    if (capacity === 0) return;
    tables.i32.copyWithin(this.address * 4, address * 4, address * 4 + capacity * 2);
    tables.free(address, capacity / 2);
  }

  editNode(node: number, { keepMarks, marks, keepColor, color }: Edit): void {
    const { nodeWords } = this;
    nodeWords[node * 2] = (nodeWords[node * 2] & keepMarks) | marks;
    nodeWords[node * 2 + 1] = (nodeWords[node * 2 + 1] & keepColor) | color;
  }

  editInstances(first: number, count: number, { keepMarks, marks, keepColor, color }: Edit): void {
    const words = this.tables.i32;
    for (let index = first, at = this.address * 4 + first * 2; index < first + count; index++, at += 2) {
      const oldMarks = words[at];
      const newMarks = (oldMarks & keepMarks) | marks;
      const newColor = (words[at + 1] & keepColor) | color;
      if (newMarks === oldMarks && newColor === words[at + 1]) continue;
      words[at] = newMarks;
      words[at + 1] = newColor;
      this.selected += (newMarks & Mark.SELECTED ? 1 : 0) - (oldMarks & Mark.SELECTED ? 1 : 0);
      this.seeThrough += (newMarks & SEE_THROUGH ? 1 : 0) - (oldMarks & SEE_THROUGH ? 1 : 0);
      this.dirtyPages[index >> PAGE_SHIFT] = 1;
      this.isDirty = true;
    }
  }

  /** A new node starts with its parent's state. */
  inherit(node: number, parent: number): void {
    if (this.nodeWords.length === 0) return;
    this.reserve(node + 1, 0);
    this.editNode(node, replacing(this.ofNode(parent)));
  }

  /** And new instances with their node's. */
  give(node: number, first: number, count: number): void {
    if (this.nodeWords.length === 0 || !this.ofNode(node).some(Boolean)) return;
    this.reserve(0, first + count);
    this.editInstances(first, count, replacing(this.ofNode(node)));
  }

  release(first: number, count: number): void {
    if (first < this.capacity) this.editInstances(first, Math.min(count, this.capacity - first), replacing([0, 0]));
  }

  /** Tells the tables what has changed. */
  update(): void {
    if (!this.isDirty) return;
    const quads = 1 << (PAGE_SHIFT - 1);
    const pages = this.dirtyPages;
    for (let page = pages.indexOf(1); page >= 0; page = pages.indexOf(1, page + 1))
      this.tables.touch(this.address + page * quads, quads);
    pages.fill(0);
    this.isDirty = false;
  }
}

function replacing([marks, color]: number[]): Edit {
  return { keepMarks: 0, marks, keepColor: 0, color };
}
