import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DataTexture, FloatType, HalfFloatType, RGBAFormat } from 'three';
import { EXRExporter, NO_COMPRESSION, ZIP_COMPRESSION } from 'three/addons/exporters/EXRExporter.js';
import { HDRLoader } from 'three/addons/loaders/HDRLoader.js';
import { describe, expect, test, vi } from 'vitest';
import { readRadiance } from '../../src/formats/radiance.ts';
import { ASSETS, hasAssets, needingAssets } from '../support/assets.js';

const HEADER = '#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n';
/** With this exponent a texel's bytes are its values. */
const UNIT = 136;

const hdr = (header, body = []) => Buffer.concat([Buffer.from(header), Buffer.from(body)]);
const flat = (reds) => reds.flatMap((red) => [red, 0, 0, UNIT]);
const redsOf = ({ data }) => [...data.filter((_, i) => i % 3 === 0)];
const PACKED_LINE = [2, 2, 0, 8, ...[3, 1, 2, 3, 133, 4], ...[136, 5], ...[136, 6], ...[136, UNIT + 1]];

/** `texelAt` counts rows from the top; three.js's textures count from the bottom. */
function exr(width, height, texelAt, options) {
  const data = new Float32Array(width * height * 4).fill(1);
  for (let i = 0; i < width * height; i++) data.set(texelAt(i % width, height - 1 - Math.floor(i / width)), i * 4);
  return new EXRExporter().parse(new DataTexture(data, width, height, RGBAFormat, FloatType), options);
}

function attributeAt(file, name, type) {
  const key = `${name}\0${type}\0`;
  return file.indexOf(key) + key.length + 4;
}

