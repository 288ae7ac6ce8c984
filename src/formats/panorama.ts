// Light from all around, as an equirectangular image: its middle is +X, and its top row +Y.
import type { RadianceImage } from './radiance.js';

/** An image in the form that the GPU takes. */
export interface Panorama {
  width: number;
  height: number;
  /** Each mip level, in `rgb9e5ufloat`. */
  levels: Uint32Array[];
  /** What the texels must be multiplied by. A sun is brighter than they can hold. */
  scale: number;
  /** A small level, for choosing directions by their light. */
  coarse: RadianceImage;
}

const MAX_WIDTH = 4096;
const COARSE_WIDTH = 128;
/** Below the largest half float, so that filtering has room. */
const MAX_TEXEL = 2 ** 15;

export function packPanorama(given: RadianceImage): Panorama {
  let image = given;
  while (Math.max(image.width, image.height) > MAX_WIDTH) image = halve(image);
  const { width, height, data } = image;
  let brightest = 0;
  for (let i = 0; i < data.length; i++) brightest = Math.max(brightest, data[i]);
  const scale = Math.max(brightest / MAX_TEXEL, 1);
  const levels = [packTexels(data, scale)];
  let coarse = image;
  while (Math.max(image.width, image.height) > 1) {
    image = halve(image);
    if (Math.max(coarse.width, coarse.height) > COARSE_WIDTH) coarse = image;
    levels.push(packTexels(image.data, scale));
  }
  return { width, height, levels, scale, coarse };
}

/** The direction of a point of the image, with `u` and `v` from 0 to 1. */
export function directionAt(u: number, v: number): [number, number, number] {
  const [around, down] = [(u - 0.5) * 2 * Math.PI, v * Math.PI];
  return [Math.cos(around) * Math.sin(down), Math.cos(down), Math.sin(around) * Math.sin(down)];
}

/** Weights each row by its solid angle, so that every level holds the same light. */
function halve({ width, height, data }: RadianceImage): RadianceImage {
  const [columns, rows] = [Math.max(width >> 1, 1), Math.max(height >> 1, 1)];
  const sums = new Float32Array(columns * rows * 3);
  const weights = new Float32Array(columns * rows);
  for (let y = 0; y < height; y++) {
    const weight = Math.sin(((y + 0.5) / height) * Math.PI);
    const row = Math.floor((y * rows) / height) * columns;
    for (let x = 0; x < width; x++) {
      const to = row + Math.floor((x * columns) / width);
      weights[to] += weight;
      for (let i = 0; i < 3; i++) sums[to * 3 + i] += data[(y * width + x) * 3 + i] * weight;
    }
  }
  for (let i = 0; i < sums.length; i++) sums[i] /= weights[Math.floor(i / 3)];
  return { width: columns, height: rows, data: sums };
}

const STEPS_PER_UNIT = Array.from({ length: 32 }, (_, exponent) => 2 ** (24 - exponent));

function packTexels(rgb: Float32Array, scale: number): Uint32Array {
  const texels = new Uint32Array(rgb.length / 3);
  for (let i = 0; i < texels.length; i++) {
    const [red, green, blue] = [rgb[i * 3] / scale, rgb[i * 3 + 1] / scale, rgb[i * 3 + 2] / scale];
    // The least exponent at which the brightest channel rounds to 9 bits.
    const exponent = 32 - Math.clz32(Math.min((Math.max(red, green, blue) * 2 ** 24) / 511.5, 2 ** 31 - 1));
    const steps = STEPS_PER_UNIT[exponent];
    texels[i] = (red * steps + 0.5) | ((green * steps + 0.5) << 9) | ((blue * steps + 0.5) << 18) | (exponent << 27);
  }
  return texels;
}
