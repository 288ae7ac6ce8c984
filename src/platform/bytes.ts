// Streams from what both platforms have: fetch, and Blobs on the calling thread.
import { DrawlessError, messageOf } from '../errors.js';
import { type ByteStream, Input } from '../formats/input.js';
import type { OnBytes, OpenFile, ReadFile, ReadOptions } from './platform.js';

/** Part of the file that a URI means or, without one, of the model. */
export interface Question {
  uri?: string;
  start: number;
  length: number;
}

/** `size` is that of the whole file. */
export type FilePart = { bytes: ArrayBuffer; size: number };

/** Node cannot send a Blob on disk to a worker, so workers ask for its parts. */
export type AskForFile = (question: Question) => Promise<FilePart>;

/** Each question waits for the calling thread, so there should be few. */
const ASKED_BYTES = 2 ** 24;

export async function toBytes(source: Uint8Array | ArrayBuffer | Blob): Promise<Uint8Array> {
  if (source instanceof Uint8Array) return source;
  return new Uint8Array(source instanceof Blob ? await source.arrayBuffer() : source);
}

export function readWholeWith(open: OpenFile): ReadFile {
  return async (url, options) => new Input(await open(url, options)).rest();
}

/** `get` can stand in for `fetch`, to have a say in redirects. */
export async function openUrl(
  url: URL,
  { onBytes, signal }: ReadOptions = {},
  get: (url: URL, init: RequestInit) => Promise<Response> = fetch,
): Promise<ByteStream> {
  const { ok, status, statusText, headers, body, type } = await get(url, { signal }).catch(failToRead);
  const reader = body?.getReader();
  const close = () => void reader?.cancel().catch(() => {});
  if (!ok) {
    close();
    throw new DrawlessError('unreadable-file', `the server answered ${status} ${statusText}`.trim());
  }
  // For a compressed response the header counts other bytes than those that arrive. Another origin's may be one unseen.
  const total = headers.has('content-encoding') ? 0 : Number(headers.get('content-length'));
  const next = async () => (await reader?.read().catch(failToRead))?.value;
  return { size: total > 0 && type !== 'cors' ? total : undefined, read: readChunks(next, total, onBytes), close };
}

export async function askedStream(ask: AskForFile, uri: string | undefined, onBytes: OnBytes): Promise<ByteStream> {
  let part: FilePart | undefined = await ask({ uri, start: 0, length: ASKED_BYTES });
  const { size } = part;
  const next = async (start: number) => {
    if (start >= size) return undefined;
    const { bytes } = part ?? (await ask({ uri, start, length: ASKED_BYTES }));
    part = undefined;
    return bytes.byteLength > 0 ? new Uint8Array(bytes) : undefined;
  };
  return { size, read: readChunks(next, size, onBytes), close() {} };
}

export async function readPart(file: Blob, { start, length }: Question): Promise<FilePart> {
  const part = start === 0 && length >= file.size ? file : file.slice(start, start + length);
  return { bytes: await part.arrayBuffer().catch(failToRead), size: file.size };
}

/** `next` gives the chunk that starts at a byte, and nothing at the end. */
function readChunks(next: (start: number) => Promise<Uint8Array | undefined>, total: number, onBytes?: OnBytes) {
  let chunk: Uint8Array | undefined = new Uint8Array();
  let done = 0;
  return async (into: Uint8Array) => {
    while (chunk?.length === 0) {
      chunk = await next(done);
      done += chunk?.length ?? 0;
      if (chunk) onBytes?.(done, total);
    }
    if (!chunk) return 0;
    const part = chunk.subarray(0, into.length);
    into.set(part);
    chunk = chunk.subarray(part.length);
    return part.length;
  };
}

export function failToRead(error: unknown): never {
  if (error instanceof DrawlessError) throw error;
  const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : '';
  throw new DrawlessError('unreadable-file', messageOf(error) + cause, { cause: error });
}
