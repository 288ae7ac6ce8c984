import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { bake } from '../../dist/node/bake.js';
import { knobblyRing, plyOf, sampler } from '../support/baked.js';
import { useFolder } from '../support/gltf.js';
import { useViewCommand } from '../support/view.js';

const write = useFolder();
const startViewer = useViewCommand();
const drawless = (...args) => spawnSync(process.execPath, ['dist/node/cli.js', ...args], { encoding: 'utf8' });
const QUICK = [
  '--size',
  '96x64',
  '--refine',
  '0',
  '--aa',
  'off',
  '--shadows',
  'off',
  '--occlusion',
  'off',
  '--raster',
  'compute',
];
const [source, baked] = [write('in/sampler.gltf'), write('out/sampler.drawless')];
let baking;

beforeAll(async () => {
  write('in/sampler.gltf', await sampler());
  baking = drawless('bake', source, '-o', baked, '--json');
});

test('bake writes one file, shows its progress, and reports', () => {
  expect(baking.status, baking.stderr).toBe(0);
  expect(JSON.parse(baking.stdout)).toMatchObject({ output: baked, meshes: 5, bytes: readFileSync(baked).length });
  expect(baking.stderr).toMatch(/Baking +\[#{30}\] 100%\n$/);
  expect(readdirSync(dirname(baked))).toEqual(['sampler.drawless']);
  expect(String(readFileSync(baked).subarray(0, 12))).toBe('DRAWLESS\x01\0\0\0');
});

test('info says of a baked file what it says of its source', () => {
  const [expected, found] = [source, baked].map((file) => JSON.parse(drawless('info', file, '--json').stdout));
  expect(found).toEqual({ ...expected, file: baked });
});

test('view serves it by ranges, and render draws it from there as it draws the source', async () => {
  const { url } = await startViewer(['--no-open', baked]);
  const address = new URL(url.searchParams.get('src'), url);
  const part = await fetch(address, { headers: { range: 'bytes=0-7' } });
  expect([part.status, await part.text()]).toEqual([206, 'DRAWLESS']);
  expect((await fetch(address, { headers: { range: 'bytes=9000000-9000001' } })).status).toBe(416);

  const pattern = write('pictures/{index}.png');
  const { status, stderr } = drawless('render', source, address.href, '-o', pattern, '--memory-budget', '64', ...QUICK);
  expect(status, stderr).toBe(0);
  const [expected, found] = await Promise.all([0, 1].map((i) => sharp(pattern.replace('{index}', i)).raw().toBuffer()));
  expect(expected.some(Boolean)).toBe(true);
  expect(found.equals(expected)).toBe(true);
});

test('a page that is damaged fails a render with one message, and no picture', () => {
  const ring = write('damaged/ring.drawless');
  drawless('bake', write('ring.ply', plyOf(knobblyRing(30))), '-o', ring);
  write('damaged/ring.drawless', readFileSync(ring).fill(7, 60, 70));
  const { status, stderr } = drawless('render', ring, '-o', write('damaged/ring.png'), '--lod-error', '0', ...QUICK);
  expect(status).toBe(1);
  expect(stderr).toMatch(/^drawless: [^:]*ring\.drawless: the chunk at byte 32 fails its checksum.*\n$/);
  expect(readdirSync(dirname(ring))).toEqual(['ring.drawless']);
});

test.each([
  ['a broken source', () => write('bad.ply', plyOf({ positions: [0, 0, 0], indices: [0, 0, 5] })), /bad\.ply/],
  ['a missing source', () => write('none.glb'), /none\.glb: there is no such file/],
  ['a baked source', () => baked, /baked already/],
])('%s is a failure that leaves the old file', (_, path, message) => {
  const output = write('kept/old.drawless', 'old');
  const { status, stderr } = drawless('bake', path(), '-o', output, '--no-progress');
  expect([status, stderr.split('\n').length]).toEqual([1, 2]);
  expect(stderr).toMatch(message);
  expect(readdirSync(dirname(output))).toEqual(['old.drawless']);
  expect(readFileSync(output, 'utf8')).toBe('old');
});

test('an output that could be taken for the source is wrong usage', async () => {
  expect(drawless('bake', source, '-o', source).status).toBe(2);
  await expect(bake(source, source)).rejects.toMatchObject({ code: 'invalid-argument' });
});

test('Ctrl+C leaves no part of a file', async () => {
  const output = write('stopped/ring.drawless');
  const child = spawn(process.execPath, [
    'dist/node/cli.js',
    'bake',
    write('large.ply', plyOf(knobblyRing(400))),
    '-o',
    output,
  ]);
  await once(child.stderr, 'data');
  child.kill('SIGINT');
  expect((await once(child, 'close'))[0]).toBe(1);
  expect(readdirSync(dirname(output))).toEqual([]);
});
