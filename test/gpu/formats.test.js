// OBJ, PLY and STL as they are drawn. The readers' own tests are in test/unit.
import { openAsBlob } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { bake } from '../../dist/node/bake.js';
import { binaryStl, ply } from '../support/formats.js';
import { encodeImage, quadGltf, useFolder } from '../support/gltf.js';
import { useRenderer } from '../support/gpu.js';
import { countPixels, pixelAt } from '../support/pictures.js';
import { useServer } from '../support/server.js';

const gpu = useRenderer({ portable: true });
const write = useFolder();
const png = await encodeImage('png');
const CAMERA = { eye: [0, 0, 5], target: [0, 0, 0], orthoHeight: 2 };
const SQUARE = 'v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3 4/4\n';

/** The model, and a pixel from each quarter of its picture. */
async function shoot(source, options) {
  const { scene, view } = gpu.stage({ width: 32, height: 32, camera: CAMERA });
  const model = await scene.load(source, options);
  const picture = await gpu.shoot(view);
  return { model, picture, quarters: [8, 24].flatMap((y) => [8, 24].map((x) => pixelAt(picture, x, y))) };
}

function objWith(name, mtl) {
  write(`${name}.mtl`, `newmtl m\n${mtl}\n`);
  return write(`${name}.obj`, `mtllib ${basename(name)}.mtl\n${SQUARE}`);
}

function litGltf(uri) {
  const json = quadGltf(uri);
  json.materials[0] = {
    pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0, roughnessFactor: 0.6 },
  };
  return json;
}

const served = { '/a.obj': `mtllib a.mtl\n${SQUARE}`, '/a.mtl': 'newmtl m\nmap_Kd C:\\maps\\a b.png', '/a b.png': png };
const server = useServer((path) => served[path]);

test('a textured OBJ looks as the same glTF does, from a disk, a server, Blobs and bytes', async () => {
  write('maps/a b.png', png);
  const { quarters } = await shoot(write('a.gltf', litGltf('maps/a%20b.png')));
  expect(new Set(quarters.map(String)).size).toBe(4);
  const path = objWith('textured', 'Kd 0 0 0\nmap_Kd Maps\\A B.PNG');
  const files = new Map(Object.entries(served).map(([name, content]) => [name, new Blob([content])]));
  for (const load of [
    [path],
    [`${server.url}/a.obj`],
    ['/a.obj', { files }],
    [await openAsBlob(path), { baseUrl: path }],
    [Buffer.from(served['/a.obj']), { baseUrl: `${server.url}/` }],
  ])
    expect(await shoot(...load)).toMatchObject({ quarters, model: { warnings: [] } });
});

test('a map of opacity in a file of its own cuts the surface, baked too', async () => {
  write('color.png', png);
  write(
    'mask.png',
    await encodeImage('png', {
      width: 16,
      height: 1,
      data: Buffer.from(Array.from({ length: 64 }, (_, i) => (i < 32 || i % 4 === 3 ? 255 : 0))),
    }),
  );
  const path = objWith('masked', 'map_Kd color.png\nmap_d mask.png');
  await bake(path, write('masked.drawless'));
  for (const source of [path, write('masked.drawless')])
    expect((await shoot(source)).quarters.map(([, , , alpha]) => alpha)).toEqual([255, 0, 255, 0]);
});

test('a texture that is missing, broken or forbidden is a warning, and the model shows with the others', async () => {
  write('in/good.png', png);
  write('in/cut.png', png.subarray(0, 60));
  write('outside.png', png);
  const plain = await shoot(objWith('in/plain', 'map_Kd good.png'));
  const path = objWith('in/lost', 'map_Kd good.png\nmap_Ke cut.png\nnorm gone.png\nmap_Ps ../outside.png');
  const warnings = [/gone\.png: there is no such file/, /outside\.png: .*allowExternal/, /cut\.png: /].map((pattern) =>
    expect.stringMatching(pattern),
  );
  await bake(path, write('lost.drawless'));
  for (const source of [path, write('lost.drawless')])
    expect(await shoot(source)).toMatchObject({ quarters: plain.quarters, model: { warnings } });

  for (const name of ['gone.png', 'cut.png']) {
    const json = litGltf(name);
    json.images.push({ uri: 'good.png' });
    json.textures.push({ source: 1 });
    json.materials[0].emissiveTexture = { index: 1 };
    const { model, picture } = await shoot(write('in/lost.gltf', json));
    expect([model.warnings, model.textures.length, countPixels(picture)]).toEqual([
      [expect.stringContaining(name)],
      1,
      1024,
    ]);
  }
});

test('a PLY shows its colours from both sides, a cloud its points, and an STL its facets', async () => {
  const vertex = [
    'float x, float y, float z, uchar red, uchar green, uchar blue',
    [-1, -1, 0, 255, 0, 0],
    [0, 0.9, 0, 255, 0, 0],
    [1, -1, 0, 255, 0, 0],
  ];
  const mesh = await shoot(ply('binary_big_endian', { vertex, face: ['list uchar int vertex_indices', [[0, 1, 2]]] }));
  expect(countPixels(mesh.picture, ([red, green]) => red > green + 60)).toBeGreaterThan(450);
  const cloud = await shoot(ply('ascii', { vertex: [vertex[0], [0, 0, 0, 255, 0, 0], [0.5, 0.5, 0, 255, 0, 0]] }));
  expect(countPixels(cloud.picture, ([red, green]) => red > green + 60)).toBe(8);
  const stl = await shoot(binaryStl([vertex.slice(1).flatMap((row) => row.slice(0, 3))], 'solid'));
  expect(countPixels(stl.picture)).toBe(countPixels(mesh.picture));
});

test('a scene that has loaded a file is freed once it is disposed', async () => {
  setFlagsFromString('--expose-gc');
  const use = async () => {
    const scene = gpu.renderer.createScene();
    await scene.load(`${server.url}/a.obj`);
    scene.dispose();
    return new WeakRef(scene);
  };
  const held = await use();
  await use();
  await setTimeout(0);
  runInNewContext('gc')();
  expect(held.deref() === undefined).toBe(true);
});
