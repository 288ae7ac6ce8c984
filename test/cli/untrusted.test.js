// What a stranger's model can reach, and what it can put on a terminal.
import { execFile, execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { bake } from '../../dist/node/bake.js';
import { ply } from '../support/formats.js';
import { dataUri, encodeImage, quadGltf, useFolder } from '../support/gltf.js';
import { useServer } from '../support/server.js';
import { useViewCommand } from '../support/view.js';

const write = useFolder();
const startView = useViewCommand();
const png = await encodeImage('png');
const FACE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n';
const REFUSED = /allowExternal \(--allow-external\)/;

/** For each kind of reference: the file that it wants, and the files of a model that names it, the model first. */
const KINDS = {
  "a glTF's buffer": [png, (uri) => ({ 'a.gltf': JSON.stringify(inBuffer(uri)) })],
  "a glTF's image": [png, (uri) => ({ 'a.gltf': JSON.stringify(quadGltf(uri)) })],
  "an OBJ's library": ['newmtl m\n', (uri) => ({ 'a.obj': `mtllib ${uri}\n${FACE}` })],
  "an MTL's map": [png, (uri) => ({ 'a.obj': `mtllib a.mtl\n${FACE}`, 'a.mtl': `newmtl m\nmap_Kd ${uri}\n` })],
  "a PLY's texture": [
    png,
    (uri) => {
      const vertex = ['float x, float y, float z, float s, float t', [0, 0, 0, 0, 0], [1, 0, 0, 0, 0], [0, 1, 0, 0, 0]];
      return {
        'a.ply': ply('ascii', { vertex, face: ['list uchar int vertex_indices', [[0, 1, 2]]] }, [`TextureFile ${uri}`]),
      };
    },
  ],
};

function inBuffer(uri) {
  const json = quadGltf('unused');
  const buffer = json.buffers.push({ uri }) - 1;
  json.images = [{ bufferView: json.bufferViews.push({ buffer, byteLength: png.length }) - 1 }];
  return json;
}

/** The error or the warnings, which are empty if all was read. */
const complaintOf = (source, options) =>
  bake(source, write('out.drawless'), options).then(
    ({ warnings }) => warnings.join(),
    ({ message }) => message,
  );

function drawless(...args) {
  return new Promise((resolve) =>
    execFile(process.execPath, ['dist/node/cli.js', ...args], (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

describe.each(Object.entries(KINDS).map(([kind, parts], i) => [kind, ...parts, i]))('%s', (_, content, filesFor, i) => {
  let served = {};
  const other = useServer(() => content);
  const own = useServer((path, response) => {
    const location = { '/away': `${other.url}/secret`, '/twice': '/away', '/near': '/here', '/disk': fileUrl }[path];
    return location ? response.writeHead(302, { location }).end() : path === '/here' ? content : served[path.slice(1)];
  });
  const secret = write(`${i}/in-secret/secret`, content);
  const fileUrl = pathToFileURL(secret).href;
  const local = (uri) => Object.entries(filesFor(uri)).map(([name, text]) => write(`${i}/in/${name}`, text))[0];
  const remote = (uri) => {
    served = filesFor(uri);
    return `${own.url}/${Object.keys(served)[0]}`;
  };

  test('on a disk stays in its folder, by any spelling and through any link', async () => {
    symlinkSync(secret, write(`${i}/in/link`));
    symlinkSync(dirname(secret), write(`${i}/in/linked`));
    const paths = [
      '../in-secret/secret',
      '%2e%2e\\in-secret\\secret',
      secret,
      fileUrl,
      'link',
      'LINK',
      'Linked/SECRET',
    ];
    for (const uri of [...paths, `${other.url}/secret`]) expect(await complaintOf(local(uri)), uri).toMatch(REFUSED);
    expect(other.requests).toEqual([]);
    for (const uri of ['Linked/SECRET', fileUrl])
      expect(await complaintOf(local(uri), { allowExternal: true })).toBe('');
    expect(await complaintOf(local(dataUri(Buffer.from(content))))).toBe('');
  });

  test('on a server stays on its host, through any redirect', async () => {
    for (const uri of [`${other.url}/secret`, 'twice', 'disk', fileUrl])
      expect(await complaintOf(remote(uri)), uri).toMatch(REFUSED);
    expect(other.requests).toEqual([]);
    expect(await complaintOf(remote('near'))).toBe('');
    expect(await complaintOf(remote('twice'), { allowExternal: true })).toBe('');
  });
});

test('a model that is given as bytes has no folder', async () => {
  const url = pathToFileURL(write('loose/a.png', png)).href;
  expect(await complaintOf(Buffer.from(JSON.stringify(quadGltf(url))))).toMatch(REFUSED);
});

test.skipIf(process.platform === 'win32')('a pipe in its folder is not waited for', async () => {
  execFileSync('mkfifo', [write('piped/pipe')]);
  expect(await complaintOf(write('piped/a.gltf', inBuffer('pipe')))).toMatch(/pipe: it is a pipe or a device/);
});

const COMMANDS = {
  info: [],
  bake: ['-o', write('cli.drawless'), '--no-progress'],
  render: [
    '-o',
    write('{index}.png'),
    ...'--size=8x8 --raster=hardware --refine=0 --aa=off --shadows=off --occlusion=off'.split(' '),
  ],
};

test.each(Object.keys(COMMANDS))('%s reads outside only with --allow-external', async (command) => {
  write('outside.png', png);
  const args = [command, write('cli/a.gltf', quadGltf('../outside.png')), ...COMMANDS[command]];
  expect(await drawless(...args)).toMatchObject({ status: 1, stderr: expect.stringMatching(REFUSED) });
  expect(await drawless(...args, '--allow-external')).toMatchObject({ status: 0 });
});

describe('names with control codes and bidirectional marks', () => {
  const NAME = 'x\x1b[2J\x07\x9b\u202e\u2066\u2028y';
  const SHOWN = 'x\ufffd[2J\ufffd\ufffd\ufffd\ufffd\ufffdy';
  const warned = write('warned.gltf', { ...quadGltf(NAME), animations: [{ name: NAME }] });
  const refused = write('refused.gltf', { ...quadGltf(), extensionsRequired: [NAME] });
  const expectHarmless = (text) => {
    expect(text).toContain(SHOWN);
    expect(text).toMatch(/^[\n -~\ufffd]*$/);
  };

  test.each([
    ['info', warned],
    ['info', refused],
    ['bake', warned],
    ['render', warned, refused, write(`${NAME}.glb`)],
    ['render', `--${NAME}`, warned],
  ])('are harmless in %s: %#', async (command, ...files) => {
    const { stdout, stderr } = await drawless(command, ...files, ...COMMANDS[command]);
    expectHarmless(stdout + stderr);
  });

  test('and in view', async () => {
    const { stop } = await startView(['--no-open', write('view/a.gltf', quadGltf(`../${NAME}`))]);
    expectHarmless((await stop()).stderr);
  });

  test('and from a baked file, whose JSON keeps them escaped', async () => {
    await bake(readFileSync(warned), write('named.drawless'), { baseUrl: warned });
    const { stdout } = await drawless('info', write('named.drawless'), '--json');
    expect([stdout, JSON.parse(stdout).animations]).toEqual([expect.stringMatching(/^[\n -~\ufffd]*$/), [NAME]]);
  });

  test("and in the API's errors", async () => {
    expectHarmless(await complaintOf(refused));
  });
});
