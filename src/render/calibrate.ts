import type { Renderer } from './renderer.js';
export const DEFAULT_SPLIT_PIXELS = 8;
export async function measureSplit(_renderer: Renderer): Promise<number> {
  return Number(process.env.SPLIT ?? 8);
}
