import { DrawlessError, messageOf } from '../errors.js';
import type { ReadOptions } from './platform.js';

export async function toBytes(source: Uint8Array | ArrayBuffer | Blob): Promise<Uint8Array> {
  if (source instanceof Uint8Array) return source;
  return new Uint8Array(source instanceof Blob ? await source.arrayBuffer() : source);
}

/** `get` can stand in for `fetch`, to have a say in redirects. */
export async function fetchBytes(
  url: URL,
  { onBytes, signal }: ReadOptions = {},
  get: (url: URL, init: RequestInit) => Promise<Response> = fetch,
): Promise<Uint8Array> {
  try {
    const response = await get(url, { signal });
    if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
    // For a compressed response the header counts other bytes than those that arrive.
    const total = response.headers.has('content-encoding') ? 0 : Number(response.headers.get('content-length'));
    let done = 0;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        done += chunk.length;
        onBytes?.(done, total);
        controller.enqueue(chunk);
      },
    });
    return new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
  } catch (error) {
    if (error instanceof DrawlessError) throw error;
    const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : '';
    throw new DrawlessError('unreadable-file', messageOf(error) + cause, { cause: error });
  }
}
