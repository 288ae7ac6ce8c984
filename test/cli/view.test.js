import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync, truncateSync, utimesSync } from 'node:fs';
import { request } from 'node:http';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, test } from 'vitest';
import { glbOf, quadGltf, useFolder } from '../support/gltf.js';
import { useViewCommand } from '../support/view.js';

const write = useFolder();
const start = useViewCommand();
const view = (...args) => start(['--no-open', ...args]);
const referringTo = (...uris) => ({ ...quadGltf(), images: uris.map((uri) => ({ uri })) });
const modelUrl = ({ url }) => new URL(url.searchParams.get('src'), url);

/** Sends the path as it is, which `fetch` would tidy. */
async function get({ url }, path, options) {
  const [response] = await once(request(url, { path, ...options }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const getReference = (server, reference) => get(server, new URL(reference, modelUrl(server)).pathname);

test("an OBJ's libraries and textures are served, in any case, and nothing else", async () => {
  write('obj/lib/a b.mtl', 'newmtl m\nmap_Kd maps\\WOOD.PNG\nnorm C:\\art\\bumps.png\nmap_Ke ../../hidden.png\n');
  for (const name of ['obj/lib/maps/wood.png', 'obj/bumps.png', 'obj/unused.png', 'hidden.png']) write(name, name);
  const server = await view(write('obj/a.OBJ', 'mtllib lib/a b.mtl\nv 0 0 0\n'));
  const asked = ['lib/a b.mtl', 'lib/maps/WOOD.PNG', 'bumps.png', 'unused.png', '../hidden.png'];
  const answers = await Promise.all(asked.map((name) => getReference(server, name)));
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 404, 403]);
  expect(answers[1].body).toBe('obj/lib/maps/wood.png');
  expect((await server.stop()).stderr).toMatch(/hidden\.png is not served.*--allow-external/);
});

describe('a model with files of its own', () => {
  const NAMES = [
    ['maps/a b.png', 'maps/a%20b.png'],
    ['raw name.png', 'raw name.png'],
    ['100%.png', '100%.png'],
    ['50%25.png', '50%25.png'],
    ['no #1.png', 'no #1.png'],
    ['壁/é.png', '壁\\é.png'],
    ['page.html', 'page.html'],
  ];
  const json = referringTo(...NAMES.map(([, uri]) => uri), '../secret.txt', 'link.png', 'maps', 'missing.png');
  const model = write('site/plan #2 100% é.gltf', json);
  let server;
  beforeAll(async () => {
    for (const [name] of NAMES) write(`site/${name}`, `bytes of ${name}`);
    write('site/unused.png', 'unused');
    symlinkSync(write('secret.txt', 'secret'), write('site/link.png'));
    server = await view(model);
  });

  test('is served on loopback, with the viewer', async () => {
    expect(server.url.hostname).toBe('127.0.0.1');
    const page = await get(server, server.url.pathname + server.url.search);
    expect(page.body).toContain('viewer.js');
    expect(page.headers).toMatchObject({
      'content-type': 'text/html; charset=utf-8',
      'x-content-type-options': 'nosniff',
      'cross-origin-resource-policy': 'same-origin',
      'content-security-policy': "frame-ancestors 'none'",
    });
    expect(page.headers).not.toHaveProperty('access-control-allow-origin');
    expect(JSON.parse((await get(server, modelUrl(server).pathname)).body)).toEqual(json);
  });

  test.runIf(process.platform === 'linux')('on no other address', () => {
    const port = Number(server.url.port).toString(16).toUpperCase().padStart(4, '0');
    const listening = [...readFileSync('/proc/net/tcp', 'utf8').matchAll(new RegExp(`: (\\w+):${port} \\S+ 0A`, 'g'))];
    expect(listening.map(([, address]) => address)).toEqual(['0100007F']);
  });

  test.each(NAMES)('%s is served, as data', async (name) => {
    const { body, headers } = await getReference(server, name.split('/').map(encodeURIComponent).join('/'));
    expect([body, headers['content-type']]).toEqual([`bytes of ${name}`, 'application/octet-stream']);
  });

  test.each([
    ['unused.png', 404],
    ['missing.png', 404],
    ['maps', 404],
    ['./', 404],
    ['../secret.txt', 403],
    ['link.png', 403],
  ])('%s is not', async (reference, status) => {
    expect((await getReference(server, reference)).status).toBe(status);
  });

  test.each([
    ['/../node/cli.js', 404],
    ['/%2e%2e/node/cli.js', 404],
    ['/model/site/../secret.txt', 404],
    ['/model/site/..%2fsecret.txt', 404],
    ['/%zz', 400],
    ['/%00', 404],
  ])('nor is %s', async (path, status) => {
    expect((await get(server, path)).status).toBe(status);
  });

  test('only under its own host name, and only to read', async () => {
    const statusFor = async (host) => (await get(server, '/', { headers: { host } })).status;
    const { port } = server.url;
    const hosts = [`localhost:${port}`, `site.example:${port}`, `localhost.example:${port}`, `127.0.0.1.example`];
    expect(await Promise.all(hosts.map(statusFor))).toEqual([200, 403, 403, 403]);
    const { pathname } = modelUrl(server);
    expect(await get(server, pathname, { method: 'PUT' })).toMatchObject({
      status: 405,
      headers: { allow: 'GET, HEAD' },
    });
    const head = await get(server, pathname, { method: 'HEAD' });
    expect([head.body, Number(head.headers['content-length'])]).toEqual(['', readFileSync(model).length]);
  });

  test('a file that becomes a link out of the folder is refused', async () => {
    rmSync(write('site/page.html'));
    symlinkSync(write('secret.txt'), write('site/page.html'));
    expect((await getReference(server, 'page.html')).status).toBe(403);
  });

  test('--allow-external serves what it refers to outside, and still nothing else', async () => {
    const trusting = await view(model, '--allow-external');
    for (const reference of ['../secret.txt', 'link.png'])
      expect((await getReference(trusting, reference)).body).toBe('secret');
    expect((await getReference(trusting, 'unused.png')).status).toBe(404);
  });

  test('Ctrl+C ends it with 0, and it has named what it would not serve', async () => {
    const { status, stderr } = await server.stop();
    expect(status).toBe(0);
    expect(stderr.trim().split('\n')).toEqual([
      expect.stringMatching(/\.\.\/secret\.txt is not served.*--allow-external/),
      expect.stringMatching(/link\.png is not served/),
    ]);
  });
});

test('a GLB of 3 GB is streamed, and a reader that gives up does no harm', async () => {
  const [binaryBytes, json] = [3e9, referringTo('beside.png')];
  const model = write('huge/huge.glb', glbOf(json, binaryBytes));
  const size = readFileSync(model).length + binaryBytes;
  truncateSync(model, size);
  write('huge/beside.png', 'beside');
  const server = await view(model);
  const response = await fetch(modelUrl(server));
  expect(Number(response.headers.get('content-length'))).toBe(size);
  const reader = response.body.getReader();
  expect(Buffer.from((await reader.read()).value).toString('latin1', 0, 4)).toBe('glTF');
  await reader.cancel();
  expect((await getReference(server, 'beside.png')).body).toBe('beside');
});

test('a broken model is served for the page to explain, and its files once it is mended', async () => {
  const model = write('mended/model.gltf', '{ "asset":');
  write('mended/new.png', 'new');
  const server = await view(model);
  expect((await getReference(server, 'new.png')).status).toBe(404);
  write('mended/model.gltf', referringTo('new.png'));
  utimesSync(model, 1, 1);
  await get(server, modelUrl(server).pathname);
  expect((await getReference(server, 'new.png')).body).toBe('new');
  expect((await server.stop()).stderr).toMatch(/^drawless: .*model\.gltf: it is neither a GLB nor glTF JSON.*\n$/);
});

test.each([
  [[], ''],
  [['demo:office'], '?demo=office'],
  [['https://models.example/a b.glb?v=1&w=2'], '?src=https%3A//models.example/a%20b.glb%3Fv%3D1%26w%3D2'],
])('view %j prints its URL', async (args, search) => {
  expect((await view(...args)).url.search).toBe(search);
});

test.runIf(process.platform === 'linux')('it starts the browser at its URL', async () => {
  const opened = write('opened.txt');
  const opener = write('bin/xdg-open', `#!/bin/sh\nprintf %s "$1" > '${opened}'`);
  chmodSync(opener, 0o755);
  const { url } = await start(['demo:plant'], { PATH: dirname(opener) });
  await expect.poll(() => existsSync(opened) && readFileSync(opened, 'utf8'), { timeout: 30_000 }).toBe(url.href);
});

test('a failure is one message, with 1, and wrong usage with 2', async () => {
  const { port } = (await view()).url;
  for (const [args, status, message] of [
    [[write('none.glb')], 1, /^drawless: .*none\.glb: there is no such file or folder\n$/],
    [[dirname(write('none.glb'))], 1, /^drawless: .*: it is a folder.*\n$/],
    [['--port', port], 1, new RegExp(`^drawless: port ${port}: it is in use.*\n$`)],
    [['--port', '70000'], 2, /^error: .*0 to 65535.*\n$/],
    [['demo:none'], 2, /^error: there is no demo:none; the demos are .*\n$/],
  ]) {
    const result = spawnSync(process.execPath, ['dist/node/cli.js', 'view', '--no-open', ...args], {
      encoding: 'utf8',
      timeout: 60_000,
    });
    expect(result).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(message) });
  }
});
