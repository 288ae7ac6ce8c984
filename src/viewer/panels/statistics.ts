import type { PassTimings } from 'drawless';
import type { Reading } from '../tools/meter.js';
import { type Child, fill, h } from '../ui/dom.js';
import { compact, megabytes, milliseconds, whole } from '../ui/format.js';
import { facts, group, hint } from '../ui/widgets.js';
import type { Tools } from '../workspace.js';

const MAX_COMPARED = 6;

/** The last frame's figures, and the latest for each set of switches that was tried. */
export function statistics({ stage: { renderer, scene }, meter }: Tools): HTMLElement {
  const element = h('div');
  const tried = new Map<string, Reading>();
  meter.reading.listen((reading) => {
    if (!reading) return;
    tried.set(reading.conditions, reading);
    // The first stays, as what the others are compared with.
    if (tried.size > MAX_COMPARED) tried.delete([...tried.keys()][1]);
    const { geometryBytes, pendingPages } = scene.stats;
    const { name, software } = renderer.adapter;
    const { intervalMs, passes } = reading;
    const frame = facts([
      ['Objects drawn', `${compact(reading.objects)} of ${compact(reading.whole.objects)}`],
      ['Triangles drawn', `${compact(reading.triangles)} of ${compact(reading.whole.triangles)}`],
      ['Clusters drawn', compact(reading.clusters)],
      ['Commands', whole(reading.commands)],
      ['Uploaded', `${whole(reading.uploadBytes)} bytes`],
      ['CPU time', milliseconds(reading.cpuMs)],
      ['GPU time', milliseconds(reading.gpuMs)],
      ['Frames a second', intervalMs ? (1000 / intervalMs).toFixed(intervalMs > 100 ? 1 : 0) : '–'],
    ]);
    const device = facts([
      ['Adapter', software ? `${name} (software)` : name],
      ['GPU memory', megabytes(renderer.stats.gpuBytes)],
      ['of it for geometry', megabytes(geometryBytes)],
      ['of it for pixels', megabytes(renderer.stats.targetBytes)],
      ['Pages on their way', whole(pendingPages)],
    ]);
    fill(
      element,
      tried.size > 1 && group('What each costs', comparison([...tried.values()], reading)),
      group('Last frame in motion', frame, reading.coarsened && hint('Detail was lowered to fit the lists.')),
      group('GPU time by pass', ...(passes ? passBars(passes) : [hint('This browser does not time passes.')])),
      group('Device', device),
    );
  });
  return element;
}

function comparison(readings: Reading[], current: Reading): HTMLElement {
  const rows = readings.map((reading) => {
    const { conditions, triangles, commands, cpuMs, gpuMs } = reading;
    const cells = [compact(triangles), compact(commands), milliseconds(cpuMs), milliseconds(gpuMs)];
    const className = reading === current ? 'current' : '';
    return h('tr', { className }, h('th', { scope: 'row' }, conditions), ...cells.map((cell) => h('td', {}, cell)));
  });
  const head = h('tr', {}, h('td'), ...['Triangles', 'Commands', 'CPU', 'GPU'].map((name) => h('th', {}, name)));
  return h('table', {}, h('thead', {}, head), h('tbody', {}, ...rows));
}

function passBars(passes: PassTimings): Child[] {
  const max = Math.max(...Object.values(passes)) || 1;
  return Object.entries(passes).map(([name, value]) =>
    h(
      'div.pass',
      {},
      h('span', {}, name),
      h('progress', { max, value, ariaHidden: 'true' }),
      h('span', {}, milliseconds(value)),
    ),
  );
}
