import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { hasGpuDevice } from '../../src/platform/node/drivers.ts';
import { quadGltf, useFolder } from '../support/gltf.js';
import { countDifferent, countPixels, EMPTY, GREEN, middleOf, pixelAt } from '../support/pictures.js';

const write = useFolder();
const quad = write('quad.gltf', quadGltf());
const { bin } = JSON.parse(readFileSync('package.json', 'utf8'));

function node(args, variables) {
  const env = { ...process.env, VK_ICD_FILENAMES: undefined, VK_DRIVER_FILES: undefined, ...variables };
  return spawnSync(process.execPath, args, { env, encoding: 'utf8', timeout: 120_000 });
}

const drawless = (...args) => node([bin.drawless, ...args]);

async function render(name, ...args) {
  const output = write(name);
  const result = drawless('render', '-o', output, ...args);
  expect(result.status, result.stderr).toBe(0);
  const { data, info } = await sharp(output).raw().toBuffer({ resolveWithObject: true });
  return { ...result, picture: { ...info, data } };
}

test('render frames a model, and --json prints one object and nothing else', async () => {
  const { stdout, stderr, picture } = await render('new folder/a.png', quad, '--size', '101x67', '--json');
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({ adapter: expect.any(String), instances: 1, sourceTriangles: 2, drawnTriangles: 2 });
  for (const name of ['loadMs', 'gpuBytes', 'commands', 'uploadBytes', 'frameMs'])
    expect(report[name], name).toBeGreaterThan(0);
  expect([picture.width, picture.height, middleOf(picture), pixelAt(picture, 0, 0)]).toEqual([101, 67, GREEN, EMPTY]);
  expect(countPixels(picture, ([, , , alpha]) => alpha > 0 && alpha < 255)).toBeGreaterThan(20);
  if (process.platform === 'linux' && !hasGpuDevice())
    expect(stderr).toMatch(/^drawless: no GPU was found.*software driver.*\n$/);
});

test.each([['--raster=hardware'], ['--raster=compute', '--cull=off'], ['--encode=cpu'], ['--encode=direct']])(
  'render takes a camera and a background, with %s',
  async (...flags) => {
    const camera = ['--eye=-1,0,5', '--target=-1,0,0', '--ortho', '4', '--size', '40x40'];
    const { picture } = await render(
      'b.png',
      quad,
      ...camera,
      '--aa',
      'off',
      '--background',
      '#336699',
      '--tone-map',
      'none',
      ...flags,
    );
    expect(countPixels(picture, ([, green]) => green === 255)).toBe(400);
    expect([pixelAt(picture, 20, 20), pixelAt(picture, 19, 20)]).toEqual([GREEN, [0x33, 0x66, 0x99, 255]]);
  },
);

test('the same command gives the same picture of the demo', async () => {
  const args = ['demo:plant', '--size', '160x90', '--aa', 'off', '--raster', 'hardware'];
  const [first, second] = [await render('c.png', ...args), await render('d.png', ...args)];
  expect(countPixels(first.picture)).toBeGreaterThan(160 * 45);
  expect(first.picture.data.equals(second.picture.data)).toBe(true);
  expect(first.stdout).toMatch(/^instances +\d\d,\d{3}$/m);
});

test.each([
  [/broken\.glb: it is neither a GLB nor glTF/, write('broken.glb', 'not a model'), write('failures/a.png')],
  [/missing\.glb: there is no such file/, write('missing.glb'), write('failures/a.png')],
  [/folder\.png: it cannot be written/, quad, dirname(write('failures/folder.png/file', ''))],
])('a failure prints one message and leaves no output: %s', (message, file, output) => {
  const { status, stdout, stderr } = drawless(
    'render',
    file,
    '-o',
    output,
    '--size=8x8',
    '--raster=hardware',
    '--json',
  );
  expect([status, stdout, stderr.trim().split('\n')]).toEqual([1, '', [expect.stringMatching(message)]]);
  expect(readdirSync(dirname(output))).toEqual(['folder.png']);
});

test.each([
  [[]],
  [['paint']],
  [['render', quad]],
  [['render', 'demo:nothing', '-o', write('x.png')]],
  [['render', quad, '-o', write('x.gif')]],
  ...[
    '--size=0x9',
    '--size=big',
    '--eye=1,2',
    '--eye=1,,2',
    '--fov=180',
    '--ortho=0',
    '--raster=fast',
    '--background=red',
  ].map((flag) => [['render', quad, '-o', write('x.png'), flag]]),
])('wrong usage exits with 2: %j', (args) => {
  const { status, stdout, stderr } = drawless(...args);
  expect([status, stdout, existsSync(write('x.png'))]).toEqual([2, '', false]);
  expect(stderr).toMatch(/error|Usage/);
});

test('info needs no adapter, and prints no control codes from a file', () => {
  const json = quadGltf();
  json.extensionsUsed.push('EVIL\u001b[2J');
  json.nodes[0].translation = [10, 0, 0];
  const file = write('info.gltf', json);
  const { stdout } = node([bin.drawless, 'info', file, '--json'], { VK_ICD_FILENAMES: write('no-driver.json') });
  expect(JSON.parse(stdout)).toMatchObject({
    instances: 1,
    sourceTriangles: 2,
    boundsMin: [9, -1, 0],
    boundsMax: [11, 1, 0],
  });
  expect(drawless('info', file).stdout).toContain('EVIL\ufffd[2J');
});

test('doctor shows the adapter', () => {
  const { status, stdout } = drawless('doctor');
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^adapter +\w.*^features +\w.*^test picture +right/ms)]);
});

test.runIf(process.platform === 'linux')('with no adapter, doctor says what to install', () => {
  const { status, stdout, stderr } = node([bin.drawless, 'doctor'], { VK_ICD_FILENAMES: write('no-driver.json') });
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/No WebGPU adapter.*no-driver\.json.*apt-get install/);
});

test('after dispose, Node exits by itself with 0', () => {
  const script = `
    import { createRenderer } from 'drawless';
    const renderer = await createRenderer({ splitPixels: 0 });
    const scene = renderer.createScene();
    await scene.load(${JSON.stringify(quad)});
    renderer.createView({ scene, target: { width: 8, height: 8 } });
    renderer.render();
    renderer.dispose();
    const disposed = performance.now();
    process.on('exit', () => console.log(performance.now() - disposed < 4000 ? 'promptly' : 'late'));`;
  expect(node(['--input-type=module', '-e', script])).toMatchObject({ status: 0, stdout: 'promptly\n' });
});

test('--time moves a model out of its rest pose, and a demo along', async () => {
  const small = ['--size', '96x64', '--aa', 'off'];
  const at = async (source, ...time) => (await render('time.png', source, ...small, ...time)).picture;
  const [rest, swimming] = [await at('examples/fish.glb'), await at('examples/fish.glb', '--time', '0.25')];
  expect(countDifferent(rest, swimming)).toBeGreaterThan(50);
  expect(countDifferent(await at('examples/fish.glb', '--time', '2.25'), swimming)).toBe(0);
  expect(countDifferent(await at('demo:spheres', '--time', '3'), await at('demo:spheres'))).toBeGreaterThan(500);
  expect(drawless('render', quad, '-o', write('never.png'), '--time', 'soon').status).toBe(2);
});
