import { readFileSync, symlinkSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { addAccessor, compressedQuad, dataUri, encodeImage, quadGltf, useFolder } from '../support/gltf.js';
import { useRenderer } from '../support/gpu.js';
import { EMPTY, expectColor, GREEN, image, middleOf, QUADRANTS, quadrantsOf } from '../support/pictures.js';
import { FACING_QUAD } from '../support/scenes.js';
import { useServer } from '../support/server.js';

const gpu = useRenderer({ portable: true, splitPixels: 0 });
const write = useFolder();
const png = await encodeImage('png');
const bytesOf = (json) => Buffer.from(JSON.stringify(json));

async function shootFile(source, options) {
  const { scene, view } = gpu.stage({ width: 32, height: 32, camera: FACING_QUAD });
  await scene.load(source, options);
  return gpu.shoot(view);
}

function expectQuadrants(picture, tolerance = 0) {
  for (const [i, color] of quadrantsOf(picture).entries()) expectColor(color, QUADRANTS[i], tolerance);
}

function changed(change, imageUri) {
  const json = quadGltf(imageUri);
  change(json, json.meshes[0].primitives[0]);
  return bytesOf(json);
}

describe('encodings', () => {
  test.each(['plain', 'draco', 'meshopt'])('a %s GLB', async (kind) => {
    expectQuadrants(await shootFile(new Blob([await compressedQuad(kind)])));
  });

  test.each([
    ['jpeg', undefined, () => encodeImage('jpeg'), 4],
    ['webp', 'EXT_texture_webp', () => encodeImage('webp'), 0],
    ['ETC1S', 'KHR_texture_basisu', () => readFileSync('test/fixtures/quadrants-etc1s.ktx2'), 4],
    ['UASTC', 'KHR_texture_basisu', () => readFileSync('test/fixtures/quadrants-uastc.ktx2'), 1],
  ])('a %s image', async (_, extension, read, tolerance) => {
    const json = quadGltf(dataUri(await read()));
    if (extension)
      Object.assign(json, {
        extensionsRequired: [extension],
        textures: [{ extensions: { [extension]: { source: 0 } } }],
      });
    expectQuadrants(await shootFile(bytesOf(json)), tolerance);
  });

  test('colour under zero alpha, and grey images of 16 bits, come through', async () => {
    const { default: sharp } = await import('sharp');
    const hidden = await encodeImage(
      'png',
      image(2, 2, () => [10, 200, 90, 0]),
    );
    expect(middleOf(await shootFile(bytesOf(quadGltf(dataUri(hidden)))))).toEqual([10, 200, 90, 255]);
    const grey = await sharp(
      await encodeImage(
        'png',
        image(2, 2, () => [90, 90, 90]),
      ),
    )
      .toColourspace('grey16')
      .png()
      .toBuffer();
    expectColor(middleOf(await shootFile(bytesOf(quadGltf(dataUri(grey))))), [90, 90, 90, 255]);
  });

  test('quantised, interleaved attributes, in the third set of coordinates', async () => {
    const file = changed((json, primitive) => {
      const vertices = Int16Array.from(
        [
          [-1, -1, 0, 1],
          [1, -1, 1, 1],
          [1, 1, 1, 0],
          [-1, 1, 0, 0],
        ].flatMap(([x, y, u, v]) => [x * 500, y * 500, 0, 0, u * 32767, v * 32767]),
      );
      const POSITION = addAccessor(json, vertices, 'VEC3', { count: 4 });
      json.bufferViews.at(-1).byteStride = 12;
      const TEXCOORD_2 =
        json.accessors.push({ ...json.accessors.at(-1), type: 'VEC2', byteOffset: 8, normalized: true }) - 1;
      primitive.attributes = { POSITION, TEXCOORD_2 };
      json.materials[0].pbrMetallicRoughness.baseColorTexture.texCoord = 2;
      json.nodes[0].scale = [0.002, 0.002, 0.002];
    }, dataUri(png));
    expectQuadrants(await shootFile(file));
  });

  test('a sparse accessor with no buffer view', async () => {
    const file = changed((json, primitive) => {
      const { bufferView } = json.accessors[addAccessor(json, Uint8Array.of(0, 1, 2, 3), 'SCALAR')];
      const sparse = { count: 4, indices: { bufferView, componentType: 5121 }, values: { bufferView: 0 } };
      primitive.attributes.POSITION = json.accessors.push({ componentType: 5126, type: 'VEC3', count: 4, sparse }) - 1;
    });
    expect(quadrantsOf(await shootFile(file))).toEqual([GREEN, GREEN, GREEN, GREEN]);
  });
});

describe('structure', () => {
  test('GPU instancing places copies within their node', async () => {
    const file = changed((json) => {
      const TRANSLATION = addAccessor(json, Float32Array.of(-1, 0.5, 0, 0, -0.5, 0), 'VEC3');
      const SCALE = addAccessor(json, new Float32Array(6).fill(0.4), 'VEC3');
      Object.assign(json.nodes[0], {
        translation: [0.5, 0, 0],
        extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION, SCALE } } },
      });
    });
    expect(quadrantsOf(await shootFile(file))).toEqual([GREEN, EMPTY, EMPTY, GREEN]);
  });

  test("default morph weights are applied, and a node's own replace its mesh's", async () => {
    const file = changed((json, primitive) => {
      primitive.targets = [
        { POSITION: addAccessor(json, Float32Array.from([0, 1, 2, 3].flatMap(() => [2, 2, 0])), 'VEC3') },
      ];
      json.meshes[0].weights = [0.5];
      json.scenes[0].nodes.push(json.nodes.push({ mesh: 0, weights: [-0.5] }) - 1);
    });
    expect(quadrantsOf(await shootFile(file))).toEqual([EMPTY, GREEN, GREEN, EMPTY]);
  });

  test('primitives that share one array of vertices keep only their own', async () => {
    const file = changed((json, primitive) => {
      primitive.indices = addAccessor(json, Uint8Array.of(3, 1, 2), 'SCALAR');
    }, dataUri(png));
    const [, topRight, bottomLeft] = quadrantsOf(await shootFile(file));
    expect([topRight, bottomLeft]).toEqual([GREEN, EMPTY]);
  });

  test('a skin is posed by its joints, whatever the transform of its node', async () => {
    const file = changed((json, primitive) => {
      primitive.attributes.JOINTS_0 = addAccessor(json, new Uint8Array(16), 'VEC4');
      primitive.attributes.WEIGHTS_0 = addAccessor(
        json,
        Float32Array.from({ length: 16 }, (_, i) => Number(i % 4 === 0)),
        'VEC4',
      );
      Object.assign(json.nodes[0], { skin: 0, scale: [0, 0, 0] });
      json.scenes[0].nodes.push(json.nodes.push({ translation: [1, 1, 0] }) - 1);
      json.skins = [{ joints: [1] }];
    });
    expect(quadrantsOf(await shootFile(file))).toEqual([EMPTY, GREEN, EMPTY, EMPTY]);
  });

  test('a node that a scale of zero hides is left out of the bounds', async () => {
    const file = changed((json) =>
      json.scenes[0].nodes.push(json.nodes.push({ mesh: 0, scale: [0, 0, 0], translation: [99, 0, 0] }) - 1),
    );
    expect((await gpu.stage().scene.load(file)).bounds().max).toEqual([1, 1, 0]);
  });

  test('names, extras and the choice of scene', async () => {
    const file = changed((json) => {
      json.nodes.push(
        { name: 'storey', children: [2], extras: { level: 2 } },
        { name: 'door', mesh: 0, translation: [5, 0, 0] },
      );
      json.scenes.push({ nodes: [1] });
    });
    const model = await gpu.stage().scene.load(file, { scene: 1 });
    expect(model.find('quad')).toBeUndefined();
    expect(model.find('door').parent.extras).toEqual({ level: 2 });
    expect(model.bounds()).toEqual({ min: [4, -1, 0], max: [6, 1, 0] });
  });
});

