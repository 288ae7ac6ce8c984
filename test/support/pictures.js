import { expect } from 'vitest';

export function pixelAt({ width, data }, x, y) {
  const at = (Math.floor(y) * width + Math.floor(x)) * 4;
  return [...data.subarray(at, at + 4)];
}

export function middleOf(picture) {
  return pixelAt(picture, picture.width / 2, picture.height / 2);
}

/** How many pixels differ by more than `tolerance` in some channel. */
export function countDifferent(a, b, tolerance = 0) {
  expect([a.width, a.height]).toEqual([b.width, b.height]);
  let count = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    if ([0, 1, 2, 3].some((channel) => Math.abs(a.data[at + channel] - b.data[at + channel]) > tolerance)) count++;
  }
  return count;
}

export function countPixels({ data }, test = ([, , , alpha]) => alpha > 0) {
  let count = 0;
  for (let at = 0; at < data.length; at += 4) if (test(data.subarray(at, at + 4))) count++;
  return count;
}

export function expectColor(actual, expected, tolerance = 1) {
  const near = expected.every((value, channel) => Math.abs(actual[channel] - value) <= tolerance);
  expect(near, `${actual} should be within ${tolerance} of ${expected}`).toBe(true);
}

/** The 8-bit sRGB value of a linear one. */
export function encode(light) {
  return Math.round(255 * (light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055));
}

export function image(width, height, colorAt) {
  const data = new Uint8Array(width * height * 4).fill(255);
  for (let i = 0; i < width * height; i++) data.set(colorAt(i % width, Math.floor(i / width)), i * 4);
  return { width, height, data };
}

export const [RED, GREEN, BLUE, WHITE, EMPTY] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [255, 255, 255, 255],
  [0, 0, 0, 0],
];

/** Red, green, blue and white, in reading order. */
export const QUADRANTS = [RED, GREEN, BLUE, WHITE];

export function quadrantsImage(size = 32) {
  return image(size, size, (x, y) => QUADRANTS[Math.floor((2 * x) / size) + 2 * Math.floor((2 * y) / size)]);
}

export function quadrantsOf(picture) {
  return [0, 1, 2, 3].map((i) =>
    pixelAt(picture, picture.width * (0.25 + (i % 2) / 2), picture.height * (0.25 + (i >> 1) / 2)),
  );
}

/** The mean absolute difference of the colour channels, from 0 to 255. */
export function meanError(a, b) {
  return (
    a.data.reduce((sum, value, i) => (i % 4 < 3 ? sum + Math.abs(value - b.data[i]) : sum), 0) /
    (a.width * a.height * 3)
  );
}
