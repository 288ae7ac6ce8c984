import { locateInFile } from '../errors.js';
import { checkExtent, damaged, type Extent, HEADER_BYTES, openChunk, readHeader } from '../formats/baked/container.js';
import type { BakedModel } from '../formats/baked/directory.js';
import type { PageSource } from '../scene/paging/model-pages.js';
import { type Piece, restorePieces } from './long-lists.js';
import type { ReadRange } from './ranges.js';
import type { WorkerPool } from './worker-pool.js';

/** Decoding a page is over sooner than a worker could be ended and replaced. */
const NEVER = new AbortController().signal;

/** A .drawless file, of which only what is asked for is read. */
export class BakedFile {
  /** `name` goes before errors that come once the model has loaded. */
  constructor(
    private readonly readRange: ReadRange,
    private readonly pool: WorkerPool,
    private readonly name: string,
  ) {}

  async readDirectory(signal: AbortSignal, onBytes: (done: number, total: number) => void): Promise<BakedModel> {
    const extent = checkExtent(readHeader(await this.readRange(0, HEADER_BYTES, signal)));
    const bytes = await this.readExtent(extent, signal);
    onBytes(bytes.length, bytes.length);
    const pieces: Piece[] = [];
    const onNews = (news: unknown) => void pieces.push(news as Piece);
    const model = await this.pool.run('readDirectory', { bytes, extent }, signal, { onNews });
    restorePieces(model, pieces);
    return model;
  }

  async readChunk(extent: Extent, signal: AbortSignal): Promise<Uint8Array> {
    return openChunk(await this.readExtent(extent, signal), extent);
  }

  pagesOf({ pages: entries }: BakedModel): PageSource {
    const read = async (index: number, signal: AbortSignal) => {
      const { extent, pieces } = entries[index];
      const bytes = await this.readExtent(extent, signal);
      signal.throwIfAborted();
      // A copy, or the whole directory's buffer would go with it.
      return this.pool.run('readPage', { bytes, extent, pieces: pieces.slice() }, NEVER);
    };
    return { entries, read: (index, signal) => this.naming(read(index, signal)) };
  }

  naming<T>(reading: Promise<T>): Promise<T> {
    return reading.catch((error) => Promise.reject(locateInFile(this.name, error)));
  }

  private async readExtent([offset, length]: Extent, signal: AbortSignal): Promise<Uint8Array> {
    const bytes = await this.readRange(offset, length, signal);
    if (bytes.length === length) return bytes;
    throw damaged(`it is cut short: it should reach byte ${(offset + length).toLocaleString('en')}`);
  }
}
