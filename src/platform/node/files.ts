import { readFile, realpath } from 'node:fs/promises';
import { isAbsolute, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DrawlessError, messageOf } from '../../errors.js';
import { fetchBytes } from '../bytes.js';
import type { Files } from '../platform.js';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder, not a file',
  EACCES: 'permission is denied',
};

/** A failure of the file system in plain words, without the path, which the caller has. */
export function describeFileError(error: unknown): string {
  return CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
}

export const files: Files = {
  async read(url, onBytes, signal) {
    if (url.protocol !== 'file:') return fetchBytes(url, onBytes, signal);
    try {
      const bytes = await readFile(url, { signal });
      onBytes?.(bytes.length, bytes.length);
      return bytes;
    } catch (error) {
      throw new DrawlessError('unreadable-file', describeFileError(error), { cause: error });
    }
  },

  // A model from a stranger must not put the server's own files, or its neighbours' answers, into a picture.
  async checkReference(from, url) {
    const sameSource = url.protocol === from.protocol && url.host === from.host;
    if (sameSource && (url.protocol !== 'file:' || (await isInside(new URL('.', from), url)))) return;
    const where = from.protocol === 'file:' ? "outside the model's folder" : "not on the model's host";
    throw new DrawlessError(
      'forbidden-resource',
      `it is ${where}; if you trust the model, set allowExternal (--allow-external)`,
    );
  },
};

async function isInside(folder: URL, file: URL): Promise<boolean> {
  const paths = [fileURLToPath(folder), fileURLToPath(file)];
  // Links are followed. A file that does not exist is judged by its name, and then fails to be read.
  const [base, target] = await Promise.all(paths.map((path) => realpath(path))).catch(() => paths);
  const path = relative(base, target);
  return path.split(sep)[0] !== '..' && !isAbsolute(path);
}
