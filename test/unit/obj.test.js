import { describe, expect, test } from 'vitest';
import { corners, RESAVED, read } from '../support/formats.js';
import { encodeImage } from '../support/gltf.js';

const SQUARE = 'v 0 0 0\nv 1.5 0 0\nv 1.5 1.5 0\nv 0 1.5 0\n';
const TEXTURED = `${SQUARE}vt 0 0\nvt 1 0.25\nvt 1 1\nvn 0 0 2\nf 1/1/1 2/2/1 3/3/1\n`;
const png = await encodeImage('png');
const near = (values) => values.map((value) => expect.closeTo(value, 4));
const withMaterial = (mtl, files = {}, library = 'a.mtl', at = library) =>
  read(`mtllib ${library}\nusemtl m\n${TEXTURED}`, { files: { [at]: `newmtl m\n${mtl}`, ...files } });

describe('as people save it', () => {
  const clean = `mtllib a.mtl\no box\nusemtl red\n${TEXTURED}f 1/1/1 3/3/1 4/2/1\n`;
  const mtl = 'newmtl red\nKd 1.0 0.5 0.0\nmap_Ke a.png\n';
  const load = (text, library = mtl, step = undefined) =>
    read(text, { files: { 'a.mtl': library, 'a.png': png }, step });

  test('a clean file', async () => {
    const model = await load(clean);
    expect(corners(model)).toEqual([0, 0, 0, 1.5, 0, 0, 1.5, 1.5, 0, 0, 0, 0, 1.5, 1.5, 0, 0, 1.5, 0]);
    expect(corners(model, 'uv0').slice(0, 6)).toEqual([0, 1, 1, 0.75, 1, 0]);
    expect(corners(model, 'normals').slice(0, 3)).toEqual([0, 0, 1]);
    expect(model).toMatchObject({ warnings: [], materials: [{ baseColor: near([1, 0.21404, 0, 1]) }] });
  });

  test.each(Object.entries(RESAVED))('%s', async (_, resave) => {
    // A long comment takes the rest past the first read, so that it comes a byte at a time.
    const padded = `#${'-'.repeat(4096)}\n${clean}`;
    expect(await load(resave(clean), resave(mtl))).toEqual(await load(clean));
    expect(await load(resave(padded), resave(mtl), 1)).toEqual(await load(clean));
  });

  test.each([
    ['negative indices', clean.replace('f 1/1/1 2/2/1 3/3/1', 'f -4/-3/-1 -3/-2/-1 -2/-1/-1')],
    ['continued lines', clean.replace('f 1/1/1 2/2/1 ', 'f 1/1/1\\\r\n2/2/1 \\ \n ').replace('v 0 1.5', 'v 0\\\n1.5')],
    ['a line that is continued many times', clean.replace('v 0 1.5', `v 0 ${'\\\n'.repeat(20_000)}1.5`)],
    ['comments', `# C:\\models\\\n${clean.replace('v 0 0 0', 'v 0 0 0# origin').replace('4/2/1', '4/2/1 # last')}`],
    ['faces before their vertices', `${clean.replace(SQUARE, '')}${SQUARE}`],
    ['weights, signs and bare points', clean.replace('v 1.5 0 0', 'v +.15D1 -0e-400 0. 1').replace('-0e', '0e')],
    ['one quad', clean.replace('\nf 1/1/1 3/3/1 4/2/1', ' 4/2/1')],
  ])('%s', async (_, text) => {
    expect(await load(`#${'-'.repeat(4096)}\n${text}`, mtl, 1)).toEqual(await load(clean));
  });
});

test('numbers are the floats that their text means', async () => {
  const texts = [
    '0.1',
    '-123.456789012345678901234567',
    '1e-30',
    '7E+2',
    '0.000000000000000000000000125',
    `0.${'3'.repeat(400)}`,
  ];
  const model = await read(`v ${texts.slice(0, 3).join(' ')}\nv ${texts.slice(3).join(' ')}\n`);
  expect(corners(model)).toEqual(texts.map((text) => Math.fround(Number(text))));
});

