// Two ways to load an input.
import { basename } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { createRenderer, NO_EFFECTS } from '../../dist/node/index.js';
import { DrawlessError } from '../../src/errors.ts';
import { checkedSize, isLossy, withoutExif } from '../../src/formats/images.ts';
import { streamOf } from '../../src/formats/input.ts';
import { readRadiance } from '../../src/formats/radiance.ts';
import { FileLoader } from '../../src/platform/file-loader.ts';
import { open } from '../../src/platform/node/files.ts';
import { platform } from '../../src/platform/node/platform.ts';
import { rangesOf } from '../../src/platform/ranges.ts';
import { serveTasks } from '../../src/platform/tasks.ts';
import { drawnParts, restBoxes } from '../../src/scene/model-parts.ts';

/** The loader with its workers' tasks on this thread, as far as packed meshes and decoded pages and tiles. */
export function decoding() {
  let files;
  const openFile = async (url) => {
    const name = basename(url.pathname);
    if (name === 'draco.wasm') return open(new URL('../../dist/node/draco.wasm', import.meta.url));
    if (!files.has(name)) throw new DrawlessError('unreadable-file', 'there is no such file');
    return streamOf(new Uint8Array(files.get(name)));
  };
  const spawnWorker = (onMessage) => {
    const post = serveTasks(openFile, onMessage, (bytes) => gunzipSync(bytes));
    return { post: (message) => queueMicrotask(() => post(message)), setBusy() {}, terminate() {} };
  };
  const openRanges = () => rangesOf(files.get('a.drawless'));
  const loader = new FileLoader({ ...platform, cores: 1, spawnWorker, openRanges });
  const { signal } = new AbortController();
  const readAll = async (model) => {
    restBoxes(model, model.meshes);
    Array.from(drawnParts(model));
    for (const index of model.pages.entries.keys()) await model.pages.read(index, signal);
    for (const { image } of model.textures) if (image.isBatched === false) await image.read(0, signal);
    return model.warnings;
  };
  const load = async (input) => {
    ({ files } = input);
    const bytes = files.get(input.name);
    if (input.kind === 'image') for (const sniff of [checkedSize, isLossy, withoutExif]) sniff(bytes);
    else if (input.kind === 'hdr' || input.kind === 'exr') await readRadiance(bytes);
    else return loader.loadModel(input.name, {}, readAll);
  };
  return { load, dispose: () => loader.dispose() };
}

/** The built package, as far as a picture. An input that is refused must leave the scene empty. */
export async function drawing() {
  const renderer = await createRenderer({ splitPixels: 0, portable: true });
  const load = async ({ kind, name, files }) => {
    const scene = renderer.createScene();
    const camera = { eye: [1, 0, 6], target: [1, 0, 0] };
    const view = renderer.createView({ scene, target: { width: 32, height: 32 }, ...NO_EFFECTS, camera });
    try {
      if (kind === 'image') return void (await scene.loadTexture(files.get(name)));
      if (kind === 'hdr' || kind === 'exr') return void (await scene.loadEnvironment(files.get(name)));
      const blobs = new Map([...files].map(([path, bytes]) => [path, new Blob([bytes])]));
      const model = await scene.load(name, { files: blobs }).catch((error) => {
        throw scene.stats.instances + scene.stats.meshes > 0 ? new Error('it left a part of itself') : error;
      });
      if (model.animations.length > 0) model.play();
      await renderer.render(view);
      await scene.ready();
      await renderer.render(view);
      return model.warnings;
    } finally {
      await renderer.finished();
      scene.dispose();
    }
  };
  return { load, dispose: () => renderer.dispose() };
}
