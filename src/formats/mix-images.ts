// MTL has an image for each thing that a material reads. These become the packed images that materials take.
import type { Pixels } from './model-data.js';

/** 'mask' is alpha in an image that is not opaque throughout, and else its first channel. */
export interface ChannelSource {
  image: 0 | 1;
  channel: number | 'mask';
}

/** Where red, green, blue and alpha come from, with null for 255. Or a bump map, which may hold heights or normals. */
export type Mix = (ChannelSource | null)[] | 'bumps';

/** How high white stands above black, as a share of the image's width. */
const RELIEF = 0.01;
/** Compression tints a grey image a little. A normal map's blue is about 127 above its red. */
const MAX_MEAN_TINT = 16;

/** The result has the size of the first image. */
export function mixImages(images: Pixels[], mix: Mix): Pixels {
  if (mix === 'bumps') return holdsNormals(images[0]) ? images[0] : normalsFromHeights(images[0]);
  const { width, height } = images[0];
  const data = new Uint8Array(width * height * 4).fill(255);
  for (const [to, source] of mix.entries()) {
    if (!source) continue;
    const image = images[source.image];
    const channel = source.channel === 'mask' ? (isOpaque(image) ? 0 : 3) : source.channel;
    for (let y = 0, at = to; y < height; y++) {
      const row = Math.floor(((y + 0.5) * image.height) / height) * image.width;
      for (let x = 0; x < width; x++, at += 4)
        data[at] = image.data[(row + Math.floor(((x + 0.5) * image.width) / width)) * 4 + channel];
    }
  }
  return { width, height, data };
}

export function isOpaque({ data }: Pixels): boolean {
  for (let at = 3; at < data.length; at += 4) if (data[at] < 255) return false;
  return true;
}

function holdsNormals({ data }: Pixels): boolean {
  let tint = 0;
  for (let at = 0; at < data.length; at += 4) tint += data[at + 2] - data[at];
  return tint / (data.length / 4) > MAX_MEAN_TINT;
}

/** With +Y towards the image's top, as in glTF. The heights wrap around. */
function normalsFromHeights({ width, height, data: heights }: Pixels): Pixels {
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  const at = (x: number, y: number) => (((y + height) % height) * width + ((x + width) % width)) * 4;
  const scale = (RELIEF * width) / 255 / 2;
  for (let y = 0; y < height; y++) {
    for (let x = 0, to = y * width * 4; x < width; x++, to += 4) {
      const right = (heights[at(x - 1, y)] - heights[at(x + 1, y)]) * scale;
      const up = (heights[at(x, y + 1)] - heights[at(x, y - 1)]) * scale;
      const toByte = 127.5 / Math.sqrt(right * right + up * up + 1);
      data[to] = 127.5 + right * toByte;
      data[to + 1] = 127.5 + up * toByte;
      data[to + 2] = 127.5 + toByte;
    }
  }
  return { width, height, data };
}