test.each(
  [0, 1, 2].flatMap((axis) => [
    [axis, 1],
    [axis, -1],
  ]),
)('a concave polygon across axis %i, facing %i, keeps its area and its side', async (axis, side) => {
  const outline = [
    [0, 0],
    [3, 0],
    [3, 3],
    [2, 3],
    [2, 1],
    [1, 1],
    [1, 3],
    [0, 3],
  ];
  const points = side > 0 ? outline : outline.toReversed();
  const place = ([u, v]) => [0, 1, 2].map((i) => [5, u, v][(i - axis + 3) % 3]);
  const lines = points.map((point) => `v ${place(point).join(' ')}\nvt ${point.join(' ')}\n`);
  const model = await read(`${lines.join('')}f ${points.map((_, i) => `${i + 1}/${i + 1}`).join(' ')}`);
  const flat = corners(model, 'uv0').map((value, i) => (i % 2 ? 1 - value : value));
  expect(corners(model)).toEqual(Array.from({ length: 18 }, (_, i) => place(flat.slice(i * 2))).flat());
  const areas = [0, 6, 12, 18, 24, 30].map((at) => {
    const [ax, ay, bx, by, cx, cy] = flat.slice(at);
    return (side * ((bx - ax) * (cy - ay) - (by - ay) * (cx - ax))) / 2;
  });
  expect(Math.min(...areas)).toBeGreaterThanOrEqual(0);
  expect(areas.reduce((a, b) => a + b)).toBe(7);
});

test('objects and groups are named nodes, with a part for each material and kind', async () => {
  const face = 'f 1 2 3\n';
  const text = `g default\n${SQUARE}${face}o Tür 1\ng a\n${face}g b\nl 1 2 3\np 4 1\ng a\n${face}usemtl x\n${face}o empty\no last\n${face}`;
  const { nodes, shapes, meshes, warnings } = await read(text);
  expect(nodes.names).toEqual(['default', 'Tür 1', 'a', 'b', 'last']);
  expect([...nodes.parents]).toEqual([-1, -1, 1, 1, -1]);
  expect(shapes.map((parts) => parts.map(({ mesh }) => `${meshes[mesh].mode}: ${meshes[mesh].data.indices}`))).toEqual([
    ['4: 0,1,2'],
    ['4: 0,1,2,0,1,2', '4: 0,1,2'],
    ['1: 0,1,1,2', '0: 0,1'],
    ['4: 0,1,2'],
  ]);
  expect(warnings).toEqual(['materials are used, and it has no mtllib: "x"']);
});

test('faces are smooth within a smoothing group, across materials too, and else flat', async () => {
  const roof = (first, second) =>
    read(`v 0 0 0\nv 0 1 0\nv -1 0 -1\nv 1 0 -1\n${first}\nf 1 2 3\n${second}\nf 1 4 2\n`);
  const ridge = async (...groups) => corners(await roof(...groups), 'normals').filter((_, i) => i % 9 < 3);
  const flat = near([-1, 0, 1, 1, 0, 1].map((value) => value * Math.SQRT1_2));
  expect(await ridge('s 1', 'usemtl other')).toEqual(near([0, 0, 1, 0, 0, 1]));
  expect(await ridge('s 1', 's 2')).toEqual(flat);
  expect(await ridge('s on', 's off')).toEqual(flat);
  expect((await roof('', '')).meshes[0].data.normals).toBeUndefined();
});

test('vertex colours are sRGB, to 1 or to 255, and vertices alone are a cloud', async () => {
  for (const color of ['1 0.50196 0', '255 128 0']) {
    const model = await read(`v 0 0 0\nv 1 2 3 ${color}\n`);
    expect(model.meshes[0].mode).toBe(0);
    expect(corners(model, 'colors')).toEqual(near([0.7, 0.7, 0.7, 1, 0.21586, 0]));
  }
});

test('far coordinates keep their detail, in floats', async () => {
  const far = [6378137.001, 500000.002, 3, 6378137.004, 500000.002, 3, 6378137.001, 500000.007, 3];
  const vertices = [0, 3, 6].map((at) => `v ${far.slice(at, at + 3).join(' ')}\n`).join('');
  const model = await read(`${SQUARE}o near\nf 1 2 3\no far\n${vertices}f 5 6 7\ng child\nf 5 6 7\n`);
  expect(model.meshes[1].data.positions).toBeInstanceOf(Float32Array);
  expect(corners(model).slice(9)).toEqual([...far, ...far].map((value) => expect.closeTo(value, 6)));
});

