import { DrawlessError, locateInFile } from '../errors.js';
import { isExr, readExr } from './radiance/exr.js';
import type { RadianceImage } from './radiance/image.js';
import { isRgbe, readRgbe } from './radiance/rgbe.js';

export type { RadianceImage };

/** What an infinite texel becomes: the largest half float. */
const BRIGHTEST = 65504;

/** Reads a Radiance .hdr or an OpenEXR file, whichever the content is. Every value is finite and at least 0. */
export async function readRadiance(bytes: Uint8Array): Promise<RadianceImage> {
  const rgbe = isRgbe(bytes);
  if (!rgbe && !isExr(bytes)) {
    throw new DrawlessError('invalid-file', 'the file is neither a Radiance .hdr image nor an OpenEXR image');
  }
  try {
    const image = rgbe ? readRgbe(bytes) : await readExr(bytes);
    const { data } = image;
    for (let i = 0; i < data.length; i++) {
      if (data[i] === Number.POSITIVE_INFINITY) data[i] = BRIGHTEST;
      else if (!(data[i] > 0)) data[i] = 0;
    }
    return image;
  } catch (error) {
    throw locateInFile(rgbe ? 'the .hdr image' : 'the EXR image', error);
  }
}
