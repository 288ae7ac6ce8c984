import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createRenderer, NO_EFFECTS } from '../../dist/node/index.js';
import { CLI } from '../../scripts/setup.js';
import { samplesFor } from '../support/docs.js';
import { textStl } from '../support/formats.js';
import { useFolder } from '../support/gltf.js';
import { SPLIT_PIXELS, useRenderer } from '../support/gpu.js';
import { SAMPLE_FILES, withSampleNames } from '../support/sample-names.js';

const write = useFolder();
for (const [name, content] of Object.entries(SAMPLE_FILES)) write(name, content);

/** What each page's whole programs print, in order. */
const OUTPUTS = {
  'docs/guide.md': [/^320 240 307200$/m, /objects: \d{3,}/],
  'docs/inspecting.md': [/^Table 17 0.500 true$/m],
  'docs/streaming.md': [/^0 2$/m],
  'docs/shaders.md': [/objects: [1-5]\d\d,/],
};
const programs = samplesFor('program');

test.each(programs)('the program at $name runs, and ends', (sample) => {
  const code = sample.code.replace(/'(model\.\w+)'/g, (_, name) => JSON.stringify(write(name)));
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', code], {
    encoding: 'utf8',
    env: { ...process.env, FORCE_COLOR: '0' },
  });
  expect(status, stderr).toBe(0);
  const index = programs.filter(({ page }) => page === sample.page).indexOf(sample);
  expect(stdout).toMatch(OUTPUTS[sample.page]?.[index] ?? '');
});

describe('fragments', () => {
  const AsyncFunction = (async () => {}).constructor;
  const gpu = useRenderer();

  /** Compiling the effects would take most of the time. */
  function withoutEffects(renderer) {
    const { createView } = Object.getPrototypeOf(renderer);
    renderer.createView = (options) => createView.call(renderer, { ...NO_EFFECTS, ...options });
    return renderer;
  }

  test.each(samplesFor('fragment'))('the fragment at $name runs, and its scene draws', async ({ code }) => {
    const keep = (thing) => {
      onTestFinished(() => (thing.dispose ?? thing.destroy).call(thing));
      return thing;
    };
    const frames = [];
    const given = withSampleNames({
      code,
      keep,
      pathOf: write,
      renderer: withoutEffects(gpu.renderer),
      device: gpu.renderer.device,
      console: { log() {} },
      requestAnimationFrame: (draw) => frames.push(draw),
      async createRenderer(options) {
        given.renderer = withoutEffects(keep(await createRenderer({ splitPixels: SPLIT_PIXELS, ...options })));
        return given.renderer;
      },
    });
    await new AsyncFunction('given', `with (given) {\n${code}\n}`)(given);
    frames[0]?.(16);
    await given.scene.ready();
    await given.renderer.render(given.view);
    await given.renderer.finished();
    expect((await given.view.readStats()).objects).toBeGreaterThan(0);
  });
});

// `drawless view` runs until it is stopped, and has tests of its own, as the demos have.
const commands = samplesFor('sh').flatMap(({ code }) => code.match(/\bdrawless (render|bake) (?!demo:)[^#\n]*/g) ?? []);

test.each(commands)('%s', (command) => {
  const put = (name, content) => write(`${commands.indexOf(command)}/${name}`, content);
  const triangle = [0, 0, 0, 1, 0, 0, 0, 1, 0];
  for (const name of ['model.glb', 'pump.glb', 'models/a.glb']) put(name, SAMPLE_FILES['model.glb']);
  put('models/b.obj', 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n');
  put('models/c.stl', textStl([triangle]));
  const properties = [...'xyz'].map((axis) => `property float ${axis}\n`).join('');
  put('scan.ply', `ply\nformat ascii 1.0\nelement vertex 2\n${properties}end_header\n0 0 0\n1 1 1\n`);
  const countOutputs = () =>
    readdirSync(put(''), { recursive: true }).filter((name) => /\.(png|drawless)$/.test(name)).length;
  const quickly = command.includes('render') ? '--size 16x16 --refine 0 --shadows off --occlusion off' : '';
  const script = `drawless() { "$NODE" "$CLI" "$@"; }; ${command} ${quickly}`;
  const env = { ...process.env, NODE: process.execPath, CLI };
  const { status, stderr } = spawnSync('bash', ['-c', script], { cwd: put(''), env, encoding: 'utf8' });
  expect(status, stderr).toBe(0);
  expect(countOutputs()).toBeGreaterThan(0);
});

test('every error code is in the docs', () => {
  const codes = [...readFileSync('src/errors.ts', 'utf8').matchAll(/^ {2}\| '(.*)'/gm)].map(([, code]) => code);
  const documented = [...readFileSync('docs/errors.md', 'utf8').matchAll(/^\| `(.*?)`/gm)].map(([, code]) => code);
  expect(codes).toContain('limit');
  expect(documented).toEqual(codes);
});
