import { expect } from 'vitest';
import { countDifferent, countPixels } from './pictures.js';

export const SIZE = { width: 160, height: 120 };

const isOrange = ([red, green, blue]) => red > 120 && red > green + 20 && green > blue + 20;
const isBlue = ([red, , blue]) => blue > 100 && blue > red + 40;

/** Each example, and the colours that it must show. */
export const EXAMPLES = Object.entries({
  cube: [isOrange],
  spheres: [isOrange, isBlue],
  surface: [isBlue],
  material: [isOrange],
  crowd: [isOrange, isBlue],
  viewports: [isOrange],
  host: [isOrange, isBlue],
  three: [isOrange],
});

/** `shoot` draws a time, and gives the picture. */
export async function expectToMove(shoot, colors) {
  const [first, second] = [await shoot(0.5), await shoot(1.5)];
  for (const isColor of colors) expect(countPixels(first, isColor)).toBeGreaterThan(30);
  expect(countDifferent(first, second, 16)).toBeGreaterThan(50);
}
