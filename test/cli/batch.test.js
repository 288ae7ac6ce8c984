import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { planJobs } from '../../src/cli/render/pattern.ts';
import { binaryStl } from '../support/formats.js';
import { encodeImage, quadGltf, useFolder } from '../support/gltf.js';
import { countPixels } from '../support/pictures.js';

const write = useFolder();
const render = (...args) => renderWith(process.env, ...args);
const renderWith = (env, ...args) =>
  spawnSync(
    process.execPath,
    ['dist/node/cli.js', 'render', '--size=32x24', '--raster=hardware', '--refine=2', ...args],
    { encoding: 'utf8', env },
  );

write('a.png', await encodeImage('png'));
write('roof.mtl', 'newmtl m\nmap_Kd a.png\nmap_Ke gone.png\n');
const roof = write(
  'roof.obj',
  'mtllib roof.mtl\nusemtl m\nv 0 0 1\nv 0 1 0\nv -3 0 0\nv 1 0 0\nvt 0 0\nvt 1 1\nf 1/1 2/2 3/2\nf 1/1 4/2 2/2\nf 3/1 2/1 4/2\n',
);
const sky = write(
  'sky.hdr',
  Buffer.from(`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x40\x20\x81\x20\x40\x80\x81`, 'latin1'),
);

function expectAsAlone(output, ...args) {
  const { status, stderr } = render(...args, '-o', write('alone.png'));
  expect(status, stderr).toBe(0);
  expect(readFileSync(output).equals(readFileSync(write('alone.png'))), output).toBe(true);
}

test('each file gives the picture that it gives alone, and bad ones stop no other', () => {
  const stl = write('part.STL', binaryStl([[0, 0, 0, 1, 0, 0, 0, 1, 0]], 'solid'));
  const files = [
    write('quad.gltf', quadGltf()),
    write('broken.ply', 'ply\nformat other'),
    roof,
    write('taken.obj', 'v 0 0 0'),
    stl,
  ];
  write('many/taken.png/file', '');
  const { status, stdout, stderr } = render(...files, '-o', write('many/{name}.png'), '--json', '--environment', sky);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    pictures: 3,
    failed: 2,
    files: [
      { file: files[0], outputs: [write('many/quad.png')], sourceTriangles: 2 },
      { outputs: [], error: { code: 'invalid-file' } },
      { warnings: [expect.stringContaining('gone.png')] },
      { outputs: [], error: { code: 'unreadable-file' } },
      { sourceTriangles: 1 },
    ],
  });
  expect(stderr).toMatch(/^drawless: .*broken\.ply: line 2: the format is "other"/m);
  expect(readdirSync(write('many'))).toEqual(['part.png', 'quad.png', 'roof.png', 'taken.png']);
  expectAsAlone(write('many/roof.png'), roof, '--environment', sky);
  expectAsAlone(write('many/part.png'), stl, '--environment', sky);
});

test('a device that is lost costs no picture', () => {
  // The first picture's read-back is the first that is so large.
  const losing = `import { isMainThread } from 'node:worker_threads';
    if (isMainThread) {
      const { prototype } = (await import(${JSON.stringify(pathToFileURL(createRequire(import.meta.url).resolve('webgpu')))})).globals.GPUDevice;
      const { createBuffer } = prototype;
      prototype.createBuffer = function (options) {
        if (options.label === 'read-back' && options.size >= 32 * 24 * 4) {
          prototype.createBuffer = createBuffer;
          this.destroy();
        }
        return createBuffer.call(this, options);
      };
    }`;
  const env = { ...process.env, NODE_OPTIONS: `--import ${pathToFileURL(write('lose.mjs', losing))}` };
  const { status, stdout } = renderWith(env, roof, roof, '-o', write('lost/{index}.png'), '--json', '--refine=0');
  expect([status, JSON.parse(stdout).failed]).toEqual([0, 0]);
  expect(readFileSync(write('lost/0.png'))).toEqual(readFileSync(write('lost/1.png')));
});

test("a turntable's frame is the picture from that side", () => {
  expect(render(roof, '--turntable=4', '--eye=0,2,6', '--target=0,0,0', '-o', write('turn/{frame}.png')).status).toBe(
    0,
  );
  expect(readdirSync(write('turn'))).toEqual(['0.png', '1.png', '2.png', '3.png']);
  expectAsAlone(write('turn/1.png'), roof, '--eye=6,2,0', '--target=0,0,0');
});

test('a framed turntable shows the whole model in every frame', async () => {
  const long = write('long.obj', 'v -3 0 -4\nv 3 0 4\nv 3 1 4\nv -3 1 -4\nf 1 2 3 4');
  expect(render(long, '--turntable=12', '--size=64x96', '-o', write('framed/{frame}.png')).status).toBe(0);
  let widest = 0;
  for (let frame = 0; frame < 12; frame++) {
    const data = await sharp(write(`framed/${String(frame).padStart(2, '0')}.png`))
      .raw()
      .toBuffer();
    widest = Math.max(widest, countPixels({ width: 64, height: 96, data }));
    expect(data.filter((alpha, i) => alpha > 0 && (i % 256 === 3 || i % 256 === 255)).length).toBe(0);
  }
  expect(widest).toBeGreaterThan(20);
});

describe('output patterns', () => {
  test('fields are filled in, and a name stays one step of the path', () => {
    const files = ['in/a.b.glb', 'demo:plant', 'https://a.test/%2F../..%2Fc%20$&.obj?v=1', 'https://a.test/x/...glb'];
    expect(planJobs(files, '{folder}/{name}/{index}{other}.png').flatMap(({ outputs }) => outputs)).toEqual([
      'in/a.b/0{other}.png',
      'demo/plant/1{other}.png',
      '_../.._c $&/2{other}.png',
      'x/_/3{other}.png',
    ]);
  });

  test.each([
    [/a\.obj and b\.obj would both be written/, 'a.obj', 'b.obj', '-o', write('none/a.png')],
    [/x\/a\.obj and y\/a\.stl would both be written to .*a\.png/, 'x/a.obj', 'y/a.stl', '-o', write('none/{name}.png')],
    [/needs \{frame\}/, roof, '--turntable=2', '-o', write('none/{name}.png')],
    [/whole number from 1/, roof, '--turntable=0', '-o', write('none/{frame}.png')],
  ])('%s is wrong usage', (message, ...args) => {
    expect(render(...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
    expect(readdirSync(write('none'))).toEqual([]);
  });
});
