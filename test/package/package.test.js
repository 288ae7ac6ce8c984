// The package as its users get it: installed outside the checkout.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import sharp from 'sharp';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { useChromium } from '../support/chromium.js';
import { compressedQuad, dataUri, quadGltf, useFolder } from '../support/gltf.js';
import { expectColor, GREEN, middleOf, QUADRANTS, quadrantsOf } from '../support/pictures.js';
import { useServer } from '../support/server.js';
import { commit, env, install, pack, run, runModule, tool } from './install.js';

/** See "Download size" in docs/architecture.md. */
const MAX_CORE_BYTES = 185_000;
const INSTALL_MS = 600_000;

const write = useFolder();
const [app, gitApp] = [write('app'), write('git-app')];
const model = write('quad.gltf', quadGltf());
let tarball;

beforeAll(async () => {
  tarball = await pack(write('source'));
  await install(app, tarball, ['three']);
}, INSTALL_MS);

/** Starts a server for one test, and resolves to the address that it prints. */
async function start(cwd, ...args) {
  const child = spawn(process.execPath, args, { cwd, env, stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  for await (const line of createInterface(child.stdout)) {
    const [url] = stripVTControlCharacters(line).match(/http:\/\/127\.0\.0\.1:\S+/) ?? [];
    if (!url) continue;
    setImmediate(() => child.stdout.resume());
    return url;
  }
  throw new Error(`${args[0]} ended, and printed no address`);
}

describe.each([
  ['npm pack', app, () => {}],
  ['a git URL', gitApp, async () => install(gitApp, await commit(write('repository')))],
])('installed from %s', (_, folder, prepare) => {
  beforeAll(prepare, INSTALL_MS);

  test('the command renders', async () => {
    await run(folder, 'npm', 'exec', '--no', '--', 'drawless', 'render', model, '-o', 'quad.png', '--size', '32x32');
    const { data, info } = await sharp(join(folder, 'quad.png')).raw().toBuffer({ resolveWithObject: true });
    expectColor(middleOf({ ...info, data }), GREEN);
  });

  test('the API bakes and renders', async () => {
    const printed = await runModule(
      folder,
      `import { createRenderer, NO_EFFECTS } from 'drawless';
      import { bake } from 'drawless/bake';
      await bake(${JSON.stringify(model)}, 'quad.drawless');
      const renderer = await createRenderer();
      const scene = renderer.createScene();
      await scene.load('quad.drawless');
      const camera = { eye: [0, 0, 3], orthoHeight: 1 };
      const view = renderer.createView({ scene, target: { width: 8, height: 8 }, camera, ...NO_EFFECTS });
      await view.refine();
      console.log((await view.readPixels()).data.slice(0, 4).join());
      renderer.dispose();`,
    );
    expect(printed.trim()).toBe(GREEN.join());
  });

  test('drawless view serves the viewer and the model', async () => {
    const url = new URL(await start(folder, 'node_modules/drawless/dist/node/cli.js', 'view', model, '--no-open'));
    const text = async (path) => (await fetch(new URL(path, url))).text();
    expect(await text('')).toContain('viewer.js');
    expect(await text('viewer.js')).toContain('worker.js');
    expect(JSON.parse(await text(url.searchParams.get('src')))).toEqual(quadGltf());
  });

  test('it has its types, and the licences of the code that it holds', () => {
    const read = (path) => readFileSync(join(folder, 'node_modules/drawless', path), 'utf8');
    expect(read('dist/types/node.d.ts')).toContain('createRenderer');
    for (const target of ['node', 'browser', 'viewer']) {
      for (const holder of ['Arseny Kapoulkine', 'Gregg Tavares', 'Arjun Barrett', 'Mapbox'])
        expect(read(`dist/${target}/LICENSES.txt`)).toMatch(new RegExp(`^Copyright.*${holder}`, 'm'));
      expect(read(`dist/${target}/LICENSES.txt`)).toContain('END OF TERMS AND CONDITIONS');
    }
  });
});

test('publint finds nothing', () => run(app, process.execPath, tool('publint'), 'run', tarball, '--strict'));

test('the types are right for an ES module', () =>
  run(
    app,
    process.execPath,
    tool('@arethetypeswrong/cli', 'attw'),
    tarball,
    '--profile',
    'esm-only',
    '--no-definitely-typed',
  ));

const ENTRIES = Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).exports).map(
  (path) => `drawless${path.slice(1)}`,
);

