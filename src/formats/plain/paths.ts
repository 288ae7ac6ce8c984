// Where to look for a file that a model names by a path on its author's machine.
import { DrawlessError, locate } from '../../errors.js';
import type { Input, OpenUri } from '../input.js';

/** A drive or a network share. */
const WINDOWS_ROOT = /^([a-z]:\/|\/\/)/i;

/** Best first. `folder` is that of the file that names it, relative to the model's, and ends with a slash or is empty. */
export function placesOf(written: string, folder = ''): string[] {
  const path = written.replace(/^"(.*)"$/, '$1').replaceAll('\\', '/');
  if (/^(https?|data):/i.test(path)) return [path];
  const steps = path.split('/').filter((step) => !/^([a-z]:|\.*)$/i.test(step));
  const nearby = [steps.slice(-2), steps.slice(-1)].flatMap((tail) => [folder + tail.join('/'), tail.join('/')]);
  if (WINDOWS_ROOT.test(path)) return [...new Set(nearby), ...(path.startsWith('/') ? [] : [`/${path}`])];
  return [...new Set([/^(\/|file:)/i.test(path) ? path : folder + path.replace(/\/+/g, '/'), ...nearby])];
}

/** Opens the first of a path's places that can be. Its error is that of the best place, and names the path as written. */
export async function openPath(openUri: OpenUri, written: string, folder?: string): Promise<[Input, place: string]> {
  let first: unknown;
  for (const place of placesOf(written, folder)) {
    try {
      return [await openUri(place), place];
    } catch (error) {
      first ??= error instanceof DrawlessError ? (error.cause ?? error) : error;
    }
  }
  throw locate(written, first, 'unreadable-file');
}
