import { type Child, h } from './dom.js';
import { type IconName, icon } from './icons.js';
import type { Binding } from './value.js';

export type Choices<T> = readonly (readonly [value: T, label: string])[];

export function button(label: string, onclick: () => void, symbol?: IconName): HTMLButtonElement {
  return h('button.button', { type: 'button', onclick }, symbol && icon(symbol), h('span', {}, label));
}

export function primary(element: HTMLButtonElement): HTMLButtonElement {
  element.classList.add('primary');
  return element;
}

export function iconButton(label: string, onclick: () => void, symbol: IconName): HTMLButtonElement {
  return h('button.icon-button', { type: 'button', ariaLabel: label, title: label, onclick }, icon(symbol));
}

/** Has a button show whether something is on. */
export function pressedWhen(isOn: Binding<boolean>, element: HTMLButtonElement): HTMLButtonElement {
  isOn.watch((on) => {
    element.ariaPressed = String(on);
  });
  return element;
}

export function toggle(label: string, isOn: Binding<boolean>): HTMLElement {
  const input = h('input.switch', { type: 'checkbox', role: 'switch', onchange: () => isOn.set(input.checked) });
  isOn.watch((on) => {
    input.checked = on;
  });
  return h('label.row', {}, h('span', {}, label), input);
}

let radioGroups = 0;

/** A few choices, side by side. */
export function segments<T>(label: string, choices: Choices<T>, chosen: Binding<T>): HTMLElement {
  const name = `choice-${radioGroups++}`;
  const options = choices.map(([value, text]) => {
    const input = h('input', { type: 'radio', name, onchange: () => chosen.set(value) });
    chosen.watch((now) => {
      input.checked = now === value;
    });
    return h('label', {}, input, h('span', {}, text));
  });
  return h(
    'div.row',
    {},
    h('span', {}, label),
    h('div.segments', { role: 'radiogroup', ariaLabel: label }, ...options),
  );
}

export function menu<T>(label: string, choices: Choices<T>, chosen: Binding<T>): HTMLSelectElement {
  const select = h('select', { ariaLabel: label, onchange: () => chosen.set(choices[select.selectedIndex][0]) });
  for (const [, text] of choices) select.append(h('option', {}, text));
  chosen.watch((now) => {
    select.selectedIndex = choices.findIndex(([value]) => value === now);
  });
  return select;
}

export function slider(label: string, [min, max, step]: number[], value: Binding<number>): HTMLInputElement {
  const input = h('input', { type: 'range', ariaLabel: label, min: `${min}`, max: `${max}`, step: `${step}` });
  input.oninput = () => value.set(input.valueAsNumber);
  value.watch((now) => {
    input.valueAsNumber = now;
  });
  return input;
}

export function row(label: string, control: Child): HTMLElement {
  return h('div.row', {}, h('span', {}, label), control);
}

export function group(title: string, ...children: Child[]): HTMLElement {
  return h('section.group', { ariaLabel: title }, h('h3', {}, title), ...children);
}

export function hint(text: string): HTMLElement {
  return h('p.hint', {}, text);
}

export type Fact = readonly [name: string, value: string];

export function facts(list: readonly Fact[]): HTMLElement {
  return h('dl.facts', {}, ...list.map(([name, value]) => h('div', {}, h('dt', {}, name), h('dd', {}, value))));
}
