// The docs' samples that need a page. Each is a module, and what it takes for granted is global.
import { expect, test } from 'vitest';
import { projectFile, useChromium } from '../support/chromium.js';
import { samplesFor } from '../support/docs.js';
import { countDifferent } from '../support/pictures.js';
import { SAMPLE_FILES } from '../support/sample-names.js';
import { useServer } from '../support/server.js';

const imports = {
  drawless: '/core.js',
  'drawless/controls': '/dist/browser/controls.js',
  'drawless/three': '/dist/browser/three.js',
  'three/webgpu': '/node_modules/three/build/three.webgpu.js',
  'three/tsl': '/node_modules/three/build/three.tsl.js',
};
const scopes = { '/dist/browser/': { drawless: '/dist/browser/index.js' } };
const HEAD = `<!doctype html><link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports, scopes })}</script>`;

/** Drawless without effects, since compiling them would take most of the time. */
const CORE = `export * from '/dist/browser/index.js';
import * as core from '/dist/browser/index.js';
export async function createRenderer() {
  const renderer = await core.createRenderer({ splitPixels: 6 });
  const createView = renderer.createView.bind(renderer);
  renderer.createView = (options) => createView({ ...core.NO_EFFECTS, background: [0, 0, 1], ...options });
  return renderer;
}`;

const DRAWLESS_APP = `import { box, createRenderer } from 'drawless';
window.renderer = await createRenderer();
window.scene = renderer.createScene();
scene.add({ mesh: scene.createMesh(box()) });
Object.defineProperty(window, 'view', { get: () => renderer.createView({ scene, target: canvas }) });`;

const THREE_APP = `import * as THREE from 'three/webgpu';
window.renderer = await new THREE.WebGPURenderer({ canvas }).init();
window.scene = new THREE.Scene().add(new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial({ color: 'red' })));
window.camera = new THREE.PerspectiveCamera();
camera.position.z = 3;`;

const TAKEN_OVER = `${THREE_APP}
window.takeover = await (await import('drawless/three')).takeOver(renderer, scene);
renderer.setAnimationLoop(() => renderer.render(scene, camera));`;

function preambleFor(code) {
  if (code.includes('transferCanvas')) return "Object.assign(window, await import('drawless/controls'));";
  if (/(const|let) renderer/.test(code)) return '';
  return code.includes('takeOver') ? THREE_APP : code.includes('takeover') ? TAKEN_OVER : DRAWLESS_APP;
}

/** The worker's sample runs when the page's starts it. */
const worker = samplesFor('page').find(({ code }) => code.startsWith('// draw.js'));
const files = {
  ...SAMPLE_FILES,
  'core.js': CORE,
  'draw.js': `import { createRenderer } from '/core.js';
    import { Controls, receiveCanvas, startLoop } from '/dist/browser/controls.js';
    ${worker.code}`,
};
const server = useServer(
  (path) => files[path.slice(1)] ?? projectFile(path.replace(/^\/drawless\//, '/dist/browser/')),
);
const browser = useChromium({ viewport: { width: 96, height: 96 } });

test.each(samplesFor('page').filter((sample) => sample !== worker))('the sample at $name draws', async ({ code }) => {
  Object.assign(files, {
    'index.html': `${HEAD}<canvas id="canvas" width="48" height="48"></canvas>`,
    'preamble.js': preambleFor(code),
    'sample.js': code,
  });
  await browser.page.goto(`${server.url}/index.html`);
  const blank = await browser.screenshot();
  await browser.page.evaluate("import('/preamble.js').then(() => import('/sample.js')).then(() => {})");
  await expect
    .poll(async () => countDifferent(await browser.screenshot(), blank), { timeout: 120_000 })
    .toBeGreaterThan(100);
});

test.each(samplesFor('html'))('the page at $name loads its model', async ({ code }) => {
  const listen = `window.loading = new Promise((resolve) => {
    for (const type of ['load', 'error'])
      document.addEventListener(type, ({ target }) => target.localName === 'drawless-viewer' && resolve(type), true);
  });`;
  files['index.html'] = `${HEAD}<script>${listen}</script>${code}`;
  await browser.page.goto(`${server.url}/index.html`);
  expect(await browser.page.evaluate(() => window.loading)).toBe('load');
});
