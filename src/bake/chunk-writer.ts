import { promisify } from 'node:util';
import { constants, gzip } from 'node:zlib';
import { type Extent, HEADER_BYTES, writeHeader } from '../formats/baked/container.js';

const compress = promisify(gzip);

/** How each kind of content is deflated. */
const PACKINGS = {
  /** Differences have runs and few other repeats, and short blocks give each plane codes of its own. */
  planes: { strategy: constants.Z_RLE, memLevel: 5 },
  /** Small meshes are often much alike. */
  planesOfMany: { level: 4, memLevel: 5 },
  data: {},
  /** It gets only the checksum. */
  image: { level: 0 },
};

/** Appends chunks to a baked file, in any order and several at a time. */
export class ChunkWriter {
  /** The file's size so far. */
  end = HEADER_BYTES;

  constructor(private readonly write: (bytes: Uint8Array, position: number) => Promise<void>) {}

  async add(content: Uint8Array | Uint32Array, kind: keyof typeof PACKINGS): Promise<Extent> {
    // Room for all of it, since each further block of output is a trip through the event loop.
    const bytes = await compress(content, {
      ...PACKINGS[kind],
      chunkSize: Math.min(content.byteLength + 1024, 2 ** 24),
    });
    const offset = this.end;
    this.end += bytes.length;
    await this.write(bytes, offset);
    return [offset, bytes.length, content.byteLength];
  }

  /** Call last. */
  async finish(directory: Uint8Array): Promise<void> {
    await this.write(writeHeader(await this.add(directory, 'data')), 0);
  }
}
