import { expect, test } from 'vitest';
import { binaryStl, corners, RESAVED, read, textStl } from '../support/formats.js';

const TRIANGLES = [
  [0, 0, 0, 1.5, 0, 0, 1.5, 1.5, 0],
  [0, 0, 0, 1.5, 1.5, 0, 0, 1.5, -2.25],
];
const clean = textStl(TRIANGLES);

test.each([
  ...Object.entries(RESAVED),
  ['capitals', (text) => text.toUpperCase()],
  ['ends in two words', (text) => text.replaceAll('end', 'end ')],
  ['normals that are no numbers', (text) => text.replaceAll('0 0 1', '-1.#IND nan ?')],
  ['NULs after it', (text) => `${text}\0\0\x1a`],
])('text with %s', async (_, resave) => {
  const model = await read(resave(clean));
  expect(corners(model)).toEqual(TRIANGLES.flat());
  expect(model.warnings).toEqual([]);
});

test('each solid is a node', async () => {
  const model = await read(
    textStl([TRIANGLES[0]], 'left part') + textStl([], 'none') + textStl([TRIANGLES[1]], 'right'),
  );
  expect(model.nodes.names).toEqual(['left part', 'right']);
  expect(corners(model)).toEqual(TRIANGLES.flat());
});

test.each(['', 'solid part\n facet normal 0 0 1'.padEnd(80), '{', '# v 1 2 3'])(
  'binary with the header %j',
  async (header) => {
    const many = Array(60).fill(TRIANGLES).flat();
    for (const options of [{}, { step: 7 }, { step: 7, name: 'A.STL' }])
      expect(corners(await read(binaryStl(many, header), options))).toEqual(many.flat());
  },
);

test('a binary file with no count is read to its end, and one with too low a count says so', async () => {
  const file = binaryStl(TRIANGLES);
  expect(corners(await read(file.fill(0, 80, 81), { name: 'a.stl' }))).toEqual(TRIANGLES.flat());
  expect((await read(file.fill(1, 80, 81))).warnings).toEqual([
    expect.stringMatching(/^byte 134: it goes on after the 1 /),
  ]);
});

test('facets have colours only if the header announces them', async () => {
  const painted = [
    [...TRIANGLES[0], 31],
    [...TRIANGLES[1], 0x8000],
  ];
  expect(corners(await read(binaryStl(painted, 'COLOR=\0\0\xff\xff')), 'colors').join('')).toBe('100100100001001001');
  expect((await read(binaryStl(painted))).meshes[0].data.colors).toBeUndefined();
});

test.each([
  [/^byte 134: it is cut short: it has 1 of the 2 triangles/, binaryStl(TRIANGLES, 'solid').subarray(0, -1)],
  [/^byte 184: it is cut short: it has 2 of the 4294967295/, binaryStl(TRIANGLES).fill(255, 80, 84)],
  [/^byte 134: .* not a finite number/, binaryStl([TRIANGLES[0], Array(9).fill(Infinity)])],
  [/^line 6: a facet has 2 vertices/, clean.replace('vertex 0 0 0\n', '')],
  [/^line 5: "1,5" is not a number/, clean.replace('1.5', '1,5')],
  [/^line 4: "vertx" is not a word/, clean.replace('vertex', 'vertx')],
  [/^line 5: it is cut short within a facet/, clean.slice(0, clean.indexOf('   vertex 1.5'))],
])('%s', async (message, file) => {
  for (const step of [undefined, 9]) await expect(read(file, { name: 'a.stl', step })).rejects.toThrow(message);
});
