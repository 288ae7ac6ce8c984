import type { SceneNode } from 'drawless';
import { counted } from '../ui/format.js';
import { inSlices } from './slices.js';

export interface Entry {
  node: SceneNode;
  label: string;
  parent: Entry | undefined;
  depth: number;
  /** Its place in `entries`, and that of the first entry after it that is not below it. */
  index: number;
  end: number;
  /** Among its siblings, from 1. */
  position: number;
  childCount: number;
  isOpen: boolean;
  /** What a search looks in. It is made by the first search. */
  text?: string;
}

/** Of a node's extras, a search reads this many characters. */
const MAX_SEARCHED_EXTRAS = 2000;

/** The scene's hierarchy as one list, each node before those below it. */
export class Outline {
  readonly entries: Entry[] = [];
  topCount = 0;
  private readonly byNode = new Map<SceneNode, Entry>();

  /** `labels` names nodes that have no name of their own. */
  static async of(tops: SceneNode[], labels: Map<SceneNode, string>, signal: AbortSignal): Promise<Outline> {
    const outline = new Outline();
    const { entries, byNode } = outline;
    outline.topCount = tops.length;
    const stack: { parent?: Entry; children: SceneNode[]; next: number }[] = [{ children: tops, next: 0 }];
    await inSlices(() => {
      const level = stack[stack.length - 1];
      const { parent } = level;
      const node = level.children[level.next++];
      const index = entries.length;
      if (!node) {
        if (parent) parent.end = index;
        stack.pop();
        return stack.length > 0;
      }
      const { children } = node;
      const childCount = children.length;
      const label = node.name || labels.get(node) || describe(node, childCount, index);
      const depth = stack.length - 1;
      // What is alone at the top would be the whole tree, in one row.
      const isOpen = level.children.length === 1 && (parent?.isOpen ?? true);
      const entry = { node, label, parent, depth, index, end: index + 1, position: level.next, childCount, isOpen };
      entries.push(entry);
      byNode.set(node, entry);
      if (childCount > 0) stack.push({ parent: entry, children, next: 0 });
      return true;
    }, signal);
    return outline;
  }

  entryOf(node: SceneNode): Entry | undefined {
    return this.byNode.get(node);
  }

  /** The entries with nothing closed above them. */
  unfolded(): Entry[] {
    const rows = [];
    for (let entry = this.entries[0]; entry; entry = this.entries[entry.isOpen ? entry.index + 1 : entry.end])
      rows.push(entry);
    return rows;
  }

  /** The entries that have every word of `query` in their name or extras, in any case. */
  async search(query: string, signal: AbortSignal): Promise<Entry[]> {
    const words = query.toLowerCase().split(/\s+/);
    const found: Entry[] = [];
    let next = 0;
    await inSlices(() => {
      const entry = this.entries[next++];
      if (!entry) return false;
      entry.text ??= searchedText(entry);
      const { text } = entry;
      if (words.every((word) => text.includes(word))) found.push(entry);
      return true;
    }, signal);
    return found;
  }
}

/** From the top down. */
export function ancestorsOf({ parent }: Entry): Entry[] {
  const ancestors = [];
  for (let above = parent; above; above = above.parent) ancestors.push(above);
  return ancestors.reverse();
}

function describe(node: SceneNode, childCount: number, index: number): string {
  if ('settings' in node) return 'Light';
  if ('count' in node) return counted(node.count as number, 'copy', 'copies');
  return `${childCount > 0 ? 'Group' : 'Object'} ${index + 1}`;
}

function searchedText({ label, node: { extras } }: Entry): string {
  return `${label} ${JSON.stringify(extras)?.slice(0, MAX_SEARCHED_EXTRAS) ?? ''}`.toLowerCase();
}