function expectError(bytes, code, message) {
  return expect(readRadiance(bytes)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
}

async function expectEveryCutRefused(file) {
  for (let length = 10; length < file.length; length++) {
    await expectError(file.subarray(0, length), 'invalid-file', /truncated/);
  }
}

describe('.hdr', () => {
  test('runs and literals decode to exact values', async () => {
    const image = await readRadiance(hdr(`${HEADER}-Y 1 +X 8\n`, PACKED_LINE));
    expect([...image.data]).toEqual([2, 4, 6, 8, 8, 8, 8, 8].flatMap((red) => [red, 10, 12]));
  });

  test('a flat scanline can repeat its last texel', async () => {
    const image = await readRadiance(hdr(`${HEADER}-Y 1 +X 259\n`, [...flat([7]), 1, 1, 1, 2, 1, 1, 1, 1]));
    expect(redsOf(image)).toEqual(Array(259).fill(7));
  });

  test.each([
    ['-Y 2 +X 3', [1, 2, 3, 4, 5, 6]],
    ['+Y 2 +X 3', [4, 5, 6, 1, 2, 3]],
    ['-Y 2 -X 3', [3, 2, 1, 6, 5, 4]],
    ['+Y 2 -X 3', [6, 5, 4, 3, 2, 1]],
    ['+X 3 -Y 2', [1, 4, 2, 5, 3, 6]],
    ['-X 3 +Y 2', [6, 3, 5, 2, 4, 1]],
  ])('%s comes out top row first', async (size, stored) => {
    const image = await readRadiance(hdr(`${HEADER}${size}\n`, flat(stored)));
    expect([image.width, image.height, redsOf(image)]).toEqual([3, 2, [1, 2, 3, 4, 5, 6]]);
  });

  test('the other signature, CRLF and extra lines are read, and every EXPOSURE is undone', async () => {
    const header = ['#?RGBE', '# café', 'EXPOSURE=2', 'GAMMA=1', 'EXPOSURE= 4e0', '', '-Y 1 +X 1', ''].join('\r\n');
    expect(redsOf(await readRadiance(hdr(header, flat([16]))))).toEqual([2]);
  });

  test('a broken file is refused with its cause', async () => {
    await expectEveryCutRefused(hdr(`${HEADER}-Y 2 +X 8\n`, [...PACKED_LINE, ...flat(Array(8).fill(9))]));
    await expectError(hdr(`${HEADER}-Y 1 +X 8\n`, [2, 2, 0, 8, 137, 1]), 'invalid-file', /does not fit/);
    await expectError(hdr(`${HEADER}-Y 1 +X 9\n`, PACKED_LINE), 'invalid-file', /wrong length/);
    await expectError(hdr(`${HEADER}-Y 0 +X 8\n`), 'invalid-file', /8x0/);
    await expectError(hdr('#?RGBE\nEXPOSURE=0\n\n-Y 1 +X 1\n', flat([1])), 'invalid-file', /EXPOSURE/);
    await expectError(hdr('#?RGBE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n'), 'unsupported-file', /xyze/);
    await expectError(hdr(`${HEADER}-Y 8193 +X 16384\n`), 'limit', /16384x8193/);
  });
});

describe('.exr', () => {
  const texelAt = (x, y) => [x, y, 0.5];
  const expected = Array.from({ length: 8 * 32 }, (_, i) => texelAt(i % 8, i >> 3)).flat();

  test.each([
    ['plain floats', { type: FloatType, compression: NO_COMPRESSION }],
    ['zipped halves', { type: HalfFloatType, compression: ZIP_COMPRESSION }],
  ])('%s come out top row first, from any offset in a buffer', async (_, options) => {
    const file = Uint8Array.of(0, ...(await exr(8, 32, texelAt, options))).subarray(1);
    const { width, height, data } = await readRadiance(file);
    expect([width, height, [...data]]).toEqual([8, 32, expected]);
  });

  test('blocks that are stored from the bottom up give the same picture', async () => {
    const file = Buffer.from(await exr(8, 32, texelAt, { compression: ZIP_COMPRESSION }));
    // The table's first entry is the one that points just past both entries.
    const table = file.findIndex((_, at) => file.readUInt32LE(at) === at + 16 && file.readUInt32LE(at + 4) === 0);
    const [top, bottom] = [file.readUInt32LE(table), file.readUInt32LE(table + 8)];
    const turned = Buffer.concat([file.subarray(0, top), file.subarray(bottom), file.subarray(top, bottom)]);
    turned.writeUInt32LE(top + file.length - bottom, table);
    turned.writeUInt32LE(top, table + 8);
    turned[attributeAt(turned, 'lineOrder', 'lineOrder')] = 1;
    expect([...(await readRadiance(turned)).data]).toEqual(expected);
  });

  test('tiles are read, without their smaller levels or an attribute that is not known', async () => {
    const ints = (...values) => Buffer.from(Int32Array.from(values).buffer);
    const attribute = (name, type, ...parts) => [`${name}\0${type}\0`, ints(Buffer.concat(parts).length), ...parts];
    const header = hdr(
      'v/1\x01\x02\x02\0\0',
      Buffer.concat(
        [
          attribute('channels', 'chlist', Buffer.from('Y\0'), ints(2, 0, 1, 1), Buffer.of(0)),
          attribute('compression', 'compression', Buffer.of(0)),
          attribute('dataWindow', 'box2i', ints(0, 0, 2, 0)),
          attribute('tiles', 'tiledesc', ints(2, 2), Buffer.of(1)),
          attribute('note', 'unheard-of', ints(7)),
          '\0',
        ]
          .flat()
          .map((part) => Buffer.from(part)),
      ),
    );
    const tile = (x, level, ...texels) =>
      hdr(ints(x, 0, level, level, texels.length * 4), Float32Array.from(texels).buffer);
    const start = header.length + 24;
    const table = ints(start + 24, 0, start, 0, start + 52, 0);
    const file = Buffer.concat([header, table, tile(1, 0, 3), tile(0, 0, 1, 2), tile(0, 1, 9)]);
    const warn = vi.spyOn(console, 'warn');
    expect([redsOf(await readRadiance(file)), warn.mock.calls]).toEqual([[1, 2, 3], []]);
    warn.mockRestore();
  });

  test('negative and NaN texels become 0, and infinite ones finite', async () => {
    const file = await exr(1, 1, () => [-1, Number.NaN, 1 / 0], { type: FloatType, compression: NO_COMPRESSION });
    expect([...(await readRadiance(file)).data]).toEqual([0, 0, 65504]);
  });

  test('a broken file is refused with its cause', async () => {
    const file = Buffer.from(await exr(2, 2, texelAt, { compression: NO_COMPRESSION }));
    await expectEveryCutRefused(file);
    file.writeInt32LE(99_999, attributeAt(file, 'dataWindow', 'box2i') + 8);
    await expectError(file, 'limit', /100000x2/);
  });
});

test('other files are refused', async () => {
  for (const text of ['', '\x89PNG\r\n', '<!doctype html>']) await expectError(hdr(text), 'invalid-file', /neither/);
});

describe.skipIf(!hasAssets)(needingAssets('real .hdr files'), () => {
  test.each(['aristea_wreck_puresky_1k', 'autoshop_01_1k'])('%s is what three.js reads', async (name) => {
    const bytes = new Uint8Array(readFileSync(join(ASSETS, `scenes/hdr/${name}.hdr`)));
    const ours = await readRadiance(bytes);
    const theirs = new HDRLoader().setDataType(FloatType).parse(bytes.buffer);
    expect([ours.width, ours.height]).toEqual([theirs.width, theirs.height]);
    // three.js divides a mantissa by 255, where the format has 256.
    const differs = (value, i) => Math.abs((theirs.data[i + Math.floor(i / 3)] * 255) / 256 - value) > value * 1e-6;
    expect(ours.data.findIndex(differs)).toBe(-1);
  });
});
