// Bundles the benchmark into bench/dist. Loading the peers as thousands of modules would take longer than running them.
import { rm } from 'node:fs/promises';
import { build } from 'esbuild';

await rm('bench/dist', { recursive: true, force: true });
await build({
  entryPoints: ['bench/run.js', 'bench/measure.js', 'bench/first-picture.js', 'bench/formats.js', 'bench/textures.js'],
  outdir: 'bench/dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  external: ['webgpu', 'sharp', '../../dist/node/*'],
  // Babylon.js marks modules as free of side effects that it needs run in order.
  ignoreAnnotations: true,
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url), __dirname = '';",
  },
  logLevel: 'error',
});
