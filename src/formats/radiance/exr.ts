import { checkedCopy } from './exr-outline.js';
import type { RadianceImage } from './image.js';

const MAGIC = [0x76, 0x2f, 0x31, 0x01];
/** The decoder's name for 32-bit output. */
const FLOAT = 1015;

export function isExr(bytes: Uint8Array): boolean {
  return MAGIC.every((byte, at) => bytes[at] === byte);
}

export async function readExr(bytes: Uint8Array): Promise<RadianceImage> {
  const file = checkedCopy(bytes);
  const { default: parseExr } = await import('parse-exr');
  const decode = async () => parseExr(file.buffer, FLOAT);
  const {
    width,
    height,
    data: texels,
  } = await decode().catch((cause) => {
    // The decoder has words of its own only for what it does not support.
    throw /^EXRLoader/.test(cause?.message) ? cause : new Error('its pixels are broken', { cause });
  });
  // The decoder gives RGBA or grey, bottom row first.
  const channels = texels.length / (width * height);
  const data = new Float32Array(width * height * 3);
  for (let y = height - 1, to = 0; y >= 0; y--) {
    for (let x = 0; x < width; x++) {
      for (let channel = 0; channel < 3; channel++)
        data[to++] = texels[(y * width + x) * channels + (channel % channels)];
    }
  }
  return { width, height, data };
}
