// What users set on objects besides their place and material, and how a change reaches many at once.
import { checkChoice, checkNumber, checkNumbers, checkNumbersIn, invalid } from '../check.js';
import type { Vec3 } from '../geometry/bounds.js';
import { CLEARNESS_SHIFT, Mark } from './layout.js';

import type { Edit, PackedState } from './state-table.js';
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

const FLAGS = { visible: Mark.HIDDEN, xray: Mark.XRAY, selected: Mark.SELECTED } as const;
const CLEARNESS = 255 << CLEARNESS_SHIFT;

/** Arrays for up to this many objects are kept, since a new one costs more than filling it. */
const MAX_KEPT = 2 ** 18;

function scratchOf<T extends Int32Array | Uint16Array>(Type: new (length: number) => T): (length: number) => T {
  let kept = new Type(0);
  return (length) => {
    if (length > MAX_KEPT) return new Type(length);
    if (length > kept.length) kept = new Type(length);
    return kept.subarray(0, length) as T;
  };
}

/** For the targets of `changeStates`. It is good until the next call. */
export const roomForTargets = scratchOf(Int32Array);
const roomForColors = scratchOf(Int32Array);
const roomForMarks = scratchOf(Uint16Array);

export function stateFrom([marks, color]: PackedState): ObjectState {
  const channels: Vec3 = [(color & 2047) / 2047, ((color >> 11) & 2047) / 2047, (color >>> 22) / 1023];
  return {
    visible: !(marks & Mark.HIDDEN),
    color: marks & Mark.COLORED ? channels : null,
    opacity: 1 - (marks >> CLEARNESS_SHIFT) / 255,
    xray: (marks & Mark.XRAY) !== 0,
    selected: (marks & Mark.SELECTED) !== 0,
  };
}

/** The numbers in a typed array are checked only once one is found to be wrong. */
function checkLength(name: string, values: ArrayLike<number>, ...lengths: number[]): number {
  if (!ArrayBuffer.isView(values) || !lengths.includes(values.length)) checkNumbers(name, values, ...new Set(lengths));
  return values.length;
}

function packColors(colors: ArrayLike<number>, count: number): Int32Array {
  const packed = roomForColors(checkLength('color', colors, 3, count * 3) / 3);
  for (let i = 0; i < packed.length; i++) {
    const red = colors[i * 3];
    const green = colors[i * 3 + 1];
    const blue = colors[i * 3 + 2];
    if (!(red >= 0 && red <= 1 && green >= 0 && green <= 1 && blue >= 0 && blue <= 1))
      checkNumbersIn('color', colors, 0, 1);
    packed[i] = (red * 2047 + 0.5) | ((green * 2047 + 0.5) << 11) | ((blue * 1023 + 0.5) << 22);
  }
  return packed;
}

function packMarks(flags: number, opacity: number | ArrayLike<number>, count: number): Uint16Array {
  const isList = typeof opacity === 'object' && opacity !== null;
  const opacities = isList ? opacity : [checkNumber('opacity', opacity, 0, 1)];
  const packed = roomForMarks(isList ? checkLength('opacity', opacities, count) : 1);
  for (let i = 0, shift = CLEARNESS_SHIFT; i < packed.length; i++) {
    if (!(opacities[i] >= 0 && opacities[i] <= 1)) checkNumbersIn('opacity', opacities, 0, 1);
    packed[i] = flags | ((255.5 - opacities[i] * 255) << shift);
  }
  return packed;
}

function editOf({ color, opacity, ...flags }: StateChanges, count: number): Edit {
  let changed = (color === undefined ? 0 : Mark.COLORED) | (opacity === undefined ? 0 : CLEARNESS);
  let set = color === undefined || color === null ? 0 : Mark.COLORED;
  const colors = set ? packColors(color as ArrayLike<number>, count) : undefined;
  for (const [name, value] of Object.entries(flags)) {
    if (!Object.hasOwn(FLAGS, name)) throw invalid(`${name} is not one of visible, color, opacity, xray and selected`);
    if (value === undefined) continue;
    const bit = FLAGS[name as keyof typeof FLAGS];
    changed |= bit;
    if (checkChoice(name, value, [true, false]) !== (bit === Mark.HIDDEN)) set |= bit;
  }
  return { keep: ~changed, set: packMarks(set, opacity === undefined ? 1 : opacity, count), colors };
}

/** Changes all the targets, which are as `StateTable.edit` takes them; or throws and changes none. */
export function changeStates(store: SceneStore, changes: StateChanges, targets: Int32Array): void {
  if (typeof changes !== 'object' || !changes) throw invalid('setState takes an object, such as { visible: false }');
  const { nodes, states } = store;
  const edit = editOf(changes, targets.length);
  if (targets.length === 0) return;
  states.reserve(nodes.info.length, store.instances.end);
  states.edit(nodes.links, targets, edit);
  if (changes.xray !== undefined || changes.opacity !== undefined) store.drawVersion++;
}
