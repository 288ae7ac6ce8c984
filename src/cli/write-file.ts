import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { DrawlessError } from '../errors.js';
import type { Pixels } from '../formats/model-data.js';
import { describeFileError } from '../platform/node/files.js';

/** `write` fills a file beside the destination, which is then renamed, so that a failure leaves no part of a file. */
export async function writeAtomically(path: string, write: (partial: string) => Promise<void>): Promise<void> {
  const partial = `${path}.${process.pid}.partial`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await write(partial);
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    if (error instanceof DrawlessError) throw error;
    throw new DrawlessError('unreadable-file', `${path}: it cannot be written: ${describeFileError(error)}`);
  }
}

/** It is encoded off this thread. */
export async function writePng(path: string, { width, height, data }: Pixels): Promise<void> {
  const { default: sharp } = await import('sharp');
  const png = await sharp(data, { raw: { width, height, channels: 4 } })
    .png()
    .toBuffer();
  await writeAtomically(path, (partial) => writeFile(partial, png));
}
