import { describe, expect, test } from 'vitest';
import { corners, PLY_FORMATS, ply, RESAVED, read } from '../support/formats.js';
import { encodeImage } from '../support/gltf.js';

const XYZ = 'float x, float y, float z';
const POINTS = [
  [0, 0, 0],
  [1.5, 0, 0],
  [1.5, 1.5, 0],
  [0, 1.5, 0],
];
const LIST = 'list uchar int vertex_indices';
const SQUARE = { vertex: [XYZ, ...POINTS], face: [LIST, [[0, 1, 2]], [[0, 2, 3]]] };
const TRIANGLES = [0, 1, 2, 0, 2, 3].flatMap((i) => POINTS[i]);
const near = (values) => values.map((value) => expect.closeTo(value, 4));
const png = await encodeImage('png');

describe.each(PLY_FORMATS)('%s', (format) => {
  const load = (elements, comments, options) => read(ply(format, elements, comments), options);

  test.each([
    ['triangles', SQUARE],
    ['a quad of shorts', { ...SQUARE, face: ['list ushort short vertex_index', [[0, 1, 2, 3]]] }],
    ['faces first', { face: SQUARE.face, vertex: SQUARE.vertex }],
    [
      'numbers around the indices',
      { ...SQUARE, face: [`short a, ${LIST}, double b`, [3, [0, 1, 2], 3], [3, [0, 2, 3], 3]] },
    ],
    [
      'other properties and elements',
      {
        camera: ['list uchar float k, char c', [[1, 2], -1], [[], 2]],
        vertex: [
          'uchar flags, double z, list int short seen, float y, float x',
          ...POINTS.map(([x, y, z], i) => [7, z, Array(i).fill(1), y, x]),
        ],
        face: [`${LIST}, list uchar uint neighbours`, [[0, 1, 2], [1]], [[0, 2, 3], []]],
        material: ['float shine', [1]],
      },
    ],
  ])('%s', async (_, elements) => {
    for (const step of [undefined, 1]) {
      const model = await load(elements, ['-'.repeat(4096)], { step });
      expect(corners(model)).toEqual(TRIANGLES);
      expect(model.warnings).toEqual([]);
    }
  });

  test('many rows of mixed lengths, across windows', async () => {
    const vertices = Array.from({ length: 3000 }, (_, i) => [i, i % 2, 0]);
    const faces = vertices.slice(4).map((_, i) => (i % 50 ? [i, i + 1, i + 2] : [i, i + 2, i + 3, i + 1]));
    const model = await load({ vertex: [XYZ, ...vertices], face: [LIST, ...faces.map((face) => [face])] }, [], {
      step: 997,
    });
    expect([...model.meshes[0].data.indices]).toEqual(
      faces.flatMap(([a, b, c, d]) => (d ? [a, b, c, a, c, d] : [a, b, c])),
    );
    expect([...model.meshes[0].data.positions]).toEqual(vertices.flat());
  });

  test('normals, coordinates, colours and a texture', async () => {
    const names = `${XYZ}, float nx, float ny, float nz, float s, float t, uchar red, uchar green, uchar blue, uchar alpha`;
    const elements = {
      ...SQUARE,
      vertex: [names, ...POINTS.map((point, i) => [...point, 0, i && 1, 0, 0.5, 0.25, 255, 128, 0, 51])],
    };
    const model = await load(elements, ['TextureFile maps\\a b.png']);
    expect(corners(model, 'normals').slice(0, 6)).toEqual([0, 0, 1, 0, 1, 0]);
    expect(corners(model, 'uv0').slice(0, 2)).toEqual([0.5, 0.75]);
    expect(corners(model, 'colors').slice(0, 4)).toEqual(near([1, 0.21586, 0, 0.2]));
    expect(model).toMatchObject({
      materials: [{ alphaMode: 'blend' }],
      warnings: [expect.stringContaining('maps\\a b.png')],
    });
    const textured = await load(elements, ['TextureFile maps\\a b.png'], { files: { 'maps/a b.png': png } });
    expect(textured).toMatchObject({ materials: [{ baseColorTexture: { texture: 0 } }], warnings: [] });
  });

  test('faces with coordinates, textures and colours of their own', async () => {
    const face = [
      `${LIST}, list uchar float texcoord, int texnumber`,
      [[0, 1, 2], [0, 0, 1, 0, 1, 1], 1],
      [[0, 2, 3], [0.5, 0.5, 1, 1, 0, 1], 0],
    ];
    const model = await load({ ...SQUARE, face }, ['TextureFile a.png', 'TextureFile b.png'], {
      files: { 'a.png': png, 'b.png': png },
    });
    expect(corners(model)).toEqual([...TRIANGLES.slice(9), ...TRIANGLES.slice(0, 9)]);
    expect(corners(model, 'uv0')).toEqual([0.5, 0.5, 1, 0, 0, 0, 0, 1, 1, 1, 1, 0]);
    expect(model.materials.map(({ baseColorTexture }) => model.images[baseColorTexture.texture].label)).toEqual([
      'a.png',
      'b.png',
    ]);
    const painted = await load({
      ...SQUARE,
      face: [`${LIST}, float red, float green, float blue`, [[0, 1, 2], 1, 0, 0], [[0, 2, 3], 0, 0, 1]],
    });
    expect(corners(painted, 'colors').join('')).toBe('100100100001001001');
  });

  test('strips, edges and a concave face', async () => {
    const indicesOf = async (elements) =>
      (await load({ vertex: SQUARE.vertex, ...elements })).meshes.map(({ mode, data }) => `${mode}: ${data.indices}`);
    expect(await indicesOf({ tristrips: ['list int int vertex_indices', [[0, 1, 3, 2, -1, 1, 2, 3]]] })).toEqual([
      '4: 0,1,3,3,1,2,1,2,3',
    ]);
    expect(await indicesOf({ edge: ['int vertex1, int vertex2', [0, 2], [1, 3]] })).toEqual(['1: 0,2,1,3']);
    // Only the diagonal from 1 to 3 is inside this dart.
    const dart = await load({
      vertex: [XYZ, [0, 0, 0], [1, 1, 0], [2, 0, 0], [1, 3, 0]],
      face: [LIST, [[0, 1, 2, 3]]],
    });
    expect(dart.meshes[0].data.indices.toSorted().join('')).toBe('011233');
  });

  test('a far cloud keeps its detail, and loses the points that have no place', async () => {
    const points = [
      [4e6 + 0.001, 1, 2],
      [Number.NaN, 0, 0],
      [4e6 + 0.004, 1, 2],
    ];
    const model = await load({
      vertex: [
        'double x, double y, double z, ushort r, ushort g, ushort b',
        ...points.map((point, i) => [...point, i && 65535, 0, 0]),
      ],
    });
    expect(corners(model)).toEqual([...points[0], ...points[2]].map((value) => expect.closeTo(value, 6)));
    expect(corners(model, 'colors')).toEqual([0, 0, 0, 1, 0, 0]);
    expect(model.warnings).toEqual([
      expect.stringMatching(/^(line 12|byte \d+): points without a finite position are left out, 1 in all/),
    ]);
  });

  test('broken rows are refused, with their place', async () => {
    const file = ply(format, { ...SQUARE, face: [LIST, [[0, 1, 2]], [[0, 2, 4]]] });
    const place = format === 'ascii' ? 'line 15' : `byte ${file.length - 13}`;
    await expect(read(file)).rejects.toThrow(`${place}: it uses vertex 4, and there are 4`);
    await expect(read(file.subarray(0, -9))).rejects.toThrow(`${place}: it is cut short: it has 1 of the 2 rows`);
    await expect(load({ ...SQUARE, vertex: [XYZ, ...POINTS, [0, Number.NaN, 0]] })).rejects.toThrow(
      /^(line|byte) \d+: .* not a finite/,
    );
  });

  test('a header that lies takes no memory', async () => {
    const lying = (count) =>
      Buffer.from(ply(format, SQUARE).toString('latin1').replace('face 2', `face ${count}`), 'latin1');
    for (const step of [undefined, 64])
      await expect(read(lying(1e15), { step })).rejects.toThrow(/cut short.*1000000000000000 rows/);
    expect((await read(lying(1))).warnings).toEqual([expect.stringContaining('it goes on after the rows')]);
  });
});

