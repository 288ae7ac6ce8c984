import { expect, test } from 'vitest';
import { useRenderer } from '../support/gpu.js';
import {
  BLUE,
  countDifferent,
  encode,
  expectColor,
  GREEN,
  image,
  middleOf,
  pixelAt,
  QUADRANTS,
  quadrantsImage,
  quadrantsOf,
  RED,
  WHITE,
} from '../support/pictures.js';
import { FACING_QUAD, QUAD, seededRandom } from '../support/scenes.js';

const gpu = useRenderer({ portable: true });
const BLACK = [0, 0, 0, 255];

function stageTexture(source, options, use, { mesh = QUAD, ...settings } = {}) {
  const { scene, view } = gpu.stage({ width: 64, height: 64, camera: FACING_QUAD, ...settings });
  const texture = scene.createTexture(source, options);
  scene.add({
    mesh: scene.createMesh(mesh),
    material: scene.createMaterial({ unlit: true, baseColorTexture: { texture, ...use } }),
  });
  return { scene, view, texture };
}

const shootTexture = (...args) => gpu.shoot(stageTexture(...args).view);

test('an image of several pages is shown texel for texel', async () => {
  const random = seededRandom(1);
  const noise = image(531, 300, () => [0, 1, 2].map(() => random() * 256));
  const mesh = { ...QUAD, positions: QUAD.positions.map((value, i) => (i % 3 === 0 ? (value * 531) / 300 : value)) };
  const picture = await shootTexture(
    noise,
    { magFilter: 'nearest', minFilter: 'nearest' },
    {},
    { mesh, width: 531, height: 300 },
  );
  expect(countDifferent(picture, noise, 1)).toBe(0);
});

const WRAPPERS = {
  repeat: (i, size) => ((i % size) + size) % size,
  clamp: (i, size) => Math.min(Math.max(i, 0), size - 1),
  mirror: (i, size) => Math.min(WRAPPERS.repeat(i, 2 * size), 2 * size - 1 - WRAPPERS.repeat(i, 2 * size)),
};

test.each([
  ['repeat', 'clamp', 5],
  ['mirror', 'repeat', 5],
  ['clamp', 'mirror', 5],
  ['repeat', 'mirror', 260],
])(
  'bilinear filtering is right across edges and pages, with wraps %s and %s at size %i',
  async (wrapU, wrapV, size) => {
    const valueAt = (x, y) => 64 + ((x * 67 + y * 29) % 191);
    // Sixteen texels each way, which take in the image's edge and, in the large one, a page's edge.
    const [first, span] = [size - 10, 16];
    const use = { offset: [first / size, first / size], scale: [span / size, span / size] };
    const picture = await shootTexture(
      image(size, size, (x, y) => [valueAt(x, y), 0, 0]),
      { colorSpace: 'linear', wrapU, wrapV },
      use,
    );
    const expected = image(64, 64, (column, row) => {
      const [x, y] = [column, row].map((pixel) => first + ((pixel + 0.5) * span) / 64 - 0.5);
      let sum = 0;
      for (const i of [Math.floor(x), Math.floor(x) + 1]) {
        for (const j of [Math.floor(y), Math.floor(y) + 1]) {
          sum +=
            (1 - Math.abs(x - i)) * (1 - Math.abs(y - j)) * valueAt(WRAPPERS[wrapU](i, size), WRAPPERS[wrapV](j, size));
        }
      }
      return [encode(sum / 255), 0, 0];
    });
    expect(countDifferent(picture, expected, 2)).toBe(0);
  },
);

test.each([256, 333])('mip levels of size %i average in linear light', async (size) => {
  const picture = await shootTexture(
    image(size, size, (x, y) => ((x + y) % 2 ? WHITE : BLACK)),
    {},
    { scale: [4, 4] },
  );
  expect(
    countDifferent(
      picture,
      image(64, 64, () => [188, 188, 188]),
      2,
    ),
  ).toBe(0);
});

test.each([
  ['linear', [0, encode(0.75), encode(0.25)]],
  ['nearest', GREEN],
  ['none', RED],
])('mipFilter %s picks its levels', async (mipFilter, expected) => {
  const mips = [image(32, 32, () => GREEN).data, image(16, 16, () => BLUE).data];
  const scale = 2 ** 1.25;
  expectColor(
    middleOf(await shootTexture({ ...image(64, 64, () => RED), mips }, { mipFilter }, { scale: [scale, scale] })),
    expected,
    2,
  );
});

