import type { Panel } from '../preferences.js';
import { NARROW } from '../preferences.js';
import { h } from '../ui/dom.js';
import type { IconName } from '../ui/icons.js';
import { field } from '../ui/value.js';
import { button } from '../ui/widgets.js';
import type { Tools } from '../workspace.js';
import { detailsPanel } from './details-panel.js';
import { lookPanel } from './look-panel.js';
import { objectsPanel } from './objects-panel.js';
import { speedPanel } from './speed-panel.js';
import { toolsPanel } from './tools-panel.js';

const PANELS: Record<Panel, [label: string, icon: IconName, make: (tools: Tools) => HTMLElement]> = {
  objects: ['Objects', 'objects', objectsPanel],
  details: ['Details', 'details', detailsPanel],
  tools: ['Tools', 'section', toolsPanel],
  look: ['Look', 'look', lookPanel],
  speed: ['Speed', 'speed', speedPanel],
};

/** The panels and their tabs. The style sheets put them beside the picture, or under it on a narrow screen. */
export function sidebar(tools: Tools): HTMLElement[] {
  const open = field(tools.preferences, 'panel');
  const tabs = h('nav.tabs', { ariaLabel: 'Panels' });
  const panels = (Object.keys(PANELS) as Panel[]).map((name) => {
    const [label, symbol, make] = PANELS[name];
    const tab = button(label, () => open.set(open.get() === name && NARROW.matches ? undefined : name), symbol);
    const panel = h('aside.panel', { ariaLabel: label }, make(tools));
    tab.dataset.panel = panel.dataset.panel = name;
    tabs.append(tab);
    open.watch((now) => {
      tab.ariaExpanded = String(now === name);
      panel.classList.toggle('open', now === name);
    });
    return panel;
  });
  // A tablet that is turned has room for a panel beside the tree.
  const onResize = () => !NARROW.matches && (open.get() ?? 'objects') === 'objects' && open.set('details');
  NARROW.addEventListener('change', onResize, { signal: tools.closed });
  return [tabs, ...panels];
}
