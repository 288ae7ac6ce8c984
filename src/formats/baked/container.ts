// A .drawless file is a header and chunks, each a gzip member, whose CRC-32 is its checksum. docs/baked-format.md has it all.
import { DrawlessError } from '../../errors.js';

export const MAGIC = 'DRAWLESS';
export const FORMAT_VERSION = 1;
export const HEADER_BYTES = 32;
/** Deflate expands no more than this. */
const MAX_EXPANSION = 1032;
const MAX_CHUNK_BYTES = 2 ** 31 - 1;

/** Where a chunk is in the file, and how many bytes it holds. */
export type Extent = [offset: number, length: number, size: number];

export function damaged(what: string): DrawlessError {
  return new DrawlessError('invalid-file', `${what}; copy or bake the file again`);
}

export function writeHeader([offset, length, size]: Extent): Uint8Array {
  const bytes = new Uint8Array(HEADER_BYTES);
  const view = new DataView(bytes.buffer);
  bytes.set(new TextEncoder().encode(MAGIC));
  view.setUint32(8, FORMAT_VERSION, true);
  view.setBigUint64(16, BigInt(offset), true);
  view.setUint32(24, length, true);
  view.setUint32(28, size, true);
  return bytes;
}

/** Gives the directory's extent. */
export function readHeader(bytes: Uint8Array): Extent {
  if (new TextDecoder().decode(bytes.subarray(0, MAGIC.length)) !== MAGIC)
    throw new DrawlessError('invalid-file', `it does not begin with "${MAGIC}", so it is not a baked file`);
  if (bytes.length < HEADER_BYTES) throw damaged('it ends within its header');
  const view = new DataView(bytes.buffer, bytes.byteOffset, HEADER_BYTES);
  const version = view.getUint32(8, true);
  if (version !== FORMAT_VERSION) {
    throw new DrawlessError(
      'unsupported-file',
      `it is version ${version} of the format, and this release of Drawless reads up to ${FORMAT_VERSION}`,
    );
  }
  return [Number(view.getBigUint64(16, true)), view.getUint32(24, true), view.getUint32(28, true)];
}

export function checkExtent(extent: Extent): Extent {
  const [, length, size] = extent;
  const isSound = extent.every((value) => Number.isSafeInteger(value) && value >= 0) && length > 0;
  if (!isSound || length > MAX_CHUNK_BYTES || size > Math.min(length * MAX_EXPANSION, MAX_CHUNK_BYTES))
    throw damaged('the place of a chunk is malformed');
  return extent;
}

/** Gives what a gzip member holds. It fails if that is more than `size`, or does not match the checksum. */
export type Gunzip = (bytes: Uint8Array, size: number) => Uint8Array | Promise<Uint8Array>;

const gunzipStream: Gunzip = async (bytes, size) => {
  const content = new Uint8Array(size);
  const stream = new DecompressionStream('gzip');
  const [writer, reader] = [stream.writable.getWriter(), stream.readable.getReader()];
  // The reader hears of the same failures.
  Promise.allSettled([writer.write(bytes as Uint8Array<ArrayBuffer>), writer.close()]);
  let end = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    content.set(part.value, end);
    end += part.value.length;
  }
  return content.subarray(0, end);
};

/** Takes the bytes at an extent, checks them, and gives what they hold. */
export async function openChunk(
  bytes: Uint8Array,
  [offset, , size]: Extent,
  gunzip = gunzipStream,
): Promise<Uint8Array> {
  const [opened] = await Promise.allSettled([(async () => gunzip(bytes, size))()]);
  if (opened.status === 'fulfilled' && opened.value.length === size) return opened.value;
  throw damaged(`the chunk at byte ${offset.toLocaleString('en')} fails its checksum`);
}
