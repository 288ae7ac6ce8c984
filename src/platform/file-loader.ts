import { invalid } from '../check.js';
import { locateInFile } from '../errors.js';
import { imageFormat } from '../formats/images.js';
import type { Image } from '../formats/model-data.js';
import type { Panorama } from '../formats/panorama.js';
import type { FirstMesh, PackedMesh } from '../geometry/pack.js';
import type { StoredMesh } from '../geometry/stored-mesh.js';
import type { Loader, LoadOptions, Progress, Source } from '../scene/loader.js';
import type { DecodedModel } from '../scene/model.js';
import { bundle, unbundle } from './bundle.js';
import { type Question, readPart, toBytes } from './bytes.js';
import { FileSet } from './file-set.js';
import { type Piece, restorePieces } from './long-lists.js';
import type { Platform } from './platform.js';
import type { ModelRequest } from './read-model.js';
import { inSlices } from './slices.js';
import type { News } from './tasks.js';
import { WorkerPool } from './worker-pool.js';

/** A larger file will want all workers, which start while it is parsed. */
const WARM_UP_BYTES = 4e6;

/** Reads and decodes files in workers. */
export class FileLoader implements Loader {
  private readonly pool: WorkerPool;

  constructor(private readonly platform: Platform) {
    this.pool = new WorkerPool(platform);
    this.pool.hireFirst();
  }

  get workers(): number {
    return this.pool.size;
  }

  buildLevels(meshes: StoredMesh[], signal: AbortSignal): Promise<PackedMesh[]> {
    return this.pool.run('buildLevels', bundle(meshes), signal).then(unbundle);
  }

  loadModel<T>(source: Source, options: LoadOptions, use: (model: DecodedModel) => T | Promise<T>): Promise<T> {
    const { scene, allowExternal, baseUrl } = options;
    const files = options.files === undefined ? undefined : new FileSet(options.files, source as string);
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
    return this.session(source, outer, async (signal, decodeImage) => {
      const [given, place] = files ? [] : isLocation(source) ? [undefined, source] : [source, baseUrl];
      const request: ModelRequest = {
        ...(given instanceof Blob ? { asks: 'model' } : { bytes: given, asks: files && 'all' }),
        url: place && this.platform.toUrl(place).href,
        name: nameOf(source),
        scene,
        allowExternal,
      };
      const packing: Promise<FirstMesh[]>[] = [];
      const pieces: Piece[] = [];
      const onNews = (news: News) => {
        if ('list' in news) {
          pieces.push(news);
          return;
        }
        if ('meshes' in news) {
          const batch = this.pool.run('packMeshes', news.meshes, signal).then(unbundle);
          // Its failure is heard below, unless reading fails too.
          batch.catch(() => {});
          packing.push(batch);
          return;
        }
        const [done, total] = news.bytes;
        if (done === total && total > WARM_UP_BYTES) this.pool.warmUp(outer);
        onProgress({ stage: 'reading', done, total });
      };
      const onAsk = (question: Question) => files?.read(question) ?? readPart(given as Blob, question);
      const data = await this.pool.run('readModel', request, signal, { onNews, onAsk });
      restorePieces(data, pieces);
      const total = data.meshCount + data.images.length;
      let done = 0;
      const count = <R>(result: R, items: number) => {
        done += items;
        if (!signal.aborted) onProgress({ stage: 'decoding', done, total });
        return result;
      };
      const packed = packing.map((batch) => batch.then((meshes) => count(meshes, meshes.length)));
      const decoding = data.images.map(async ({ label, bytes: encoded }) =>
        count(await decodeImage(encoded).catch((error) => Promise.reject(locateInFile(label, error))), 1),
      );
      const [batches, images] = await Promise.all([Promise.all(packed), Promise.all(decoding)]);
      signal.throwIfAborted();
      return use({ ...data, meshes: batches.flat(), images });
    });
  }

  nextTask(): Promise<unknown> {
    return this.platform.nextTask();
  }

  inSlices(steps: Iterable<void>, signal: AbortSignal): Promise<void> {
    return inSlices(this.platform, steps, signal);
  }

  loadImage<T>(source: Source, outer: AbortSignal, use: (image: Image) => T): Promise<T> {
    return this.session(source, outer, async (signal, decodeImage) => {
      const image = await decodeImage(await this.read(source, signal));
      signal.throwIfAborted();
      return use(image);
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
    this.pool.dispose();
  }

  private async read(source: Source, signal: AbortSignal): Promise<Uint8Array> {
    const { platform } = this;
    return isLocation(source) ? platform.read(platform.toUrl(source), { signal }) : toBytes(source);
  }

  /** Runs one load. When it ends, its other tasks are stopped and its images freed; its errors name the file. */
  private async session<T>(
    source: Source,
    outer: AbortSignal,
    load: (signal: AbortSignal, decodeImage: (bytes: Uint8Array) => Promise<Image>) => Promise<T>,
  ): Promise<T> {
    const name = nameOf(source);
    const ending = new AbortController();
    const signal = AbortSignal.any([outer, ending.signal]);
    const images: Promise<Image>[] = [];
    let turn: Promise<unknown> = Promise.resolve();
    const decodeImage = async (bytes: Uint8Array) => {
      // Starting on an image copies it, so each gets a task of its own.
      turn = turn.then(() => this.platform.nextTask());
      await turn;
      signal.throwIfAborted();
      const isKtx2 = imageFormat(bytes) === 'ktx2';
      const image = isKtx2 ? this.pool.run('transcodeKtx2', bytes, signal) : this.platform.decodeImage(bytes);
      images.push(image);
      return image;
    };
    try {
      signal.throwIfAborted();
      // The platform's image decoders cannot be stopped, so an abort does not wait for them.
      const aborted = new Promise<never>((_, reject) => signal.addEventListener('abort', reject));
      return await Promise.race([load(signal, decodeImage), aborted]);
    } catch (error) {
      throw outer.aborted ? outer.reason : locateInFile(name, error);
    } finally {
      ending.abort();
      for (const decoding of images) decoding.then((image) => 'close' in image && image.close()).catch(() => {});
    }
  }
}

function isLocation(source: Source): source is string | URL {
  return typeof source === 'string' || source instanceof URL;
}

function nameOf(source: Source): string {
  if (isLocation(source)) return /^data:/.test(String(source)) ? 'The data URL' : String(source);
  if (source instanceof File) return source.name;
  if (source instanceof Uint8Array || source instanceof ArrayBuffer || source instanceof Blob) return 'The file';
  throw invalid('source must be a path or URL, a Uint8Array, an ArrayBuffer or a Blob');
}
