import { randomUUID } from 'node:crypto';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { DrawlessError } from '../../errors.js';
import { describeFileError } from './files.js';

export type WriteAt = (bytes: Uint8Array, position: number) => Promise<void>;

/**
 * Has `fill` write a file beside the destination, which it then replaces. So a failure leaves no part of a file, and what
 * was there stays. With `isDurable` that holds through a loss of power too.
 */
export async function writeWhole<T>(path: string, fill: (write: WriteAt) => Promise<T>, isDurable = false): Promise<T> {
  const fail = (cause: unknown) =>
    Promise.reject(
      new DrawlessError('unreadable-file', `${path}: it cannot be written: ${describeFileError(cause)}`, { cause }),
    );
  const partial = `${path}.${randomUUID().slice(0, 8)}.partial`;
  await mkdir(dirname(path), { recursive: true }).catch(fail);
  const file = await open(partial, 'wx').catch(fail);
  try {
    const result = await fill(async (bytes, position) => {
      for (let done = 0; done < bytes.length; )
        done += (await file.write(bytes, done, bytes.length - done, position + done).catch(fail)).bytesWritten;
    });
    if (isDurable) await file.sync().catch(fail);
    await file.close().catch(fail);
    await rename(partial, path).catch(fail);
    return result;
  } catch (error) {
    await file.close().catch(() => {});
    await rm(partial, { force: true }).catch(() => {});
    throw error;
  }
}
