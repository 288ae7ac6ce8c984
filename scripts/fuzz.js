// `npm run fuzz -- --seed 1 --count 10000 [--draw]` loads mutated files, after `npm run build`. See docs/formats.md.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
// It lies as deep as its source, so that paths to dist/ hold. Only drawing reads KTX2, and that uses dist/.
await build({
  entryPoints: ['test/fuzz/run.js'],
  outfile: 'out/fuzz/run.js',
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
  external: ['../../dist/*', '*/ktx2.js'],
  logLevel: 'warning',
});
await import('../out/fuzz/run.js');
