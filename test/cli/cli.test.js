import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { hasGpuDevice } from '../../src/platform/node/drivers.ts';
import { quadGltf, useFolder } from '../support/gltf.js';
import {
  countDifferent,
  countPixels,
  EMPTY,
  encode,
  expectColor,
  GREEN,
  middleOf,
  pixelAt,
  RED,
} from '../support/pictures.js';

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
  [['render', quad, '-o', write('x.png'), '--camera=0', '--fov=30']],
  ...[
    '--size=0x9',
    '--size=big',
    '--eye=1,2',
    '--eye=1,,2',
    '--fov=180',
    '--ortho=0',
    '--raster=fast',
    '--background=red',
    '--refine=-1',
    '--refine=1.5',
    '--refine=257',
    '--exposure=-1',
    '--bloom=2',
    '--shadows=soft',
    '--occlusion=1',
    '--environment',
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
  const spheres = (...time) => at('demo:spheres', '--shadows=off', '--occlusion=off', ...time);
  expect(countDifferent(await spheres('--time', '3'), await spheres())).toBeGreaterThan(500);
  expect(drawless('render', quad, '-o', write('never.png'), '--time', 'soon').status).toBe(2);
});

describe('the look', () => {
  const SMALL = ['--size=32x32', '--raster=hardware'];
  const PLAIN = [...SMALL, '--aa=off', '--shadows=off', '--occlusion=off'];
  const FACING = ['--eye=0,0,5', '--target=0,0,0', '--ortho=4'];
  const look = async (...args) => (await render('look.png', ...args)).picture;
  /** One texel, of the light 0.5, 0.25 and 0.125. */
  const sky = write(
    'sky.hdr',
    Buffer.concat([Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n'), Buffer.of(128, 64, 32, 128)]),
  );

  const json = quadGltf();
  json.materials.push({ ...json.materials[0], pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1] } });
  json.extensions = { KHR_materials_variants: { variants: [{ name: 'plain' }, { name: 'red' }] } };
  json.meshes[0].primitives[0].extensions = { KHR_materials_variants: { mappings: [{ material: 1, variants: [1] }] } };
  json.cameras = [2, 4].map((ymag) => ({
    type: 'orthographic',
    orthographic: { xmag: ymag, ymag, znear: 0, zfar: 9 },
  }));
  json.nodes.push({ camera: 0, name: 'near', translation: [1, 0, 5] }, { camera: 1, translation: [0, 0, 5] });
  json.scenes[0].nodes.push(1, 2);
  const choices = write('choices.gltf', json);

  /** A white wall, and a small square in front of it. */
  const shelfOf = (grey) =>
    write(`shelf-${grey}.gltf`, {
      ...quadGltf(),
      materials: [
        { pbrMetallicRoughness: { metallicFactor: 0, baseColorFactor: [grey, grey, grey, 1] }, doubleSided: true },
      ],
      nodes: [{ mesh: 0 }, { mesh: 0, translation: [0, 0, 0.4], scale: [0.4, 0.4, 0.4] }],
      scenes: [{ nodes: [0, 1] }],
    });
  const shelf = shelfOf(1);

  test("--camera and --variant take the file's own, by name or index", async () => {
    const byName = await look(choices, ...PLAIN, '--camera=near', '--variant=red');
    expect([countPixels(byName), pixelAt(byName, 15, 16), pixelAt(byName, 16, 16)]).toEqual([256, RED, EMPTY]);
    const byIndex = await look(choices, ...PLAIN, '--camera=1', '--variant=0');
    expect([countPixels(byIndex), middleOf(byIndex)]).toEqual([64, GREEN]);
  });

  test('--environment is the only light, and can be the background, at an --exposure', async () => {
    const options = [`--environment=${sky}`, '--background=environment', '--exposure=1.5', '--tone-map=none'];
    const picture = await look(shelf, ...PLAIN, ...FACING, ...options);
    for (const pixel of [middleOf(picture), pixelAt(picture, 0, 0)])
      expectColor(pixel, [...[0.75, 0.375, 0.1875].map(encode), 255]);
  });

  test('--bloom spreads bright light', async () => {
    expect(countPixels(await look(shelf, ...PLAIN, ...FACING, '--exposure=9', '--bloom=0.5'))).toBeGreaterThan(500);
  });

  test('--shadows and --occlusion each darken, and never brighten', async () => {
    // Dark, so that what bounces does not make up for what is blocked.
    const dark = shelfOf(0.25);
    const plain = await look(dark, ...PLAIN, ...FACING);
    expect(countPixels(plain)).toBe(256);
    for (const effect of ['--shadows=on', '--occlusion=on']) {
      const { data } = await look(dark, ...PLAIN, ...FACING, effect, '--refine=2');
      expect(data.filter((value, i) => value < plain.data[i] - 8).length, effect).toBeGreaterThan(30);
      expect(data.filter((value, i) => value > plain.data[i] + 2).length, effect).toBe(0);
    }
  });

  test.each([
    [1, 255],
    [4, 191],
    [16, 175],
  ])('with --refine %i, an edge that covers eleven sixteenths has an alpha of %i', async (samples, alpha) => {
    const camera = [`--eye=${5 / 128},0,5`, `--target=${5 / 128},0,0`, '--ortho=4'];
    const picture = await look(quad, ...SMALL, '--shadows=off', '--occlusion=off', ...camera, `--refine=${samples}`);
    expectColor(pixelAt(picture, 23, 16), [0, 255, 0, alpha]);
  });

  test.each([
    [/choices\.gltf: there is no camera far; it has near, 1$/, choices, '--camera=far'],
    [/choices\.gltf: there is no variant 2; it has plain, red$/, choices, '--variant=2'],
    [/demo:spheres: there is no camera 0; it has none$/, 'demo:spheres', '--camera=0'],
    [/missing\.hdr: there is no such file/, quad, `--environment=${write('missing.hdr')}`],
    [/quad\.gltf: .*neither a Radiance/, choices, `--environment=${quad}`],
  ])('a wrong choice exits with 1, and says why: %s', (message, file, flag) => {
    const { status, stdout, stderr } = drawless('render', file, '-o', write('x.png'), ...PLAIN, flag);
    expect([status, stdout, stderr.trim().split('\n')]).toEqual([1, '', [expect.stringMatching(message)]]);
    expect(existsSync(write('x.png'))).toBe(false);
  });
});
