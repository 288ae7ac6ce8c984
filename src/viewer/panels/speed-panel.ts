import type { Switches } from '../tools/tuning.js';
import { fill, h } from '../ui/dom.js';
import { either, field } from '../ui/value.js';
import { type Choices, group, hint, menu, row, segments, toggle } from '../ui/widgets.js';
import type { Tools } from '../workspace.js';
import { statistics } from './statistics.js';

const ENCODINGS: Choices<Switches['encode']> = [
  ['gpu', 'GPU'],
  ['cpu', 'Bundle'],
  ['direct', 'Direct'],
];
const RASTERS: Choices<Switches['raster']> = [
  ['auto', 'Auto'],
  ['hardware', 'Hardware'],
  ['compute', 'Compute'],
];
const DEBUG_VIEWS: Record<Switches['debug'], [label: string, legend: string]> = {
  none: ['Shaded', ''],
  clusters: ['Clusters', 'A colour for each cluster of up to 128 triangles.'],
  triangles: ['Triangles', 'A colour for each triangle.'],
  lod: ['Level of detail', 'Red is full detail.'],
  overdraw: ['Overdraw', 'Blue is drawn once, green 4 times, and red 16.'],
  rasteriser: ['Rasteriser', 'Blue is drawn in compute, and orange in hardware.'],
};

/** The switches for how a frame is drawn, above what each costs. */
export function speedPanel(tools: Tools): HTMLElement {
  const { switches } = tools.tuning;
  const option = <K extends keyof Switches>(key: K) => field(switches, key);
  const ofGpuEncoding = h(
    'fieldset',
    {},
    segments('Rasteriser', RASTERS, option('raster')),
    toggle('Culling', option('cull')),
    toggle('Levels of detail', either(option('lodError'), 1, 0)),
  );
  const [note, legend] = [hint('One draw for each object: unculled, at full detail and in hardware.'), hint('')];
  switches.watch(({ encode, debug }) => {
    ofGpuEncoding.disabled = encode !== 'gpu';
    note.hidden = encode === 'gpu';
    fill(legend, DEBUG_VIEWS[debug][1]);
  });
  const views = Object.entries(DEBUG_VIEWS).map(([name, [label]]) => [name as Switches['debug'], label] as const);
  return h(
    'div',
    {},
    group(
      'How it is drawn',
      toggle('Turntable, to keep drawing', tools.isTurning),
      segments('Encoding', ENCODINGS, option('encode')),
      note,
      ofGpuEncoding,
      toggle('Freeze culling', option('freezeCulling')),
      row('Debug view', menu('Debug view', views, option('debug'))),
      legend,
    ),
    statistics(tools),
  );
}
