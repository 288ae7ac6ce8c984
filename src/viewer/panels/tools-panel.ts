import type { Measurement, Measurements } from '../tools/measurements.js';
import { MAX_SECTIONS, type Section, type Sections } from '../tools/sections.js';
import { fill, h } from '../ui/dom.js';
import { length, metres } from '../ui/format.js';
import { derive, either } from '../ui/value.js';
import { button, group, hint, iconButton, pressedWhen, segments, slider } from '../ui/widgets.js';
import { AXES, distance, subtract } from '../vectors.js';
import type { Tools } from '../workspace.js';

const SLIDER_STEPS = 1000;

/** The section planes and the measurements. */
export function toolsPanel({ sections, measurements, pointer }: Tools): HTMLElement {
  const toolButton = (label: string, tool: 'cut' | 'measure', symbol: 'face' | 'measure') => {
    const isOn = either(pointer.tool, tool, 'select');
    return pressedWhen(
      isOn,
      button(label, () => isOn.set(!isOn.get()), symbol),
    );
  };
  const adders: HTMLButtonElement[] = AXES.map((name, axis) =>
    Object.assign(
      button(name, () => sections.addAcross(axis)),
      { ariaLabel: `Cut across ${name}` },
    ),
  );
  adders.push(toolButton('On a face', 'cut', 'face'));
  const [planes, distances] = [h('div'), h('div')];
  const caps = segments(
    'Cut faces',
    [
      ['own', 'Filled'],
      ['red', 'Red'],
      ['open', 'Open'],
    ],
    sections.caps,
  );

  const rows = new WeakMap<Section, HTMLElement>();
  sections.list.watch((list) => {
    for (const adder of adders) adder.disabled = list.length === MAX_SECTIONS;
    for (const section of list) if (!rows.has(section)) rows.set(section, sectionRow(section, sections));
    const help = list.length === 0 && hint(`Cut the model with up to ${MAX_SECTIONS} planes, then slide them.`);
    fill(planes, ...list.map((section) => rows.get(section)), help || caps);
  });
  measurements.list.watch((list) => {
    const help = list.length === 0 && hint('Click two points. A click near a corner snaps to it.');
    fill(distances, ...list.map((each) => measurementRow(each, measurements)), help);
  });
  return h(
    'div',
    {},
    group('Sections', h('div.buttons', {}, ...adders), planes),
    group('Measurements', h('div.buttons', {}, toolButton('Measure a distance', 'measure', 'measure')), distances),
  );
}

function sectionRow(section: Section, sections: Sections): HTMLElement {
  const { name, offset, range, isFlipped } = section;
  const [from, span] = [range[0], range[1] - range[0]];
  const share = derive(
    offset,
    (at) => (at - from) / span || 0,
    (part) => from + part * span,
  );
  const place = h('output');
  offset.watch((at) => fill(place, `${metres(at)} m`));
  const activate = () => sections.active.set(section);
  const deactivate = () => sections.active.set(undefined);
  const element = h(
    'div.item',
    { role: 'group', ariaLabel: `Section ${name}`, onpointerenter: activate, onpointerleave: deactivate },
    h('div', {}, h('strong', {}, name), place),
    iconButton('Flip', () => isFlipped.set(!isFlipped.get()), 'flip'),
    iconButton('Remove', () => sections.remove(section), 'close'),
    slider('Position', [0, 1, 1 / SLIDER_STEPS], share),
  );
  element.addEventListener('focusin', activate);
  element.addEventListener('focusout', deactivate);
  return element;
}

function measurementRow(measurement: Measurement, measurements: Measurements): HTMLElement {
  const [from, to] = measurement;
  const parts = subtract(to, from).map((along, axis) => h('span', {}, `${AXES[axis]} ${length(Math.abs(along))}`));
  return h(
    'div.item',
    { role: 'group', ariaLabel: 'Measurement' },
    h('div', {}, h('strong', {}, length(distance(from, to)))),
    iconButton('Remove', () => measurements.remove(measurement), 'close'),
    h('p.hint', {}, ...parts),
  );
}
