// `drawless/bake`, for Node.
import { invalid } from '../check.js';
import { locateInFile } from '../errors.js';
import { writeDirectory } from '../formats/baked/directory.js';
import { toTable } from '../formats/baked/mesh-table.js';
import { Images } from '../platform/images.js';
import { ModelReader } from '../platform/model-reader.js';
import { platform } from '../platform/node/platform.js';
import { type WriteAt, writeWhole } from '../platform/node/write-file.js';
import { nameOf } from '../platform/sources.js';
import { WorkerPool } from '../platform/worker-pool.js';
import type { LoadOptions, Source } from '../scene/loader.js';
import { ChunkWriter } from './chunk-writer.js';
import { bakeImages } from './images.js';

export type BakeOptions = Omit<LoadOptions, 'parent'>;

export interface Baked {
  /** Of the file. */
  bytes: number;
  meshes: number;
  /** Each mesh's, counted once. */
  triangles: number;
  pages: number;
  /** What the source holds that is not drawn as its author meant. */
  warnings: string[];
}

/** Writes any model that `scene.load` reads as one .drawless file, on all cores. If that fails, nothing is written. */
export async function bake(source: Source, output: string, options: BakeOptions = {}): Promise<Baked> {
  const name = nameOf(source);
  // So it cannot replace its source, which is never a baked file.
  if (typeof output !== 'string' || !/\.drawless$/i.test(output))
    throw invalid(`output must be a path that ends in .drawless, not ${output}`);
  const pool = new WorkerPool(platform);
  const ending = new AbortController();
  const signal = AbortSignal.any([ending.signal, options.signal ?? ending.signal]);
  const onProgress: BakeOptions['onProgress'] = (progress) => {
    try {
      options.onProgress?.(progress);
    } catch (error) {
      ending.abort(error);
    }
  };
  const fill = async (write: WriteAt) => {
    // A full disk is no fault of the source's.
    const writer = new ChunkWriter((...given) => write(...given).catch((error) => Promise.reject(ending.abort(error))));
    try {
      const reader = new ModelReader(platform, pool, source, options, onProgress);
      return await bakeWith(reader, new Images(platform, pool), writer, signal);
    } catch (error) {
      throw signal.aborted ? signal.reason : locateInFile(name, error);
    }
  };
  try {
    return await writeWhole(output, fill, true);
  } finally {
    ending.abort();
    pool.dispose();
  }
}

async function bakeWith(
  reader: ModelReader,
  decoder: Images,
  writer: ChunkWriter,
  signal: AbortSignal,
): Promise<Baked> {
  const keep = (content: Uint32Array | Uint8Array, pieces: number) =>
    writer.add(content, pieces > 2 ? 'planesOfMany' : 'planes');
  const read = await reader.read({ encodes: true, keep }, signal);
  if (!read) throw invalid('it is baked already');
  const { data } = read;
  const writing = bakeImages(data, decoder, writer, signal, () => reader.count(1));
  const [{ meshes, pages }, images] = await Promise.all([read.built, writing]);
  const entries = pages.map(({ kept: extent, ...page }) => ({ ...page, extent }));
  await writer.finish(writeDirectory({ ...data, meshes: toTable(meshes), pages: entries, ...images }));
  signal.throwIfAborted();
  const triangles = meshes.reduce((sum, { packed }) => sum + packed.summary.full.triangles, 0);
  return { bytes: writer.end, meshes: meshes.length, triangles, pages: pages.length, warnings: data.warnings };
}
