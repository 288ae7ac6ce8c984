import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { access, constants, readdir, stat } from 'node:fs/promises';
import { createServer, type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from 'node:http';
import { extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { DrawlessError, messageOf } from '../../errors.js';

export const LOOPBACK = '127.0.0.1';

/** A page from elsewhere whose name was pointed at this machine still sends that name. Any port, for tunnels. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.webp': 'image/webp',
  '.wasm': 'application/wasm',
};

/** The page has a policy of its own, which goes with it to any server. This adds what only a header can say. */
const HEADERS = new Map([
  ['cache-control', 'no-store'],
  ['content-security-policy', "frame-ancestors 'none'"],
  ['cross-origin-opener-policy', 'same-origin'],
  ['cross-origin-resource-policy', 'same-origin'],
  ['referrer-policy', 'no-referrer'],
  ['x-content-type-options', 'nosniff'],
]);

const LISTEN_FAILURES: Record<string, string> = {
  EADDRINUSE: 'it is in use; choose another, or leave out --port',
  EACCES: 'permission is denied; choose one above 1023',
};

/** Gives the file to serve at a decoded path, if there is one. */
export type FindFile = (path: string) => Promise<string | undefined>;

/** The decoded path of a request's target, or undefined if it cannot be decoded. */
export function pathOf(target: string): string | undefined {
  try {
    return decodeURIComponent(target.split('?')[0]);
  } catch {
    return undefined;
  }
}

/** Serves the files of the viewer's folder, and those that `findData` gives. A request's path is only ever looked up. */
export async function serve(folder: string, port: number, findData?: FindFile): Promise<Server> {
  const pages = new Map((await readdir(folder)).map((name) => [`/${name}`, join(folder, name)]));
  pages.set('/', join(folder, 'index.html'));

  const answer = async ({ method, headers, url = '' }: IncomingMessage, response: ServerResponse) => {
    for (const [name, value] of HEADERS) response.setHeader(name, value);
    if (!OWN_HOST.test(headers.host ?? '')) return refuse(response, 403);
    if (method !== 'GET' && method !== 'HEAD') return refuse(response.setHeader('allow', 'GET, HEAD'), 405);
    const path = pathOf(url);
    if (path === undefined) return refuse(response, 400);
    const page = pages.get(path);
    const file = page ?? (await findData?.(path));
    if (file === undefined) return refuse(response, 404);
    const found = await stat(file);
    if (!found.isFile()) return refuse(response, 404);
    await access(file, constants.R_OK);
    // What a model refers to is data, whatever its name says.
    const type = (page && TYPES[extname(page)]) ?? 'application/octet-stream';
    const range = rangeOf(headers.range, found.size);
    response.setHeader('accept-ranges', 'bytes');
    if (range && range.start > range.end)
      return refuse(response.setHeader('content-range', `bytes */${found.size}`), 416);
    if (range) response.setHeader('content-range', `bytes ${range.start}-${range.end}/${found.size}`);
    const length = range ? range.end - range.start + 1 : found.size;
    response.writeHead(range ? 206 : 200, { 'content-type': type, 'content-length': length });
    if (method === 'HEAD') response.end();
    else await pipeline(createReadStream(file, range), response);
  };
  const server = createServer((request, response) =>
    answer(request, response).catch(({ code }) =>
      response.headersSent ? response.destroy() : refuse(response, code === 'forbidden-resource' ? 403 : 404),
    ),
  );
  await once(server.listen(port, LOOPBACK), 'listening').catch((error) => {
    throw new DrawlessError('invalid-argument', `port ${port}: ${LISTEN_FAILURES[error.code] ?? messageOf(error)}`);
  });
  return server;
}

/** The one kind of range that streaming asks for. A server may ignore any other, and send the whole. */
function rangeOf(header: string | undefined, size: number): { start: number; end: number } | undefined {
  const [, start, end] = /^bytes=(\d+)-(\d+)$/.exec(header ?? '')?.map(Number) ?? [];
  return start <= end ? { start, end: Math.min(end, size - 1) } : undefined;
}

function refuse(response: ServerResponse, status: number): void {
  response.writeHead(status, { 'content-type': 'text/plain' }).end(`${STATUS_CODES[status]}\n`);
}
