import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { imageSize, isLossy } from '../../src/formats/images.ts';
import { cutImage } from '../../src/formats/mips.ts';
import { Turns } from '../../src/platform/turns.ts';
import { BLUE, GREEN, image, middleOf, pixelAt, RED } from '../support/pictures.js';

const { data, ...SIZE } = image(301, 70, (x) => [x % 256, 0, 0, 128]);
const source = () => sharp(data, { raw: { ...SIZE, channels: 4 } });

test.each([
  ['a PNG', source().png(), false],
  ['a JPEG with metadata', source().withMetadata().jpeg(), true],
  ['a progressive JPEG', source().jpeg({ progressive: true }), true],
  ['a lossy WebP', source().removeAlpha().webp(), true],
  ['a lossy WebP with alpha', source().webp(), true],
  ['a lossless WebP', source().webp({ lossless: true }), false],
  ['a lossless WebP with metadata', source().withMetadata().webp({ lossless: true }), false],
])('the header of %s gives its size and kind', async (_, encoder, lossy) => {
  const bytes = await encoder.toBuffer();
  expect([imageSize(bytes), isLossy(bytes)]).toEqual([SIZE, lossy]);
  expect(imageSize(bytes.subarray(0, 14))).toEqual({ width: 0, height: 0 });
});

test('the header of a KTX2 file gives its size', () => {
  expect(imageSize(readFileSync('test/fixtures/quadrants-uastc.ktx2'))).toEqual({ width: 32, height: 32 });
});

test("an image's own levels are cut, and the rest are made from the last", () => {
  const flat = (side, color) => image(side, side, () => color);
  const { small, tiles } = cutImage({ ...flat(256, RED), mips: [flat(128, GREEN).data] }, {});
  expect([...tiles, small].map((each) => [each.width, middleOf(each)])).toEqual([
    [272, RED],
    [144, GREEN],
    [64, GREEN],
  ]);
  const mips = [flat(64, GREEN).data, flat(32, BLUE).data];
  expect(cutImage({ ...flat(128, RED), mips }, {}).small.mips).toEqual([mips[1]]);
});

test.each([
  ['repeat', 98],
  ['clamp', 0],
  ['mirror', 1],
])('a gutter holds what wrap %s reads', (wrapU, column) => {
  const { tiles } = cutImage(
    image(100, 4, (x) => [x, 0, 0]),
    { wrapU },
  );
  expect(pixelAt(tiles[0], 6, 8)[0]).toBe(column);
});

test('jobs take turns within a capacity, and one that is larger runs alone', async () => {
  const turns = new Turns(4);
  const seen = [];
  let taken = 0;
  const job = (size) =>
    turns.take(size, async () => {
      taken += size;
      seen.push(taken);
      await new Promise(setImmediate);
      taken -= size;
    });
  await Promise.all([2, 2, 9, 3, 1].map(job));
  expect(seen).toEqual([2, 4, 9, 3, 4]);
});
