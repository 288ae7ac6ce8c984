// What users set on objects besides their place and material, and how a change reaches many at once.
import { checkChoice, checkNumber, checkNumbers, invalid } from '../check.js';
import type { Vec3 } from '../geometry/bounds.js';
import { CLEARNESS_SHIFT, Mark } from './layout.js';
import { ROOT } from './node-table.js';
import type { Edit } from './state-table.js';
import type { SceneStore } from './store.js';

export interface ObjectState {
  visible: boolean;
  /** Linear RGB from 0 to 1, in place of the base colour and its texture. Null is the material's own. */
  color: Vec3 | null;
  /** Multiplies the material's. */
  opacity: number;
  /** A faint ghost, which casts no shadow and which picking looks through. */
  xray: boolean;
  /** Tinted and outlined. */
  selected: boolean;
}

/** With a list of objects, `color` can hold three numbers and `opacity` one for each of them. */
export interface StateChanges extends Partial<Omit<ObjectState, 'color' | 'opacity'>> {
  color?: ArrayLike<number> | null;
  opacity?: number | ArrayLike<number>;
}

/** In place of a copy: the node, and all below it. */
export const WHOLE = -1;

const FLAGS = { visible: Mark.HIDDEN, xray: Mark.XRAY, selected: Mark.SELECTED } as const;
const CLEARNESS = 255 << CLEARNESS_SHIFT;

const isShare = (value: number) => value >= 0 && value <= 1;
const clearnessOf = (opacity: number) => (255.5 - opacity * 255) << CLEARNESS_SHIFT;
const rootOf = (share: number) => (Math.sqrt(share) * 1023 + 0.5) | 0;

/** The roots of the channels in ten bits each, and a bit above them that keeps it from 0. */
function packColor(colors: ArrayLike<number>, at: number): number {
  return rootOf(colors[at]) | (rootOf(colors[at + 1]) << 10) | (rootOf(colors[at + 2]) << 20) | (1 << 30);
}

export function stateFrom([marks, color]: number[]): ObjectState {
  return {
    visible: !(marks & Mark.HIDDEN),
    color: color ? ([0, 10, 20].map((shift) => (((color >> shift) & 1023) / 1023) ** 2) as Vec3) : null,
    opacity: 1 - ((marks & CLEARNESS) >> CLEARNESS_SHIFT) / 255,
    xray: (marks & Mark.XRAY) !== 0,
    selected: (marks & Mark.SELECTED) !== 0,
  };
}

/** Numbers from 0 to 1, as many as one of `lengths`. */
function checkShares(name: string, values: ArrayLike<number>, ...lengths: number[]): void {
  if (!lengths.includes(values.length) || !ArrayBuffer.isView(values)) checkNumbers(name, values, ...new Set(lengths));
  for (let i = 0; i < values.length; i++) if (!isShare(values[i])) checkNumber(`${name}[${i}]`, values[i], 0, 1);
}

/** The edit for all objects, and the values that differ among `count` of them. */
function parse({ color, opacity, ...flags }: StateChanges, count: number) {
  const edit: Edit = { keepMarks: -1, marks: 0, keepColor: color === undefined ? -1 : 0, color: 0 };
  for (const [name, value] of Object.entries(flags)) {
    if (!Object.hasOwn(FLAGS, name)) throw invalid(`${name} is not one of visible, color, opacity, xray and selected`);
    if (value === undefined) continue;
    const bit = FLAGS[name as keyof typeof FLAGS];
    edit.keepMarks &= ~bit;
    if (checkChoice(name, value, [true, false]) !== (bit === Mark.HIDDEN)) edit.marks |= bit;
  }
  if (color !== undefined && color !== null) checkShares('color', color, 3, count * 3);
  if (color?.length === 3) edit.color = packColor(color, 0);
  const opacities = typeof opacity === 'object' && opacity ? opacity : undefined;
  if (opacities) checkShares('opacity', opacities, count);
  else if (opacity !== undefined) edit.marks |= clearnessOf(checkNumber('opacity', opacity as number, 0, 1));
  if (opacity !== undefined) edit.keepMarks &= ~CLEARNESS;
  return { edit, colors: color?.length === 3 ? undefined : color, opacities };
}

/** `targets` has two numbers for each object: its node, and its copy or `WHOLE`. It changes all, or throws and changes none. */
export function changeStates(store: SceneStore, changes: StateChanges, targets: ArrayLike<number>): void {
  if (typeof changes !== 'object' || !changes) throw invalid('setState takes an object, such as { visible: false }');
  const { nodes, states } = store;
  const { edit, colors, opacities } = parse(changes, targets.length / 2);
  if (targets.length === 0) return;
  states.reserve(nodes.info.length, store.instances.end);
  for (let i = 0; i < targets.length / 2; i++) {
    if (colors) edit.color = packColor(colors, i * 3);
    if (opacities) edit.marks = (edit.marks & ~CLEARNESS) | clearnessOf(opacities[i]);
    const top = targets[i * 2];
    const copy = targets[i * 2 + 1];
    if (copy !== WHOLE) {
      states.editInstances(nodes.firstInstanceOf(top) + copy, 1, edit);
      continue;
    }
    let node = top;
    do {
      states.editNode(node, edit);
      states.editInstances(nodes.firstInstanceOf(node), nodes.instanceCountOf(node), edit);
      node = nodes.nextWithin(top, node);
    } while (node !== ROOT);
  }
  if (changes.xray !== undefined || changes.opacity !== undefined) store.drawVersion++;
}
