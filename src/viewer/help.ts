import { COMMANDS } from './commands.js';
import { showDialog } from './ui/dialog.js';
import { h } from './ui/dom.js';
import { type Fact, facts, group } from './ui/widgets.js';

const GESTURES: Record<string, Fact[]> = {
  Mouse: [
    ['Orbit about a point', 'Drag'],
    ['Pan', 'Right or middle drag'],
    ['Zoom to the cursor', 'Wheel'],
    ['Select', 'Click'],
    ['Add to the selection', 'Ctrl + click'],
    ['Select a rectangle', 'Shift + drag'],
    ['Frame a part', 'Double click'],
  ],
  Touch: [
    ['Orbit', 'One finger'],
    ['Pan and zoom', 'Two fingers'],
    ['Select', 'Tap'],
    ['Frame a part', 'Double tap'],
  ],
  'Keys in the picture': [
    ['Orbit', 'Arrow keys'],
    ['Pan', 'Shift + arrow keys'],
    ['Zoom', '+ −'],
  ],
  Flying: [
    ['Look around', 'Drag'],
    ['Move', 'W A S D'],
    ['Down and up', 'Q E'],
    ['Faster', 'Shift'],
  ],
  'Object tree': [
    ['Move, open and close', 'Arrow keys'],
    ['Select', 'Space'],
    ['Select and frame', 'Enter, or double click'],
  ],
};

export function showHelp(): void {
  const keys = Object.values(COMMANDS).map(([key, label]) =>
    h('div', {}, h('dt', {}, label), h('dd', {}, h('kbd', {}, key))),
  );
  const gestures = Object.entries(GESTURES).map(([title, list]) => group(title, facts(list)));
  showDialog(
    'Gestures and keys',
    h('div.help', {}, h('div', {}, ...gestures), group('Keys', h('dl.facts', {}, ...keys))),
  );
}
