import { linearFromSrgb } from '../srgb.js';

const LINEAR_BYTES = Float32Array.from({ length: 256 }, (_, byte) => linearFromSrgb(byte / 255));

/**
 * Turns sRGB colours, with `width` channels that run to `one`, into linear ones in place. Without `one` they run to 1,
 * or to 255 if any is well above 1: tools write both.
 */
export function linearise(colors: Float32Array, width: number, one = largest(colors) > 2 ? 255 : 1): Float32Array {
  for (let at = 0; at < colors.length; at += width) {
    for (let i = at; i < at + 3; i++) {
      const value = colors[i];
      colors[i] = one === 255 && (value & 255) === value ? LINEAR_BYTES[value] : linearFromSrgb(value / one);
    }
    if (width === 4) colors[at + 3] = colors[at + 3] / one;
  }
  return colors;
}

function largest(values: Float32Array): number {
  let most = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > most) most = values[i];
  return most;
}
