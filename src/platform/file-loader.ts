import { locateInFile } from '../errors.js';
import { fromTable } from '../formats/baked/mesh-table.js';
import { bundle, unbundle } from '../formats/bundle.js';
import type { Image, ModelData, TextureOptions } from '../formats/model-data.js';
import type { Panorama } from '../formats/panorama.js';
import type { TiledImage } from '../formats/tiles.js';
import type { PackedMesh } from '../geometry/pack.js';
import type { StoredMesh } from '../geometry/stored-mesh.js';
import type { Loader, Loading, LoadOptions, Progress, Source } from '../scene/loader.js';
import type { DecodedModel } from '../scene/model.js';
import { toBytes } from './bytes.js';
import { Images } from './images.js';
import { ModelReader } from './model-reader.js';
import type { Platform } from './platform.js';
import { inSlices } from './slices.js';
import { isLocation, nameOf } from './sources.js';
import { WorkerPool } from './worker-pool.js';

/** Reads and decodes files in workers. */
export class FileLoader implements Loader {
  private readonly pool: WorkerPool;
  private readonly images: Images;

  constructor(private readonly platform: Platform) {
    this.pool = new WorkerPool(platform);
    this.pool.hireFirst();
    this.images = new Images(platform, this.pool);
  }

  get workers(): number {
    return this.pool.size;
  }

  buildLevels(meshes: StoredMesh[], signal: AbortSignal): Promise<PackedMesh[]> {
    return this.pool.run('buildLevels', bundle(meshes), signal).then(unbundle);
  }

  loadModel<T>(
    source: Source,
    options: Loading<LoadOptions>,
    use: (model: DecodedModel) => T | Promise<T>,
  ): Promise<T> {
    // A callback that throws ends the load with its own error.
    const failing = new AbortController();
    const onProgress = (progress: Progress) => {
      try {
        options.onProgress?.(progress);
      } catch (error) {
        failing.abort(error);
      }
    };
    const outer = AbortSignal.any([failing.signal, options.signal ?? failing.signal]);
    const reader = new ModelReader(this.platform, this.pool, source, options, onProgress);
    return this.session(source, outer, async (signal) => {
      const read = await readUnbaked(reader, signal, outer);
      if (!read) return use(await readBaked(reader, this.platform, signal));
      const { data, geometry } = read;
      const onDone = () => signal.aborted || reader.count(1);
      const decoding = this.images.open(data, nameOf(source), signal, options.reserve, onDone);
      const [meshes, images] = await Promise.all([geometry, decoding]);
      signal.throwIfAborted();
      return use({ ...data, ...meshes, ...images });
    });
  }

  nextTask(): Promise<unknown> {
    return this.platform.nextTask();
  }

  inSlices(steps: Iterable<void>, signal: AbortSignal): Promise<void> {
    return inSlices(this.platform, steps, signal);
  }

  loadImage<T>(
    source: Source,
    given: Loading<TextureOptions>,
    outer: AbortSignal,
    use: (image: Image | TiledImage) => T,
  ): Promise<T> {
    return this.session(source, outer, async (signal) => {
      const read = await this.read(source, signal);
      // They are kept, and the caller may change its own.
      const images = [{ label: '', bytes: isLocation(source) ? read : new Uint8Array(read) }];
      const options = { colorSpace: given.colorSpace, wrapU: given.wrapU, wrapV: given.wrapV };
      const data = { images, textures: [{ image: 0, options }], materials: [], warnings: [] };
      const { textures } = await this.images.open(data, nameOf(source), signal, given.reserve);
      signal.throwIfAborted();
      return use(textures[0].image);
    });
  }

  loadPanorama<T>(source: Source, outer: AbortSignal, use: (panorama: Panorama) => T): Promise<T> {
    return this.session(source, outer, async (signal) => {
      const panorama = await this.pool.run('readPanorama', await this.read(source, signal), signal);
      signal.throwIfAborted();
      return use(panorama);
    });
  }

  dispose(): void {
    this.images.dispose();
    this.pool.dispose();
  }

  private async read(source: Source, signal: AbortSignal): Promise<Uint8Array> {
    const { platform } = this;
    return isLocation(source) ? platform.read(platform.toUrl(source), { signal }) : toBytes(source);
  }

  /** Runs one load. When it ends, its other tasks are stopped and its images freed; its errors name the file. */
  private async session<T>(source: Source, outer: AbortSignal, load: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const name = nameOf(source);
    const ending = new AbortController();
    const signal = AbortSignal.any([outer, ending.signal]);
    try {
      signal.throwIfAborted();
      // Node keeps a combined signal, and all that its reason refers to, for as long as it has a listener.
      // The platform's image decoders cannot be stopped, so an abort does not wait for them.
      const aborted = new Promise<never>((_, reject) => signal.addEventListener('abort', reject, { once: true }));
      return await Promise.race([load(signal), aborted]);
    } catch (error) {
      throw outer.aborted ? outer.reason : locateInFile(name, error);
    } finally {
      ending.abort();
    }
  }
}

type Read = { data: ModelData; geometry: Promise<Pick<DecodedModel, 'meshes' | 'pages'>> };

/** Its pages stay in memory. */
async function readUnbaked(reader: ModelReader, signal: AbortSignal, outer: AbortSignal): Promise<Read | undefined> {
  const read = await reader.read({ encodes: false, keep: (words) => words as Uint32Array }, signal, outer);
  const geometry = read?.built.then(({ meshes, pages: entries }) => {
    const words = entries.map(({ kept }) => kept);
    return { meshes, pages: { entries, words, read: async (index: number) => words[index] } };
  });
  return read && geometry && { data: read.data, geometry };
}

async function readBaked(reader: ModelReader, platform: Platform, signal: AbortSignal): Promise<DecodedModel> {
  const { file, model } = await reader.readBaked(signal);
  signal.throwIfAborted();
  return { ...model, meshes: fromTable(model.meshes), pages: file.pagesOf(model), ...file.imagesOf(model, platform) };
}
