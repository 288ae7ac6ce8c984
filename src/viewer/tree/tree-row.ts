import { h } from '../ui/dom.js';
import { compact } from '../ui/format.js';
import { icon } from '../ui/icons.js';
import type { Entry } from './outline.js';
import type { Row } from './virtual-list.js';

/** What a row asks of its tree. */
export interface RowHost {
  /** Whether the rows are a search's matches, with no hierarchy. */
  readonly isFlat: boolean;
  readonly cursor: Entry | undefined;
  siblingCount(entry: Entry): number;
  isSelected(entry: Entry): boolean;
  isShown(entry: Entry): boolean;
  choose(entry: Entry, keys: MouseEvent): void;
  frame(): void;
  setOpen(entry: Entry, isOpen: boolean): void;
  toggleShown(entry: Entry): void;
}

/** Deeper rows are indented no further, so that their names stay in view. */
const MAX_INDENT = 10;

export function rowId({ index }: Entry): string {
  return `object-${index}`;
}

export function treeRow(tree: RowHost): Row<Entry> {
  let entry: Entry;
  const twisty = h('span.twisty', {}, icon('chevron'));
  const name = h('span.name');
  const note = h('span.note');
  const eye = h('span.eye', { title: 'Hide or show' }, icon('eye'), icon('eyeOff'));
  const element = h('div.tree-row', { role: 'treeitem' }, twisty, name, note, eye);
  const isOn = (part: Element, { target }: Event) => part.contains(target as Node);

  element.onclick = (event) => {
    if (isOn(eye, event)) tree.toggleShown(entry);
    else if (isOn(twisty, event) && element.ariaExpanded) tree.setOpen(entry, !entry.isOpen);
    else tree.choose(entry, event);
  };
  element.ondblclick = (event) => {
    if (!isOn(eye, event) && !isOn(twisty, event)) tree.frame();
  };

  const show = (shown: Entry, index: number) => {
    entry = shown;
    const { isFlat } = tree;
    const { label, childCount } = entry;
    const depth = isFlat ? 0 : entry.depth;
    const isShown = tree.isShown(entry);
    Object.assign(element, {
      id: rowId(entry),
      ariaLabel: label,
      ariaDescription: isShown ? null : 'hidden',
      ariaLevel: depth + 1,
      ariaPosInSet: isFlat ? index + 1 : entry.position,
      ariaSetSize: tree.siblingCount(entry),
      ariaExpanded: childCount > 0 && !isFlat ? entry.isOpen : null,
      ariaSelected: tree.isSelected(entry),
    });
    element.style.setProperty('--depth', String(Math.min(depth, MAX_INDENT)));
    element.classList.toggle('cursor', entry === tree.cursor);
    element.classList.toggle('unseen', !isShown);
    name.textContent = name.title = label;
    note.textContent = isFlat ? (entry.parent?.label ?? '') : childCount > 0 ? compact(childCount) : '';
  };
  return { element, show };
}
