// Mip levels and tiles on the CPU. They match what scene/textures/downsample.wgsl and fill-pages.wgsl make on the GPU.
import type { ImagePixels, Pixels, TextureOptions } from './model-data.js';
import { linearFromSrgb } from './srgb.js';
import { GUTTER, levelSize, smallLevelOf, type Tile, tilesOf } from './tiles.js';

/** So many that no step holds two sRGB values. */
const STEPS = 4096;
const AS_IS = Float64Array.from({ length: 256 }, (_, value) => value);
const LIGHT = AS_IS.map((value) => linearFromSrgb(value / 255));
/** The light from which each value rounds to the next. */
const LIMITS = AS_IS.map((value) => linearFromSrgb((value + 0.5) / 255));
const VALUES = new Uint8Array(STEPS + 1);
for (let step = 0, value = 0; step <= STEPS; step++) VALUES[step] = step / STEPS < LIMITS[value] ? value : ++value;

function encode(light: number): number {
  const value = VALUES[(light * STEPS) | 0];
  return value + Number(light >= LIMITS[value]);
}

function texelsOf({ width, height, data }: Pixels): Uint32Array {
  return new Uint32Array(data.buffer, data.byteOffset, width * height);
}

/** Of a sum of four bytes. A tie goes to the even one. */
function quarter(sum: number): number {
  return (sum + 1 + ((sum >> 2) & 1)) >> 2;
}

/** What `halve` gives where both sides are even, twice as fast. */
function halveEven(above: Pixels, isSrgb: boolean): Pixels {
  const [width, height] = levelSize(above, 1);
  const source = texelsOf(above);
  const texels = new Uint32Array(width * height);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, at = y * 4 * width; x < width; x++, at += 2) {
      const a = source[at] | 0;
      const b = source[at + 1] | 0;
      const c = source[at + 2 * width] | 0;
      const d = source[at + 2 * width + 1] | 0;
      let texel = quarter((a >>> 24) + (b >>> 24) + (c >>> 24) + (d >>> 24)) << 24;
      for (let shift = 0; shift < 24; shift += 8) {
        const p = (a >> shift) & 255;
        const q = (b >> shift) & 255;
        const r = (c >> shift) & 255;
        const s = (d >> shift) & 255;
        texel |= (isSrgb ? encode((LIGHT[p] + LIGHT[q] + LIGHT[r] + LIGHT[s]) / 4) : quarter(p + q + r + s)) << shift;
      }
      texels[to++] = texel;
    }
  }
  return { width, height, data: new Uint8Array(texels.buffer) };
}

/** The next level, by a box filter in linear light. At an odd size the box cuts through texels. */
function halve(above: Pixels, isSrgb: boolean): Pixels {
  if (above.width % 2 === 0 && above.height % 2 === 0) return halveEven(above, isSrgb);
  const [width, height] = levelSize(above, 1);
  const [across, down] = [above.width / width, above.height / height];
  const share = 1 / (across * down);
  const source = above.data;
  const table = isSrgb ? LIGHT : AS_IS;
  // It rounds ties to even.
  const data = new Uint8ClampedArray(width * height * 4);
  const sums = new Float64Array((above.width + 1) * 4);
  const rowBytes = above.width * 4;
  for (let y = 0, to = 0; y < height; y++) {
    const [top, bottom] = [y * down, Math.min((y + 1) * down, above.height)];
    sums.fill(0);
    for (let row = Math.floor(top); row < bottom; row++) {
      const weight = (Math.min(row + 1, bottom) - Math.max(row, top)) * share;
      for (let i = 0, at = row * rowBytes; i < rowBytes; i += 4, at += 4) {
        sums[i] += table[source[at]] * weight;
        sums[i + 1] += table[source[at + 1]] * weight;
        sums[i + 2] += table[source[at + 2]] * weight;
        sums[i + 3] += source[at + 3] * weight;
      }
    }
    for (let x = 0; x < width; x++) {
      const first = Math.floor(x * across);
      // A box covers the rest of its first texel, and at most two more.
      const a = first + 1 - x * across;
      const b = Math.min(across - a, 1);
      const c = across - a - b;
      for (let at = first * 4, channel = 0; channel < 4; at++, channel++) {
        const mean = sums[at] * a + sums[at + 4] * b + (c > 0 ? sums[at + 8] * c : 0);
        data[to++] = isSrgb && channel < 3 ? encode(mean) : mean;
      }
    }
  }
  return { width, height, data: new Uint8Array(data.buffer) };
}

function wrapped(texel: number, size: number, wrap: TextureOptions['wrapU']): number {
  if (wrap === 'clamp') return Math.min(Math.max(texel, 0), size - 1);
  const period = ((texel % (2 * size)) + 2 * size) % (2 * size);
  return wrap === 'mirror' ? Math.min(period, 2 * size - 1 - period) : period % size;
}

/** Past the level's edges, the gutter holds what its wraps would read. */
function cutTile(level: Pixels, tile: Tile, { wrapU, wrapV }: TextureOptions): Pixels {
  const [width, height] = [tile.width + 2 * GUTTER, tile.height + 2 * GUTTER];
  const source = texelsOf(level);
  const columns = Int32Array.from({ length: width }, (_, x) => wrapped(tile.x + x - GUTTER, level.width, wrapU));
  const texels = new Uint32Array(width * height);
  for (let y = 0; y < height; y++) {
    const row = wrapped(tile.y + y - GUTTER, level.height, wrapV) * level.width;
    for (let x = 0; x < width; x++) texels[y * width + x] = source[row + columns[x]];
  }
  return { width, height, data: new Uint8Array(texels.buffer) };
}

export interface Cuts {
  /** With the smaller levels that the image has of its own. */
  small: ImagePixels;
  tiles: Pixels[];
}

/** An image's small level, and the tiles with these indices. Default all of them. */
export function cutImage(image: ImagePixels, options: TextureOptions, indices?: number[]): Cuts {
  const { mips = [] } = image;
  const smallLevel = smallLevelOf(image);
  const levels: Pixels[] = [image];
  for (let level = 1; level <= smallLevel; level++) {
    const [width, height] = levelSize(image, level);
    const data = mips[level - 1];
    levels.push(data ? { width, height, data } : halve(levels[level - 1], options.colorSpace !== 'linear'));
  }
  const all = tilesOf(image);
  const tiles = (indices?.map((index) => all[index]) ?? all).map((tile) => cutTile(levels[tile.level], tile, options));
  return { small: { ...levels[smallLevel], mips: mips.slice(smallLevel) }, tiles };
}