test.each(ENTRIES)('importing %s on a server starts, loads, defines and prints nothing', async (entry) => {
  const printed = await runModule(
    app,
    `// three.js has globals of its own.
    ${entry === 'drawless/three' ? "await import('three/webgpu');" : ''}
    const survey = () => {
      const { sharedObjects, workers } = process.report.getReport();
      return JSON.stringify([
        Reflect.ownKeys(globalThis).map(String),
        process.env,
        process.eventNames().map(String),
        process.getActiveResourcesInfo().filter((kind) => !/^(FSReq|CloseReq)/.test(kind)),
        sharedObjects.filter((path) => path.endsWith('.node')),
        workers.length,
      ]);
    };
    const before = survey();
    const exported = Object.keys(await import('${entry}'));
    console.log(JSON.stringify({ before, after: survey(), exported }));`,
  );
  const { before, after, exported } = JSON.parse(printed);
  expect(JSON.parse(after)).toEqual(JSON.parse(before));
  expect(exported).not.toEqual([]);
});

test(`all of drawless that a page's main thread runs is at most ${MAX_CORE_BYTES} bytes, minified and gzipped`, async () => {
  // With no splitting, what it imports on demand counts too.
  const stdin = { contents: "export * from 'drawless';", resolveDir: app };
  const { outputFiles } = await build({ stdin, bundle: true, minify: true, format: 'esm', write: false });
  expect(outputFiles[0].text).toContain('createRenderer');
  expect(gzipSync(outputFiles[0].contents, { level: 9 }).length).toBeLessThanOrEqual(MAX_CORE_BYTES);
});

describe('an app with no configuration shows Draco, KTX2 and OBJ', () => {
  const browser = useChromium();
  const read = (...path) => (existsSync(join(app, ...path)) ? readFileSync(join(app, ...path)) : undefined);
  // Each build is under a path of its own, as on a site that has more than the app.
  const server = useServer((path) => read(path) ?? read('public', path.split('/').at(-1)));

  beforeAll(async () => {
    cpSync('test/package/app', app, { recursive: true });
    write('app/public/draco.glb', await compressedQuad('draco'));
    write('app/public/ktx2.gltf', quadGltf(dataUri(readFileSync('test/fixtures/quadrants-uastc.ktx2'))));
    write('app/public/quad.obj', 'mtllib quad.mtl\nusemtl glow\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n');
    write('app/public/quad.mtl', 'newmtl glow\nKd 0 0 0\nKe 0 1 0\n');
  });

  async function expectModels(url) {
    const { page } = browser;
    await page.goto(url);
    expect(await page.evaluate(() => window.app?.entries)).toEqual(['function', 'function', 'function']);
    const show = async (name) => {
      expect(await page.evaluate((url) => window.app.show(url), name)).toEqual([]);
      return browser.screenshot();
    };
    for (const name of ['draco.glb', 'ktx2.gltf'])
      for (const [i, color] of quadrantsOf(await show(name)).entries()) expectColor(color, QUADRANTS[i]);
    const [red, green, blue] = middleOf(await show('quad.obj'));
    expect(green - Math.max(red, blue)).toBeGreaterThan(128);
    await page.goto('about:blank');
  }

  test("in Vite's dev server", async () => expectModels(await start(app, tool('vite'), '--host', '127.0.0.1')));

  test('built by Vite', async () => {
    await run(app, process.execPath, tool('vite'), 'build', '--base', '/vite/', '--outDir', 'vite');
    await expectModels(`${server.url}/vite/index.html`);
  });

  test('built by webpack', async () => {
    const printed = await runModule(
      resolve('test/package/tools'),
      `import webpack from 'webpack';
      const options = ${JSON.stringify({ mode: 'production', context: app, output: { path: join(app, 'webpack') } })};
      webpack(options, (error, stats) => {
        if (error) throw error;
        const { errors, warnings } = stats.toJson('errors-warnings');
        console.log(JSON.stringify([...errors, ...warnings].map(({ message }) => message)));
      });`,
    );
    // Its advice on sizes is given for any file over 244 KiB, such as three.js.
    expect(JSON.parse(printed).filter((message) => !/size limit|performance recommendations/.test(message))).toEqual(
      [],
    );
    write(
      'app/webpack/index.html',
      String(read('index.html')).replace('type="module" src="/src/index.js"', 'src="main.js"'),
    );
    await expectModels(`${server.url}/webpack/index.html`);
  });
});
