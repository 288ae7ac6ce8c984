import { createServer } from 'node:http';
import { afterAll, beforeAll } from 'vitest';

const TYPES = { js: 'text/javascript', html: 'text/html', css: 'text/css', svg: 'image/svg+xml' };

/** A server on loopback for the tests around it. `contentOf` gives a path's bytes, or undefined for a 404. */
export function useServer(contentOf) {
  const context = { requests: [] };
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url, context.url).pathname);
    context.requests.push(path);
    const content = await contentOf(path, response);
    if (response.headersSent) return;
    response.statusCode = content === undefined ? 404 : 200;
    response.setHeader('content-type', TYPES[path.split('.').at(-1)] ?? 'application/octet-stream');
    response.end(content);
  });
  beforeAll(async () => {
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    context.url = `http://127.0.0.1:${server.address().port}`;
  });
  afterAll(() => {
    server.closeAllConnections();
    server.close();
  });
  return context;
}
