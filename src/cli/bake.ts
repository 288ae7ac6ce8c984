import { bake as bakeFile } from '../bake/index.js';
import { notify, report } from './output.js';
import { progressBar } from './progress-bar.js';

export interface BakeOptions {
  output: string;
  allowExternal?: boolean;
  json?: boolean;
  progress: boolean;
}

export async function bake(file: string, { output, allowExternal, json, progress }: BakeOptions): Promise<void> {
  const stopping = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(name, () => stopping.abort(new Error(`${file}: stopped by ${name}; nothing was written`)));
  const bar = progress ? progressBar({ reading: 'Reading', decoding: 'Baking' }) : undefined;
  const started = performance.now();
  const options = { allowExternal, signal: stopping.signal, onProgress: bar?.show };
  const { warnings, ...baked } = await bakeFile(file, output, options).finally(bar?.clear);
  for (const warning of warnings) notify(`${file}: ${warning}`);
  const bytesPerTriangle = baked.triangles > 0 ? baked.bytes / baked.triangles : null;
  const peakBytes = process.resourceUsage().maxRSS * 1024;
  report({ output, ...baked, bytesPerTriangle, bakeMs: performance.now() - started, peakBytes }, json);
}
