import { readSync } from 'node:fs';
import { access, open as openHandle, readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { DrawlessError, messageOf } from '../../errors.js';
import type { ByteStream } from '../../formats/input.js';
import { openUrl, readWholeWith } from '../bytes.js';
import type { ReadOptions } from '../platform.js';
import type { ReadRange } from '../ranges.js';

const MAX_REDIRECTS = 10;
/** Progress is reported after each read. */
const MAX_READ_BYTES = 2 ** 26;
const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder, not a file',
  EACCES: 'permission is denied',
};

/** A failure of the file system in plain words, without the path, which the caller has. */
export function describeFileError(error: unknown): string {
  return CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
}

function fail(cause: unknown): never {
  throw new DrawlessError('unreadable-file', describeFileError(cause), { cause });
}

/** The file is open only during each read, so nothing has to close it. */
export function fileRanges(url: URL): ReadRange {
  return async (offset, length) => {
    const file = await openHandle(url).catch(fail);
    try {
      const bytes = new Uint8Array(Math.min(length, Math.max((await file.stat()).size - offset, 0)));
      const { bytesRead } = await file.read(bytes, 0, bytes.length, offset).catch(fail);
      return bytes.subarray(0, bytesRead);
    } finally {
      await file.close();
    }
  };
}

export async function open(url: URL, options: ReadOptions = {}): Promise<ByteStream> {
  const { onBytes, signal, model, anyCase, blocks } = options;
  if (model) await checkReference(model, url);
  if (url.protocol !== 'file:') return openUrl(url, options, model && ((_, init) => fetchFor(model, url, init)));
  const found = anyCase ? await inAnyCase(url) : url;
  if (model && found.href !== url.href) await checkReference(model, found);
  // To open a pipe can wait for ever, and a device need not end.
  const kind = model && (await stat(found).catch(fail));
  if (kind && !kind.isFile() && !kind.isDirectory()) fail('it is a pipe or a device, not a file');
  const file = await openHandle(found).catch(fail);
  const stats = await file.stat();
  // A pipe has no size.
  const size = stats.isFile() ? stats.size : undefined;
  let done = 0;
  return {
    size,
    async read(into) {
      signal?.throwIfAborted();
      const part = into.subarray(0, MAX_READ_BYTES);
      const reading = async () =>
        blocks && size !== undefined
          ? readSync(file.fd, part)
          : (await file.read(part, 0, part.length, null)).bytesRead;
      const bytesRead = await reading().catch(fail);
      done += bytesRead;
      if (bytesRead > 0) onBytes?.(done, size ?? 0);
      return bytesRead;
    },
    close: () => void file.close().catch(() => {}),
  };
}

export const read = readWholeWith(open);

function exists(path: string): Promise<boolean> {
  return access(path).then(
    () => true,
    () => false,
  );
}

/** The file itself if it exists, or else the only one whose path differs just in case. */
export async function inAnyCase(url: URL): Promise<URL> {
  const keyOf = (name: string) => name.normalize().toLowerCase();
  const find = async (path: string): Promise<string | undefined> => {
    if (await exists(path)) return path;
    const folder = dirname(path) === path ? undefined : await find(dirname(path));
    const names = folder ? await readdir(folder).catch(() => []) : [];
    const alike = names.filter((name) => keyOf(name) === keyOf(basename(path)));
    return folder && alike.length === 1 ? join(folder, alike[0]) : undefined;
  };
  const path = await find(fileURLToPath(url));
  return path ? pathToFileURL(path) : url;
}

/** Follows redirects only where the model could have pointed itself. */
async function fetchFor(model: URL, url: URL, init: RequestInit, redirects = 0): Promise<Response> {
  const response = await fetch(url, { ...init, redirect: 'manual' });
  const location = response.headers.get('location');
  if (response.ok || !location || redirects === MAX_REDIRECTS) return response;
  const next = new URL(location, url);
  await checkReference(model, next);
  return fetchFor(model, next, init, redirects + 1);
}

/** A model from a stranger must not put the machine's own files, or its neighbours' answers, into a picture. */
export async function checkReference(model: URL, url: URL): Promise<void> {
  const sameSource = url.protocol === model.protocol && url.host === model.host;
  if (sameSource && (url.protocol !== 'file:' || (await isInside(new URL('.', model), url)))) return;
  const where = model.protocol === 'file:' ? "outside the model's folder" : "not on the model's host";
  throw new DrawlessError(
    'forbidden-resource',
    `it is ${where}; if you trust the model, set allowExternal (--allow-external)`,
  );
}

async function isInside(folder: URL, file: URL): Promise<boolean> {
  const paths = [fileURLToPath(folder), fileURLToPath(file)];
  // Links are followed. A file that does not exist is judged by its name, and then fails to be read.
  const real = await Promise.all(paths.map((path) => realpath(path))).catch(() => undefined);
  // Links can lead to a file by a path that is too long to resolve.
  if (!real && (await exists(paths[1]))) return false;
  const [base, target] = real ?? paths;
  const path = relative(base, target);
  return path.split(sep)[0] !== '..' && !isAbsolute(path);
}