test.each(Object.entries(RESAVED))('text with %s', async (_, resave) => {
  const clean = ply('ascii', SQUARE).toString();
  expect(await read(resave(clean))).toEqual(await read(clean));
});

test.each(['\n', '\r\n', '\r'])('binary data that starts with a line feed, after a header with %j', async (ending) => {
  const header = [
    'ply',
    'format binary_big_endian 1.0',
    'element vertex 1',
    ...[...'xyz'].map((axis) => `property uchar ${axis}`),
    'end_header',
    '',
  ];
  expect(corners(await read(`${header.join(ending)}\n\r\n`))).toEqual([10, 13, 10]);
});

test.each([
  ['float y', 'real y', /^line 5: "real" is not a type/],
  ['float y', 'float w', /gives vertices no y/],
  ['element face', 'element\u00a0face', /^line 7: .* other characters than blanks/],
  ['ascii', 'text', /^line 2: the format is "text"/],
  ['vertex 4', 'vertex -4', /^line 3: the count of "vertex" is "-4"/],
  ['vertex 4', 'vertex 5', /^line 14: a row of vertex has more numbers/],
  ['vertex 4', 'vertex 3', /^line 13: a row of face has more numbers/],
  ['end_header\n', '', /^line 9: the data starts, and there was no end_header/],
  ['1.5 1.5', '1,5 1,5', /^line 12: "1,5" is not a number/],
  ['3 0 2 3', '4000000000 0 2 3', /^line 15: a row of face has fewer numbers/],
])('%j as %j is refused', async (good, bad, message) => {
  await expect(read(ply('ascii', SQUARE).toString().replace(good, bad))).rejects.toThrow(message);
});
