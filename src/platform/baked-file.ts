import { locateInFile } from '../errors.js';
import { checkExtent, damaged, type Extent, HEADER_BYTES, openChunk, readHeader } from '../formats/baked/container.js';
import type { BakedModel } from '../formats/baked/directory.js';
import { type BakedImage, extentOf, smallOf } from '../formats/baked/images.js';
import { imageFormat, imageSize } from '../formats/images.js';
import { GUTTER, type TiledImage, tilesOf } from '../formats/tiles.js';
import type { DecodedImages } from '../scene/loader.js';
import type { PageSource } from '../scene/paging/model-pages.js';
import { type Piece, restorePieces } from './long-lists.js';
import type { Platform } from './platform.js';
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

  imagesOf({ images, textures }: BakedModel, platform: Platform): DecodedImages {
    const opened = images.map((image) => (image.tiles.length > 0 ? this.tiled(image, platform) : smallOf(image)));
    return { images, textures: textures.map(({ image, options }) => ({ image: opened[image], options })) };
  }

  private tiled(image: BakedImage, platform: Platform): TiledImage {
    const tiles = tilesOf(image);
    const read = async (index: number, signal: AbortSignal) => {
      const extent = extentOf(image, index);
      const bytes = await openChunk(await this.readExtent(extent, signal), extent);
      const { width, height } = imageSize(bytes);
      const isTile = width === tiles[index].width + 2 * GUTTER && height === tiles[index].height + 2 * GUTTER;
      if (!isTile || imageFormat(bytes) === 'ktx2') throw damaged(`a tile of ${image.label} is malformed`);
      return platform.decodeImage(bytes);
    };
    const { width, height } = image;
    const readFirst = async () => smallOf(image);
    return {
      width,
      height,
      first: smallOf(image),
      readFirst,
      isBatched: false,
      read: (...given) => this.naming(read(...given)),
    };
  }

  private naming<T>(reading: Promise<T>): Promise<T> {
    return reading.catch((error) => Promise.reject(locateInFile(this.name, error)));
  }

  private async readExtent([offset, length]: Extent, signal: AbortSignal): Promise<Uint8Array> {
    const bytes = await this.readRange(offset, length, signal);
    if (bytes.length === length) return bytes;
    throw damaged(`it is cut short: it should reach byte ${(offset + length).toLocaleString('en')}`);
  }
}
