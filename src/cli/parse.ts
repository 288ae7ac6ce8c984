// Readers of option values. What they throw, commander reports as wrong usage.
import { InvalidArgumentError } from 'commander';
import { linearFromSrgb } from '../formats/srgb.js';
import type { Vec3 } from '../geometry/bounds.js';
import type { Size } from '../gpu/sizes.js';

export function number(expected: string, accept: (value: number) => boolean = () => true): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? Number.NaN : Number(text);
    if (!Number.isFinite(value) || !accept(value)) throw new InvalidArgumentError(`Expected ${expected}.`);
    return value;
  };
}

export function point(text: string): Vec3 {
  const parts = text.split(',');
  if (parts.length !== 3) throw new InvalidArgumentError('Expected three numbers, as in 1,2.5,-3.');
  return parts.map(number('three numbers, as in 1,2.5,-3')) as Vec3;
}

export function size(text: string): Size {
  const [, width, height] = /^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i.exec(text)?.map(Number) ?? [];
  if (!width || !height) throw new InvalidArgumentError('Expected a width and a height, as in 1920x1080.');
  return { width, height };
}

/** Linear RGBA. */
export function background(text: string): number[] | 'environment' {
  if (text === 'environment') return text;
  if (text === 'transparent') return [0, 0, 0, 0];
  const channels = /^#?([\da-f]{2})([\da-f]{2})([\da-f]{2})$/i.exec(text)?.slice(1);
  if (!channels) throw new InvalidArgumentError('Expected transparent, #rrggbb or environment.');
  return [...channels.map((hex) => linearFromSrgb(Number.parseInt(hex, 16) / 255)), 1];
}

export function bakedPath(text: string): string {
  if (!/\.drawless$/i.test(text)) throw new InvalidArgumentError("A baked file's name must end in .drawless.");
  return text;
}

export function pngPath(text: string): string {
  if (!/\.png$/i.test(text)) throw new InvalidArgumentError('The picture is a PNG, so its name must end in .png.');
  return text;
}
