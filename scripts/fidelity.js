// `npm run fidelity` renders Khronos's fidelity scenarios, and compares them with other renderers' pictures.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build, ensureAdapter, ROOT } from './setup.js';

// A copy that has a build but not the tools to make one runs as it is.
const has = (path) => existsSync(join(ROOT, path));
if (!has('dist/node/index.js') || (has('src') && has('node_modules/.installed'))) {
  build();
  ensureAdapter();
}
const { InvalidArgumentError, program } = await import('commander');
const { createRenderer } = await import('../dist/node/index.js');
const { ASSETS } = await import('../test/support/assets.js');
const fidelity = await import('../test/support/fidelity.js');
const { GREY, PATH_TRACERS, REAL_TIME_PEERS, SCENARIOS, TARGETS, nearest, summarise } = fidelity;

function parseCount(text) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

const escapeHtml = (text) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
const format = (error) => (Number.isFinite(error) ? error.toFixed(1) : '-');
const formatNearest = (found) => (found ? `${format(found.error).padStart(5)} ${found.name}` : '    -');
const printRow = (name, any, traced) => console.log(name.padEnd(32) + any.padEnd(29) + traced);

function figure(type, bytes, caption) {
  const source = `data:image/${type};base64,${bytes.toString('base64')}`;
  return `<figure><img src="${source}" alt=""><figcaption>${escapeHtml(caption)}</figcaption></figure>`;
}

/** Renders a scenario, saves its picture and prints its row. One that fails has no errors, and counts as far. */
async function compare(renderer, scenario, { out, refine, scale = renderer.adapter.software ? 1 : 2 }) {
  const heading = `<h2>${escapeHtml(scenario.name)}</h2>`;
  try {
    const pixels = await fidelity.renderScenario(renderer, scenario, { refine, scale });
    const errors = await fidelity.errorsOf(scenario, pixels);
    printRow(scenario.name, formatNearest(nearest(errors)), formatNearest(nearest(errors, PATH_TRACERS)));
    const png = await fidelity.imageOf(pixels).resize(scenario.goldenSize.width).png().toBuffer();
    writeFileSync(join(out, `${encodeURIComponent(scenario.name)}.png`), png);
    const references = Object.entries(errors)
      .sort(([, a], [, b]) => a - b)
      .map(([name, error]) =>
        figure('webp', readFileSync(join(ASSETS, scenario.goldens[name])), `${name}: ${format(error)}`),
      );
    return { errors, html: `${heading}<div>${figure('png', png, 'Drawless')}${references.join('')}</div>` };
  } catch (error) {
    printRow(scenario.name, `failed: ${error.message}`, '');
    process.exitCode = 1;
    return { errors: {}, html: `${heading}<p>${escapeHtml(error.message)}</p>` };
  }
}

async function summaryLines(scenarios, ours) {
  const median = (name, { tracedMedian, tracedCount }) =>
    `  ${name.padEnd(20)}${format(tracedMedian).padStart(5)} over ${tracedCount} scenarios`;
  const lines = [
    `${ours.closeCount} of ${scenarios.length} are at most ${TARGETS.closeError} from the nearest reference (target ${TARGETS.closeCount} of ${SCENARIOS.length}).`,
    `Median error to the nearest path tracer (target at most ${TARGETS.tracedMedian}):`,
    median('Drawless', ours),
  ];
  for (const peer of REAL_TIME_PEERS) {
    lines.push(median(peer, summarise(await Promise.all(scenarios.map((one) => fidelity.peerErrorsOf(one, peer))))));
  }
  return lines;
}

function page(summary, sections) {
  return `<!doctype html>
<meta charset="utf-8">
<title>Drawless fidelity</title>
<style>
  body { font-family: sans-serif }
  div { display: flex; flex-wrap: wrap; gap: 8px }
  figure { margin: 0 }
  img { width: 256px; background: rgb(${GREY} ${GREY} ${GREY}) }
</style>
<h1>Drawless fidelity</h1>
<p>An error is the mean absolute difference, from 0 to 255, over the pixels that either picture covers.</p>
<pre>${escapeHtml(summary)}</pre>
${sections.join('\n')}
`;
}

program
  .name('npm run fidelity --')
  .argument('[names...]', 'scenarios (default: all)')
  .option('--out <dir>', 'where the page and the pictures go', 'out/fidelity')
  .option('--refine <samples>', "samples in each picture (default: the view's own)", parseCount)
  .option('--scale <ratio>', "of the scenario's size (default: 2 as the references have, or 1 on a CPU)", parseCount)
  .parse();
const [names, options] = [program.args, program.opts()];
if (SCENARIOS.length === 0) program.error(`There is no test data in ${ASSETS}. Set DRAWLESS_ASSETS.`);
const known = SCENARIOS.map(({ name }) => name);
const unknown = names.find((name) => !known.includes(name));
if (unknown) program.error(`There is no scenario ${unknown}. There are: ${known.join(', ')}.`);
const scenarios = SCENARIOS.filter(({ name }) => names.length === 0 || names.includes(name));

mkdirSync(options.out, { recursive: true });
const renderer = await createRenderer();
printRow('Scenario', 'Nearest reference', 'Nearest path tracer');
const results = [];
for (const scenario of scenarios) results.push(await compare(renderer, scenario, options));
renderer.dispose();

const ours = summarise(results.map(({ errors }) => errors));
const summary = (await summaryLines(scenarios, ours)).join('\n');
const path = resolve(options.out, 'index.html');
writeFileSync(
  path,
  page(
    summary,
    results.map(({ html }) => html),
  ),
);
console.log(`\n${summary}\n\n${path}`);
const met = ours.closeCount >= TARGETS.closeCount && ours.tracedMedian <= TARGETS.tracedMedian;
if (scenarios.length === SCENARIOS.length && !met) process.exitCode = 1;
