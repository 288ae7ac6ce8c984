import { DrawlessError } from '../../errors.js';

export interface RadianceImage {
  width: number;
  height: number;
  /** Linear RGB, top row first. */
  data: Float32Array;
}

const MAX_WIDTH = 16384;
const MAX_HEIGHT = 8192;

/** Checks the size that a header claims, before anything is allocated for it. */
export function checkSize(width: number, height: number): void {
  if (width < 1 || height < 1) throw new Error(`its size is ${width}x${height}`);
  if (width > MAX_WIDTH || height > MAX_HEIGHT) {
    throw new DrawlessError('limit', `its size is ${width}x${height}, and the most is ${MAX_WIDTH}x${MAX_HEIGHT}`);
  }
}

export function truncated(): Error {
  return new Error('the file is truncated');
}
