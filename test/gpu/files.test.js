// Models among dropped or picked files.
import { openAsBlob } from 'node:fs';
import { expect, test } from 'vitest';
import { encodeImage, quadGltf, useFolder } from '../support/gltf.js';
import { useRenderer } from '../support/gpu.js';
import { useServer } from '../support/server.js';

const gpu = useRenderer({ portable: true });
const write = useFolder();
const png = await encodeImage('png');
const server = useServer(() => png);

/** Loads a quad whose texture is at `uri`, among images at `paths`. Gives the paths of those that were read. */
async function imagesRead(uri, paths, model = 'site/models/a.gltf') {
  const read = [];
  const files = new Map([[model, new Blob([JSON.stringify(quadGltf(uri))])]]);
  for (const path of paths) {
    const file = new Blob([png]);
    file.arrayBuffer = () => read.push(path) && new Blob([png]).arrayBuffer();
    files.set(path, file);
  }
  const { textures } = await gpu.stage().scene.load(model, { files });
  expect(textures.length).toBe(1);
  return read;
}

test.each([
  ['b.png', 'site/models/b.png', 'b.png', 'site/models/B.png'],
  ['../maps/./b.png', 'site/maps/b.png', 'site/models/b.png'],
  ['maps\\b.png', '/site\\models\\maps\\b.png', 'b.png'],
  ['b%20c.png', 'site/models/b c.png', 'site/models/b%20c.png'],
  ['b%20c.png', 'site/models/b%20c.png', 'b c.png'],
  ['50% %C3%A9 #1.png', 'site/models/50% e\u0301 #1.png'],
  ['e\u0301.png', 'site/models/\u00e9.png'],
  ['b.png?v=2', 'site/models/b.png'],
  ['Maps/B.PNG', 'site/models/maps/b.png', 'B.PNG'],
  ['maps/b.png', 'b.png', 'B.png'],
  ['C:\\Users\\me\\B.png', 'b.png', 'c.png'],
])('%s means %s, and no other file is read', async (uri, ...paths) => {
  expect(await imagesRead(uri, paths)).toEqual([paths[0]]);
});

test.each([
  ['maps/b.png: it is not among the files that were given', 'c.png'],
  ['maps/b.png: it could be x/b.png or y/b.png', 'x/b.png', 'y/b.png'],
])('a reference that is missing or ambiguous is named: %s', async (message, ...paths) => {
  const files = new Map(paths.map((path) => [path, new Blob([png])]));
  files.set('a.gltf', new Blob([JSON.stringify(quadGltf('maps/b.png'))]));
  const { warnings } = await gpu.stage().scene.load('a.gltf', { files });
  expect(warnings).toEqual([`a texture is left out: ${message}`]);
});

test('nothing is read from the disk or the network, whatever the options', async () => {
  const onDisk = write('b.png', png);
  for (const uri of [onDisk, 'b.png', `${server.url}/b.png`]) {
    const files = new Map([['a.gltf', new Blob([JSON.stringify(quadGltf(uri))])]]);
    const loading = gpu.stage().scene.load('a.gltf', { files, allowExternal: true, baseUrl: onDisk });
    expect((await loading).warnings).toEqual([expect.stringContaining('not among the files')]);
  }
  expect(server.requests).toEqual([]);
});

test('buffers are read from Blobs on disk, with progress, and a file that has changed is named', async () => {
  const json = quadGltf();
  const positions = Buffer.from(json.buffers[0].uri.split(',')[1], 'base64');
  json.buffers[0].uri = 'a.bin';
  const files = new Map([
    ['a.gltf', await openAsBlob(write('a.gltf', json))],
    ['a.bin', await openAsBlob(write('a.bin', positions))],
  ]);
  const { scene } = gpu.stage();
  const progress = [];
  const model = await scene.load('a.gltf', { files, onProgress: (step) => progress.push(step) });
  expect(model.bounds()).toEqual({ min: [-1, -1, 0], max: [1, 1, 0] });
  const total = files.get('a.gltf').size + positions.length;
  expect(progress.findLast(({ stage }) => stage === 'reading')).toEqual({ stage: 'reading', done: total, total });

  write('a.bin', 'other');
  await expect(scene.load('a.gltf', { files })).rejects.toMatchObject({
    code: 'unreadable-file',
    message: expect.stringContaining('a.gltf: a.bin: '),
  });
});

test.each([
  ['a.gltf', { 'a.gltf': new Blob([]) }, /must be a Map/],
  ['a.gltf', new Map([['a.gltf', 'text']]), /must be a Map/],
  ['b.gltf', new Map([['a.gltf', new Blob([])]]), /one of their paths, not b.gltf/],
])('bad files are refused: %#', async (source, files, message) => {
  await expect(gpu.stage().scene.load(source, { files })).rejects.toThrow(message);
});