describe('files as they are saved', () => {
  test.each([
    ['my texture.png', 'my texture.png'],
    ['my texture.png', 'my%20texture.png'],
    ['100% wood.png', '100% wood.png'],
    ['a?b.png', 'a?b.png'],
    ['100%ad.png', '100%ad.png'],
    ['a%20b.png', 'a%20b.png'],
    ['tile #2.png', 'tile #2.png'],
    ['木目❤.png', '木目❤.png'],
    ['木目.png', '%E6%9C%A8%E7%9B%AE.png'],
    ['maps/wood.png', 'maps\\wood.png'],
  ])('the image %s, referred to as %s', async (name, uri) => {
    write(`a folder #1/${name}`, png);
    expectQuadrants(await shootFile(write('a folder #1/model.GLTF', quadGltf(uri))));
  });

  test('a byte order mark and CRLF', async () => {
    const text = `\ufeff${JSON.stringify(quadGltf(), null, '\t').replaceAll('\n', '\r\n')}`;
    expect(middleOf(await shootFile(write('bom.gltf', text)))).toEqual(GREEN);
  });

  test('bytes with a baseUrl', async () => {
    const baseUrl = pathToFileURL(write('based/a.png', png));
    expectQuadrants(await shootFile(bytesOf(quadGltf('a.png')), { baseUrl }));
  });
});

