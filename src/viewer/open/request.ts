/** Files by their paths within what was dropped or chosen. */
export type Files = Map<string, File>;

/** What can be opened. Of `files`, the models at `paths` are loaded together. */
export type OpenRequest = { demo: string } | { url: string } | { files: Files; paths: string[] };

export function requestInAddress(): OpenRequest | undefined {
  const query = new URLSearchParams(location.search);
  const [url, demo] = [query.get('src'), query.get('demo')];
  return url ? { url } : demo ? { demo } : undefined;
}

/** Keeps the address true, so that a reload or a shared link shows the same. */
export function putInAddress(request: OpenRequest): void {
  const address = new URL(location.href);
  const query = new URLSearchParams();
  if ('demo' in request) query.set('demo', request.demo);
  if ('url' in request) query.set('src', request.url);
  address.search = String(query).replaceAll('%2F', '/');
  history.replaceState(null, '', address);
}

export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function titleOf(request: OpenRequest): string {
  if ('demo' in request) return `demo:${request.demo}`;
  if ('files' in request) return request.paths.map(fileNameOf).join(', ');
  const name = fileNameOf(request.url.split(/[?#]/)[0]) || request.url;
  try {
    return decodeURIComponent(name);
  } catch {
    // It has a percent sign of its own.
    return name;
  }
}
