import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { notify, print } from '../output.js';
import { ModelFiles } from './model-files.js';
import { LOOPBACK, serve } from './server.js';

export interface ViewOptions {
  port?: number;
  open: boolean;
  allowExternal?: boolean;
}

/** From dist/node, where this code is built to. */
const VIEWER = fileURLToPath(new URL('../viewer', import.meta.url));

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** Serves the viewer until the process is told to end. */
export async function view(file: string | undefined, { port = 0, open, allowExternal = false }: ViewOptions) {
  const isOnDisk = file !== undefined && !/^(demo:|https?:\/\/)/i.test(file);
  const model = isOnDisk ? await ModelFiles.open(file, allowExternal, notify) : undefined;
  const server = await serve(VIEWER, port, model && ((path) => model.find(path)));
  const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/${queryFor(model?.src ?? file)}`;
  const ended = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
  print(`${url}\n`);
  if (open) openBrowser(url);
  await ended;
}

function queryFor(source: string | undefined): string {
  if (source === undefined) return '';
  if (source.startsWith('demo:')) return `?demo=${source.slice('demo:'.length)}`;
  return `?src=${encodeURIComponent(source).replaceAll('%2F', '/')}`;
}

function openBrowser(url: string): void {
  const [command, ...args] = OPENERS[process.platform] ?? ['xdg-open'];
  spawn(command, [...args, url], { stdio: 'ignore', detached: true }).on('error', () =>
    notify('no browser could be started: open the address in one'),
  );
}