describe('a failed load names its cause and leaves the scene as it was', async () => {
  const glb = await compressedQuad('draco');
  const corrupt = Buffer.from(glb);
  corrupt.fill(255, corrupt.indexOf('DRACO') + 7, corrupt.indexOf('DRACO') + 40);

  test.each([
    ['unreadable-file', /nowhere\.glb: there is no such file/, write('nowhere.glb')],
    [
      'unreadable-file',
      /lost\.gltf: gone\.bin: there is no such file/,
      write(
        'lost.gltf',
        changed((json) => Object.assign(json.buffers[0], { uri: 'gone.bin' })),
      ),
    ],
    ['unreadable-file', /baseUrl/, changed((json) => Object.assign(json.buffers[0], { uri: 'a.bin' }))],
    ['invalid-file', /empty/, new Uint8Array(0)],
    ['invalid-file', /not glTF, GLB, OBJ, PLY or STL/, Buffer.from('<html>Not found</html>')],
    ['invalid-file', /asset\.version/, bytesOf({ name: 'package' })],
    ['invalid-file', /cut short/, glb.slice(0, 300)],
    ['invalid-file', /mesh 0, primitive 0: its Draco data is broken/, corrupt],
    ['invalid-file', /image 0: it is not a PNG/, bytesOf(quadGltf(dataUri(Buffer.from('<svg/>'))))],
    ['invalid-file', /image 0: /, bytesOf(quadGltf(dataUri(png.subarray(0, 60))))],
    [
      'invalid-file',
      /accessor 0: it ends at byte 4800/,
      changed((json) => json.accessors.slice(0, 2).map((each) => Object.assign(each, { count: 400 }))),
    ],
    ['invalid-file', /material 9 does not exist/, changed((_, primitive) => Object.assign(primitive, { material: 9 }))],
    [
      'invalid-file',
      /indices\[2\] is 7/,
      changed((json, primitive) =>
        Object.assign(primitive, { indices: addAccessor(json, Uint8Array.of(0, 1, 7), 'SCALAR') }),
      ),
    ],
    ['invalid-file', /node 0 .* its own ancestor/, changed((json) => Object.assign(json.nodes[0], { children: [0] }))],
    ['invalid-file', /node 0: scale must hold 3/, changed((json) => Object.assign(json.nodes[0], { scale: [1] }))],
    [
      'invalid-file',
      /material 0: baseColor/,
      changed((json) => json.materials[0].pbrMetallicRoughness.baseColorFactor.push(1)),
    ],
    [
      'unsupported-file',
      /requires ACME_holograms/,
      changed((json) => Object.assign(json, { extensionsRequired: ['ACME_holograms'] })),
    ],
    ['unsupported-file', /glTF 1\.0/, changed((json) => Object.assign(json.asset, { version: '1.0' }))],
  ])('%s %s', async (code, message, source) => {
    const { scene, view } = gpu.stage({ camera: FACING_QUAD });
    await scene.load(bytesOf(quadGltf()));
    const before = scene.stats;
    await expect(scene.load(source)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
    expect([scene.stats, scene.children.length]).toEqual([before, 1]);
    expect(middleOf(await gpu.shoot(view))).toEqual(GREEN);
  });
});

test('a file of many meshes loads in order, and a fault in its last adds nothing', async () => {
  const { scene } = gpu.stage();
  const json = quadGltf();
  const [quad] = json.meshes[0].primitives;
  const partOf = (...indices) => ({ ...quad, indices: addAccessor(json, Uint8Array.from(indices), 'SCALAR') });
  const [triangle, faulty] = [partOf(0, 1, 2), partOf(0, 1, 2, 0, 2, 9)];
  json.meshes[0].primitives = Array.from({ length: 2000 }, (_, i) => (i % 7 === 0 ? triangle : quad));
  const { meshes } = await scene.load(bytesOf(json));
  expect(meshes.map((mesh) => mesh.triangleCount)).toEqual(meshes.map((_, i) => (i % 7 === 0 ? 1 : 2)));

  const before = scene.stats;
  json.meshes[0].primitives.push(faulty);
  await expect(scene.load(bytesOf(json))).rejects.toThrow(/primitive 2000: indices\[5\] is 9/);
  expect([before.meshes, scene.stats]).toEqual([2000, before]);
});

describe('from a server', () => {
  const other = useServer(() => png);
  const server = useServer((path, response) => {
    if (path === '/slow.glb') return new Promise(() => response.write('glTF'));
    if (path === '/moved.png') return response.writeHead(302, { location: `${other.url}/a.png` }).end();
    const models = { '/a.gltf': 'a.png', '/abroad.gltf': `${other.url}/a.png`, '/moved.gltf': 'moved.png' };
    return path === '/a.png' ? png : models[path] && JSON.stringify(quadGltf(models[path]));
  });

  test('a model loads with progress', async () => {
    const reports = [];
    expectQuadrants(await shootFile(`${server.url}/a.gltf`, { onProgress: (progress) => reports.push(progress) }));
    const size = JSON.stringify(quadGltf('a.png')).length + png.length;
    expect(reports.findLast(({ stage }) => stage === 'reading')).toEqual({ stage: 'reading', done: size, total: size });
    expect(reports.at(-1)).toEqual({ stage: 'decoding', done: 2, total: 2 });
    await expect(shootFile(`${server.url}/b.gltf`)).rejects.toThrow(/b\.gltf: the server answered 404/);
  });

  test.each(['reading', 'decoding'])('a load can be cancelled while %s', async (when) => {
    const { scene } = gpu.stage();
    const controller = new AbortController();
    const onProgress = ({ stage }) => stage === when && controller.abort();
    const url = `${server.url}/${when === 'reading' ? 'slow.glb' : 'a.gltf'}`;
    await expect(scene.load(url, { signal: controller.signal, onProgress })).rejects.toMatchObject({
      name: 'AbortError',
    });
    expect(scene.children).toEqual([]);
    await scene.load(`${server.url}/a.gltf`);
    expect(scene.stats.instances).toBe(1);
  });

  test('a callback that throws ends the load with its error', async () => {
    const mine = new Error('mine');
    const onProgress = () => {
      throw mine;
    };
    await expect(gpu.stage().scene.load(`${server.url}/a.gltf`, { onProgress })).rejects.toBe(mine);
  });

  test('downloads that stall hold up no other load', async () => {
    const { scene } = gpu.stage();
    const stalled = [0, 1, 2].map(() => scene.load(`${server.url}/slow.glb`).catch(({ code }) => code));
    await scene.load(bytesOf(quadGltf()));
    scene.dispose();
    expect(await Promise.all(stalled)).toEqual(['disposed', 'disposed', 'disposed']);
  });

  test('a model reaches nothing outside its folder or host, unless that is allowed', async () => {
    const outside = write('outside.png', png);
    symlinkSync(outside, write('inner/link.png'));
    const local = ['../outside.png', outside, 'link.png', `${other.url}/a.png`].map((uri, i) =>
      write(`inner/${i}.gltf`, quadGltf(uri)),
    );
    const sources = [...local, `${server.url}/abroad.gltf`, `${server.url}/moved.gltf`];
    for (const source of sources)
      await expect(shootFile(source), source).rejects.toMatchObject({ code: 'forbidden-resource' });
    expect(other.requests).toEqual([]);
    for (const source of sources) expectQuadrants(await shootFile(source, { allowExternal: true }));
  });
});

test('loadTexture reads an image file', async () => {
  const { scene, view } = gpu.stage({ width: 32, height: 32, camera: FACING_QUAD });
  const model = await scene.load(bytesOf(quadGltf()));
  model.materials[0].update({
    baseColor: [1, 1, 1],
    baseColorTexture: await scene.loadTexture(write('single.png', png)),
  });
  expectQuadrants(await gpu.shoot(view));
});
