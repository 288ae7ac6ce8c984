// Every command once, for its button, its key and the help sheet.
import type { IconName } from './ui/icons.js';
import type { Binding } from './ui/value.js';
import { button, iconButton, pressedWhen } from './ui/widgets.js';

export const COMMANDS = {
  open: ['O', 'Open', 'folder'],
  search: ['/', 'Find an object', 'search'],
  frame: ['F', 'Frame', 'frame'],
  hide: ['H', 'Hide', 'eyeOff'],
  isolate: ['I', 'Isolate', 'isolate'],
  xray: ['X', 'X-ray', 'xray'],
  xrayOthers: ['G', 'X-ray others', 'ghost'],
  showAll: ['U', 'Show all', 'eye'],
  measure: ['M', 'Measure', 'measure'],
  section: ['C', 'Section', 'section'],
  edges: ['L', 'Edges', 'cube'],
  fly: ['V', 'Fly', 'fly'],
  viewports: ['4', 'Four viewports', 'viewports'],
  turntable: ['T', 'Turntable', 'turntable'],
  play: ['K', 'Play', 'play'],
  screenshot: ['P', 'Save a screenshot', 'camera'],
  cancel: ['Escape', 'Deselect', 'close'],
  help: ['?', 'Help', 'help'],
} as const satisfies Record<string, [key: string, label: string, icon: IconName]>;

export type Command = keyof typeof COMMANDS;
/** Something to do, or to switch on and off. */
export type Action = (() => void) | Binding<boolean>;
export type Actions = Partial<Record<Command, Action>>;

export function perform(action: Action): void {
  if (typeof action === 'function') action();
  else action.set(!action.get());
}

export function commandButton(command: Command, action: Action, look: 'icon' | 'text' = 'icon'): HTMLButtonElement {
  const [key, label, symbol] = COMMANDS[command];
  const element = (look === 'icon' ? iconButton : button)(label, () => perform(action), symbol);
  Object.assign(element, { title: `${label} (${key})`, ariaLabel: label, ariaKeyShortcuts: key });
  return typeof action === 'function' ? element : pressedWhen(action, element);
}

/** Performs the command of a key, unless the key was meant for something else. */
export function performKey(event: KeyboardEvent, actions: Actions): void {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if ((event.target as Element).closest('dialog, select, input[type=search], input[type=url]')) return;
  const commands = Object.keys(COMMANDS) as Command[];
  const command = commands.find((name) => COMMANDS[name][0].toLowerCase() === event.key.toLowerCase());
  const action = command && actions[command];
  if (!action) return;
  // Escape also ends a drag.
  if (command !== 'cancel') event.preventDefault();
  perform(action);
}
