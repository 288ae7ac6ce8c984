import { expect, test } from 'vitest';
import { mixImages } from '../../src/formats/mix-images.ts';

const image = (width, ...texels) => ({ width, height: texels.length / width, data: Uint8Array.from(texels.flat()) });
const grey = (value) => [value, value, value, 255];

test('channels come from images of any size, and a mask from alpha if there is any', () => {
  const first = image(2, [1, 2, 3, 4], [5, 6, 7, 8]);
  const mix = [null, { image: 0, channel: 2 }, { image: 0, channel: 'mask' }, { image: 1, channel: 'mask' }];
  expect([...mixImages([first, image(1, grey(9))], mix).data]).toEqual([255, 3, 4, 9, 255, 7, 8, 9]);
});

test('a bump map is taken as it is if it holds normals, and heights lean away from their peak', () => {
  const normals = image(1, [128, 128, 255, 255]);
  expect(mixImages([normals], 'bumps')).toBe(normals);
  const texels = Array.from({ length: 200 * 3 }, (_, i) => grey(i === 201 ? 255 : 0));
  const { data } = mixImages([image(200, ...texels)], 'bumps');
  // A slope of 1: left of the peak, above it, and far from it.
  expect([200, 1, 100].map((i) => [...data.subarray(i * 4, i * 4 + 3)])).toEqual([
    [37, 128, 218],
    [128, 218, 218],
    [128, 128, 255],
  ]);
});
