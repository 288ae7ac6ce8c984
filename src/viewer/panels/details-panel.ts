import type { Bounds, SceneNode, Vec3 } from 'drawless';
import type { Content } from '../open/load.js';
import { type Objects, ownerOf } from '../tools/objects.js';
import { ancestorsOf } from '../tree/outline.js';
import { type Child, fill, h } from '../ui/dom.js';
import { metres, whole } from '../ui/format.js';
import { type Fact, facts, group, hint, iconButton, row } from '../ui/widgets.js';
import { isEmpty, mix, subtract } from '../vectors.js';
import type { Tools } from '../workspace.js';

/** A file's extras can be of any size. */
const MAX_FACTS = 300;
const MAX_CHARACTERS = 1000;
const MAX_DEPTH = 6;
const MAX_CRUMBS = 4;
const MAX_WARNINGS = 20;

/** In linear RGB. */
const PAINTS: Record<string, Vec3> = {
  Red: [0.8, 0.05, 0.04],
  Yellow: [0.9, 0.6, 0.02],
  Green: [0.05, 0.5, 0.12],
  Blue: [0.03, 0.22, 0.85],
};

/** The properties of the selection or, without one, of the model. */
export function detailsPanel({ stage, content, objects }: Tools): HTMLElement {
  const element = h('div');
  const show = () => {
    const { chosen } = objects;
    if (chosen.length === 0) return fill(element, ...ofModel(content, stage.scene.stats));
    fill(element, ...(chosen.length === 1 ? ofOne(content, objects) : ofMany(content, objects)));
  };
  objects.selected.listen(show);
  show();
  return element;
}

function ofModel({ title, bounds, models }: Content, stats: Tools['stage']['scene']['stats']): Child[] {
  const warnings = models.flatMap((model) => model.warnings).slice(0, MAX_WARNINGS);
  const resources: Fact[] = [
    ['Meshes', whole(stats.meshes)],
    ['Materials', whole(stats.materials)],
  ];
  return [
    h(
      'header.subject',
      {},
      h('h2', {}, title),
      hint('Click a part, or choose one in the tree, to see its properties.'),
    ),
    group('Geometry', facts([...amounts(stats), ...resources, ...extent(bounds)])),
    warnings.length > 0 && group('Warnings', ...warnings.map(hint)),
  ];
}

function ofOne({ outline }: Content, objects: Objects): Child[] {
  const [{ node, copy }] = objects.chosen;
  const entry = outline.entryOf(node);
  const crumbs = (entry ? ancestorsOf(entry) : [])
    .slice(-MAX_CRUMBS)
    .map((above) => h('button', { type: 'button', onclick: () => objects.pick([above]) }, above.label));
  const properties = [...flatten(node.id, 'id'), ...flatten(ownerOf(node).extras, '')];
  return [
    h('header.subject', {}, h('nav', { ariaLabel: 'Within' }, ...crumbs), h('h2', {}, objects.name)),
    properties.length > 0 && group('Properties', facts(properties)),
    group('Geometry', facts([...amounts(statsOf(node, copy)), ...extent(objects.bounds)])),
    appearance(objects),
  ];
}

function ofMany({ outline }: Content, objects: Objects): Child[] {
  const sum = { instances: 0, triangles: 0 };
  for (const { node, copy } of objects.chosen) {
    let above = outline.entryOf(node)?.parent;
    while (above && !objects.has(above.node)) above = above.parent;
    // What is in a selected group is counted with it.
    if (above) continue;
    const { instances, triangles } = statsOf(node, copy);
    sum.instances += instances;
    sum.triangles += triangles;
  }
  return [
    h('header.subject', {}, h('h2', {}, objects.name)),
    group('Geometry', facts([...amounts(sum), ...extent(objects.bounds)])),
    appearance(objects),
  ];
}

function statsOf({ stats }: SceneNode, copy: number | undefined): SceneNode['stats'] {
  return copy === undefined ? stats : { instances: 1, triangles: Math.round(stats.triangles / stats.instances) };
}

function amounts({ instances, triangles }: SceneNode['stats']): Fact[] {
  const count: Fact[] = instances === 1 ? [] : [['Objects', whole(instances)]];
  return [...count, ['Triangles', whole(triangles)]];
}

function extent(bounds: Bounds | undefined): Fact[] {
  if (!bounds || isEmpty(bounds)) return [];
  const { min, max } = bounds;
  return [
    ['Size (m)', subtract(max, min).map(metres).join(' × ')],
    ['Centre (m)', mix(min, max, 0.5).map(metres).join('; ')],
  ];
}

/** One fact for each value, named by the path to it. */
function flatten(value: unknown, path: string, found: Fact[] = [], depth = 0): Fact[] {
  if (value === undefined || found.length >= MAX_FACTS) return found;
  const isNested = (each: unknown): each is object => typeof each === 'object' && each !== null;
  const isList = Array.isArray(value) && !value.some(isNested);
  if (isNested(value) && !isList && depth < MAX_DEPTH) {
    for (const [key, each] of Object.entries(value)) flatten(each, path ? `${path} › ${key}` : key, found, depth + 1);
  } else {
    const text = isList ? value.join(', ') : isNested(value) ? JSON.stringify(value) : String(value);
    found.push([path || 'extras', text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS)}…` : text]);
  }
  return found;
}

function appearance(objects: Objects): HTMLElement {
  const swatches = Object.entries(PAINTS).map(([name, color]) => {
    const swatch = h('button.swatch', { ariaLabel: name, title: name, onclick: () => objects.change({ color }) });
    swatch.style.background = `color(srgb-linear ${color.join(' ')})`;
    return swatch;
  });
  const restore = iconButton('Own colour', () => objects.change({ color: null }), 'close');
  const opacity = h('input', { type: 'range', ariaLabel: 'Opacity', min: '0.1', max: '1', step: '0.05' });
  opacity.valueAsNumber = objects.state?.opacity ?? 1;
  opacity.oninput = () => objects.change({ opacity: opacity.valueAsNumber });
  return group('Appearance', row('Colour', h('div.swatches', {}, ...swatches, restore)), row('Opacity', opacity));
}
