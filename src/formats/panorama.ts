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
  /** All its light in `PATCHES` parts: where each is centred and its solid angle, then its light times that over `scale`, and 0. */
  patches: Float32Array;
}

const MAX_WIDTH = 4096;
const COARSE_WIDTH = 128;
const PATCH_ROWS = 16;
export const PATCHES = 2 * PATCH_ROWS ** 2;
/** Patches are summed from a level this wide, which places a sun to half a degree. */
const PATCH_SOURCE_WIDTH = 512;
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
  let [coarse, medium] = [image, image];
  while (Math.max(image.width, image.height) > 1) {
    image = halve(image);
    if (Math.max(coarse.width, coarse.height) > COARSE_WIDTH) coarse = image;
    if (Math.max(medium.width, medium.height) > PATCH_SOURCE_WIDTH) medium = image;
    levels.push(packTexels(spreadAtPoles(image), scale));
  }
  return { width, height, levels, scale, coarse, patches: patchesOf(medium, scale) };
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

/** Blurs each row until its texels are as wide as at the equator. Rays would miss the thin ones, or hit them too often. */
function spreadAtPoles({ width, height, data }: RadianceImage): Float32Array {
  const spread = new Float32Array(data.length);
  const sums = new Float64Array(width + 1);
  /** Of the row up to a place, which can be anywhere. */
  const sumTo = (place: number) => {
    const turns = Math.floor(place / width);
    const x = place - turns * width;
    const whole = Math.min(Math.floor(x), width - 1);
    return turns * sums[width] + sums[whole] + (sums[whole + 1] - sums[whole]) * (x - whole);
  };
  for (let y = 0; y < height; y++) {
    const span = Math.min(1 / Math.sin(((y + 0.5) / height) * Math.PI), width);
    for (let at = y * width * 3; at < y * width * 3 + 3; at++) {
      for (let x = 0; x < width; x++) sums[x + 1] = sums[x] + data[at + x * 3];
      for (let x = 0; x < width; x++)
        spread[at + x * 3] = Math.max(sumTo(x + 0.5 + span / 2) - sumTo(x + 0.5 - span / 2), 0) / span;
    }
  }
  return spread;
}

/** A patch is centred on its light, so a sun keeps its exact direction. */
function patchesOf({ width, height, data }: RadianceImage, scale: number): Float32Array {
  // A texel of a tiny image is cut up, since it can be larger than a patch.
  const [across, down] = [Math.ceil((8 * PATCH_ROWS) / width), Math.ceil((4 * PATCH_ROWS) / height)];
  const [columns, rows] = [width * across, height * down];
  const sums = new Float64Array(PATCHES * 8);
  for (let y = 0; y < rows; y++) {
    const angle = ((Math.cos((y / rows) * Math.PI) - Math.cos(((y + 1) / rows) * Math.PI)) * 2 * Math.PI) / columns;
    for (let x = 0; x < columns; x++) {
      const [u, v] = [(x + 0.5) / columns, (y + 0.5) / rows];
      const from = (Math.floor(y / down) * width + Math.floor(x / across)) * 3;
      const to = (Math.floor(v * PATCH_ROWS) * 2 * PATCH_ROWS + Math.floor(u * 2 * PATCH_ROWS)) * 8;
      const weight = (data[from] + data[from + 1] + data[from + 2] + 1e-30) * angle;
      const direction = directionAt(u, v);
      for (let i = 0; i < 3; i++) {
        sums[to + i] += direction[i] * weight;
        sums[to + 4 + i] += (data[from + i] * angle) / scale;
      }
      sums[to + 3] += angle;
    }
  }
  for (let at = 0; at < sums.length; at += 8) {
    const length = Math.hypot(sums[at], sums[at + 1], sums[at + 2]);
    for (let i = at; i < at + 3; i++) sums[i] /= length;
  }
  return Float32Array.from(sums);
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