test.each([0, 0.6])('stripes stay sharp when squeezed along their length, turned by %d', async (angle) => {
  const { scene, view } = stageTexture(
    image(64, 64, (x) => (x & 4 ? WHITE : BLACK)),
    {},
    { scale: [1, 8] },
  );
  scene.children[0].setTransform({ rotation: [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)] });
  const picture = await gpu.shoot(view);
  const row = Array.from({ length: 24 }, (_, x) => pixelAt(picture, 20 + x, 32)[0]);
  expect([Math.min(...row) < 10, Math.max(...row) > 250]).toEqual([true, true]);
});

test('stripes that are squeezed across their width average out', async () => {
  const picture = await shootTexture(
    image(64, 64, (_, y) => (y & 1 ? WHITE : BLACK)),
    {},
    { scale: [1, 8] },
  );
  expect(
    countDifferent(
      picture,
      image(64, 64, () => [188, 188, 188]),
      3,
    ),
  ).toBe(0);
});

test('the second set of coordinates, and a rotation', async () => {
  const mesh = { ...QUAD, uv1: QUAD.uv0.map((value) => 1 - value) };
  expect(quadrantsOf(await shootTexture(quadrantsImage(), {}, { uvSet: 1 }, { mesh }))).toEqual(QUADRANTS.toReversed());
  // The picture turns clockwise.
  expect(quadrantsOf(await shootTexture(quadrantsImage(), {}, { rotation: Math.PI / 2 }))).toEqual([
    BLUE,
    RED,
    WHITE,
    GREEN,
  ]);
});

test('a texture can be replaced, and others survive the growth of the atlas', async () => {
  const { scene, view, texture } = stageTexture(image(2, 2, () => RED));
  expect(middleOf(await gpu.shoot(view))).toEqual(RED);
  texture.update(quadrantsImage(300));
  expect(quadrantsOf(await gpu.shoot(view))).toEqual(QUADRANTS);
  scene.createTexture({ width: 2048, height: 2048, data: new Uint8Array(2048 * 2048 * 4) }, { mipFilter: 'none' });
  expect(quadrantsOf(await gpu.shoot(view))).toEqual(QUADRANTS);
});

test('2,000 textures of mixed sizes under default limits', async () => {
  const [columns, rows] = [50, 40];
  const { scene, view } = gpu.stage({
    width: columns * 2,
    height: rows * 2,
    camera: { ...FACING_QUAD, orthoHeight: rows * 2 },
  });
  const mesh = scene.createMesh(QUAD);
  const colorOf = (i) => [i % 256, 40 + (i >> 8) * 30, (i * 7) % 256];
  for (let i = 0; i < columns * rows; i++) {
    const [width, height] = i % 200 === 0 ? [300 + i / 8, 270] : [1 + (i % 37), 2 ** (i % 7)];
    const baseColorTexture = scene.createTexture(image(width, height, () => colorOf(i)));
    const position = [(i % columns) * 2 + 1 - columns, rows - 1 - Math.floor(i / columns) * 2, 0];
    scene.add({ mesh, position, material: scene.createMaterial({ unlit: true, baseColorTexture }) });
  }
  const expected = image(columns * 2, rows * 2, (x, y) => colorOf((y >> 1) * columns + (x >> 1)));
  expect(countDifferent(await gpu.shoot(view), expected, 1)).toBe(0);
});

test('bad images are refused by name', () => {
  const { scene } = gpu.stage();
  expect(() => scene.createTexture({ width: 2, height: 2, data: new Uint8Array(12) })).toThrow(/16 bytes/);
  expect(() => scene.createTexture(image(8193, 1, () => RED))).toThrow(/at most 8192/);
  expect(() => scene.createTexture(quadrantsImage(), { wrapU: 'tile' })).toThrow(/wrapU/);
  expect(() => scene.createMaterial({ normalTexture: scene.createTexture(quadrantsImage()) })).toThrow(
    /colorSpace 'linear'/,
  );
});