describe('materials', () => {
  test.each([
    ['Ns 30\nKs 0.5 0.5 0.5\nd 0.25\nTr 0.5', { roughness: 0.5, alphaMode: 'blend', baseColor: [0.7, 0.7, 0.7, 0.25] }],
    ['Kd 1\nTr 0.25', { baseColor: [1, 1, 1, 0.75] }],
    ['Kd 1 1 1\nTr 1', { baseColor: [1, 1, 1, 1] }],
    [
      'Pr 0.2\nPm 1\nPc 0.5\nPcr 0.1\nNi 1.4\nKe 0 4 1\nNs 900',
      { roughness: 0.2, metallic: 1, clearcoat: 0.5, clearcoatRoughness: 0.1, ior: 1.4, emissive: [0, 4, 1] },
    ],
    [
      'Kd 0 0 0\nmap_Kd -s 2 3 -o 0.5 0.25 0 -clamp on a.png',
      { baseColor: [1, 1, 1, 1], baseColorTexture: { scale: [2, 3], offset: [0.5, -2.25] } },
    ],
    ['norm -bm 0.5 a.png', { normalScale: 0.5, normalTexture: { texture: 0 } }],
  ])('%j', async (mtl, expected) => {
    expect(await withMaterial(mtl, { 'a.png': png })).toMatchObject({ materials: [expected], warnings: [] });
  });

  test.each([
    ['maps\\old wood.png', 'maps/old wood.png'],
    ['.\\\\maps\\\\a.png', './maps/a.png'],
    ['-s 2 2 2 1 a.png # wood', '1 a.png'],
    ['"a #1.png"', 'a #1.png'],
    ['C:\\Users\\Zoë\\My Maps\\a.png', 'My Maps/a.png'],
    ['\\\\server\\share\\a.png', 'a.png'],
    ['/home/me/a.png', 'a.png'],
  ])('the texture %s is %s', async (written, path) => {
    expect(await withMaterial(`map_Kd ${written}`, { [path]: png })).toMatchObject({
      opened: ['a.mtl', path],
      warnings: [],
    });
  });

  test('a texture is beside its library, whose name can have blanks', async () => {
    const model = await withMaterial(
      'map_Kd a.png',
      { 'my lib/a.png': png, 'a.png': png },
      'my lib\\a b.mtl',
      'my lib/a b.mtl',
    );
    expect(model.opened).toEqual(['my lib/a b.mtl', 'my lib/a.png']);
  });

  test.each([
    ['a texture is left out: maps\\b.png: there is no such file', 'map_Kd maps\\b.png'],
    ['a texture is left out: a.tga: it is not a PNG, JPEG, WebP or KTX2 image', 'map_Kd a.tga', { 'a.tga': 'other' }],
    ['materials are left out: b.mtl: there is no such file', '', {}, 'a.mtl b.mtl', 'a.mtl'],
    ['materials are not in a.mtl: "m"', '', { 'a.mtl': 'newmtl n' }],
    ['a.mtl: line 2: "spectral" is not a number; such lines are left out', 'Kd spectral a.rfl'],
  ])('%s', async (warning, ...rest) => {
    expect(await withMaterial(...rest)).toMatchObject({ warnings: [warning], meshCount: 1, textures: [] });
  });
});

test.each([
  ['f 1 2 9', /^line 5: it uses vertex 9, and there are 4$/],
  ['f 1 2 4294967297', /^line 5: it uses vertex 4294967297/],
  ['f 1 2 -5', /^line 5: it uses vertex -5, and only 4 come before/],
  ['f 0 1 2', /^line 5: "0" is not a corner.*count from 1/],
  ['f 1 2.5 3', /^line 5: "2.5" is not a corner/],
  ['f 1 2 \\x', /^line 5: .* is not a corner/],
  ['\r\nv 1,5 2,5 0', /^line 6: "1,5" is not a number: .*decimal point/],
  ['v 1 2', /^line 5: a vertex has 2 of its 3 numbers/],
  ['v 1 -1.#IND00 0', /^line 5: .*not a finite number/],
  ['v 1 1e39 0', /^line 5: .*not a finite number/],
  ['f 1 2\n3', /^line 6: it starts with "3"/],
])('%j is refused', async (line, message) => {
  await expect(read(SQUARE + line)).rejects.toMatchObject({
    code: 'invalid-file',
    message: expect.stringMatching(message),
  });
});

test('what cannot be drawn is a warning', async () => {
  const { warnings, meshCount } = await read(`${SQUARE}f 1/1 2/2 3/3\nf 1 2\nsurf 0 1 0 1 \\\n1 2 3 4\nvc 1\n`);
  expect(meshCount).toBe(1);
  expect(warnings).toEqual([
    'line 6: faces with too few corners are left out',
    'line 7: free-form curves and surfaces are left out',
    'line 9: "vc" is not a statement of OBJ, and is left out',
    'line 5: it uses texture coordinate 3, and there are 0; such corners go without',
  ]);
});
