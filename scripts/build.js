// Bundles src/ into dist/node, dist/browser and dist/viewer. THIRD-PARTY.md lists what is taken from other packages.
import { copyFile, cp, readFile, rm, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { matrices } from './build/matrices.js';
import { noticesFor } from './build/notices.js';
import { wgsl } from './build/wgsl.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const { version } = JSON.parse(await readFile('package.json', 'utf8'));

const WASM = {
  'draco.wasm': 'node_modules/draco3dgltf/draco_decoder_gltf.wasm',
  'basis.wasm': 'node_modules/three/examples/jsm/libs/basis/basis_transcoder.wasm',
};

/** Makes the two Emscripten scripts plain modules with no path for Node, since they are handed their WebAssembly. */
const emscripten = {
  name: 'emscripten',
  setup(builder) {
    builder.onLoad({ filter: /(basis_transcoder|draco_decoder_gltf_nodejs)\.js$/ }, async ({ path }) => {
      const factory = path.includes('basis') ? 'BASIS' : 'DracoDecoderModule';
      const source = (await readFile(path, 'utf8')).replaceAll('globalThis.process', 'process');
      return {
        contents: `var process, require, module, exports, define, __filename, __dirname;\n${source}\nexport default ${factory};`,
      };
    });
  },
};

/** The controls and the element reach the core by its URL, since workers and plain pages have no import map. */
const besideCore = {
  name: 'beside-core',
  setup(builder) {
    builder.onResolve({ filter: /^drawless$/ }, ({ importer }) =>
      /src[\\/](controls|element)[\\/]/.test(importer) ? { path: './index.js', external: true } : undefined,
    );
  },
};

const TARGETS = {
  node: {
    entryPoints: {
      index: 'src/node.ts',
      worker: 'src/platform/node/worker.ts',
      bake: 'src/bake/index.ts',
      cli: 'src/cli/bin.ts',
      'cli-main': 'src/cli/main.ts',
    },
    external: ['webgpu', 'sharp', 'commander'],
  },
  browser: {
    // three.js's bridge imports `drawless` by name, so in Node this same file gets Node's build.
    entryPoints: {
      index: 'src/browser.ts',
      worker: 'src/platform/browser/worker.ts',
      three: 'src/three/index.ts',
      controls: 'src/controls/index.ts',
      element: 'src/element/index.ts',
    },
    external: ['drawless', 'three/webgpu'],
  },
  // A site of its own, which refers to nothing outside its folder.
  viewer: {
    platform: 'browser',
    entryPoints: {
      viewer: 'src/viewer/main.ts',
      style: 'src/viewer/styles/index.css',
      worker: 'src/platform/browser/worker.ts',
    },
    alias: { drawless: './src/browser.ts', 'drawless/controls': './src/controls/index.ts' },
    plugins: [wgsl, matrices, emscripten],
    minify: true,
  },
};

for (const [target, options] of Object.entries(TARGETS)) {
  const outdir = `dist/${target}`;
  await rm(outdir, { recursive: true, force: true });
  const { metafile } = await build({
    platform: target,
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    target: 'es2022',
    define: { VERSION: JSON.stringify(version) },
    plugins: [wgsl, matrices, emscripten, besideCore],
    metafile: true,
    logLevel: 'warning',
    ...options,
  });
  for (const [name, source] of Object.entries(WASM)) await copyFile(source, `${outdir}/${name}`);
  // Each folder can be copied to a site alone.
  await writeFile(`${outdir}/LICENSES.txt`, noticesFor(metafile));
}
await cp('src/viewer/static', 'dist/viewer', { recursive: true });
