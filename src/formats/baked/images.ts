// A baked file's images. The directory has their small levels, and each tile of the others is a chunk of its own.
import type { Size } from '../../gpu/sizes.js';
import type { ImagePixels } from '../model-data.js';
import { levelSize, MAX_SIDE, smallLevelOf, tilesOf } from '../tiles.js';
import { checkExtent, damaged, type Extent } from './container.js';

/** Cut for one colour space and one pair of wraps. */
export interface BakedImage extends Size {
  label: string;
  /** The RGBA of level `smallLevelOf`, and of those below it that the source had. See `toDifferences`. */
  small: Uint8Array[];
  /** The extent of each of `tilesOf`. */
  tiles: Float64Array;
}

/** Each byte less the one of the texel before, which deflates better. */
export function toDifferences({ data, mips = [] }: ImagePixels): Uint8Array[] {
  return [data, ...mips].map((level) => Uint8Array.from(level, (value, i) => (i < 4 ? value : value - level[i - 4])));
}

export function smallOf(image: BakedImage): ImagePixels {
  const [width, height] = levelSize(image, smallLevelOf(image));
  const [data, ...mips] = image.small.map((differences) => {
    const level = differences.slice();
    for (let i = 4; i < level.length; i++) level[i] += level[i - 4];
    return level;
  });
  return { width, height, data, mips };
}

export function extentOf({ tiles }: BakedImage, index: number): Extent {
  return checkExtent([...tiles.subarray(index * 3, index * 3 + 3)] as Extent);
}

export function checkImage(image: BakedImage): void {
  const isSized = [image.width, image.height].every((side) => Number.isInteger(side) && side > 0 && side <= MAX_SIDE);
  const isWhole = (level: Uint8Array, i: number) => {
    const [width, height] = levelSize(image, smallLevelOf(image) + i);
    return level.length === width * height * 4;
  };
  if (
    !isSized ||
    image.small.length === 0 ||
    !image.small.every(isWhole) ||
    image.tiles.length !== tilesOf(image).length * 3
  )
    throw damaged(`${image.label} is malformed`);
}
