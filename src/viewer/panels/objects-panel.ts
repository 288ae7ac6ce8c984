import type { Entry } from '../tree/outline.js';
import { Tree } from '../tree/tree.js';
import { fill, h } from '../ui/dom.js';
import { counted } from '../ui/format.js';
import { icon } from '../ui/icons.js';
import { button } from '../ui/widgets.js';
import type { Tools } from '../workspace.js';

/** The tree under its search box. */
export function objectsPanel({ content: { outline }, objects, closed }: Tools): HTMLElement {
  const tree = new Tree(outline, objects);
  const input = h('input', {
    type: 'search',
    placeholder: 'Find by name or property',
    ariaLabel: 'Find an object',
    spellcheck: false,
  });
  const summary = h('div.summary', { role: 'status' });
  let searching = new AbortController();

  const show = (matches?: Entry[]) => {
    tree.showMatches(matches);
    if (!matches) return fill(summary, counted(outline.entries.length, 'node'));
    const selectAll = button('Select all', () => objects.select(matches.map(({ node }) => node)));
    fill(summary, h('span', {}, counted(matches.length, 'match', 'matches')), matches.length > 1 && selectAll);
  };
  const search = () => {
    searching.abort();
    searching = new AbortController();
    const signal = AbortSignal.any([searching.signal, closed]);
    const query = input.value.trim();
    if (!query) return show();
    outline.search(query, signal).then(show, (error) => signal.aborted || reportError(error));
  };
  input.oninput = search;
  input.onkeydown = (event) => {
    if (event.key !== 'Enter' && event.key !== 'ArrowDown') return;
    event.preventDefault();
    tree.element.focus();
    if (event.key === 'Enter' && tree.cursor) tree.choose(tree.cursor, event);
  };
  objects.picked.listen((node) => {
    const entry = outline.entryOf(node);
    if (!entry) return;
    if (tree.isFlat && !tree.has(entry)) {
      input.value = '';
      search();
    }
    tree.moveTo(entry);
  });
  show();
  return h('div.objects', {}, h('label.search', {}, icon('search'), input), summary, tree.element);
}
