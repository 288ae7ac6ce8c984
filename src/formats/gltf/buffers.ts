import type { GLTF } from '@gltf-transform/core';
import { checkChoice, checkInteger } from '../../check.js';
import { DrawlessError, within } from '../../errors.js';
import type { Allowance } from '../allowance.js';
import type { Input, OpenUri } from '../input.js';
import { broken, entry, extension, type Json } from './document.js';
import { Stretches } from './stretches.js';

interface ByteRange {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
}

interface MeshoptView extends ByteRange {
  byteStride: number;
  count: number;
  mode: string;
  filter?: string;
}

/** No compressed buffer view, and no accessor, may decode to more. */
const MAX_DECODED_BYTES = 2 ** 31 - 1;

const SLAB_BYTES = 2 ** 18;
const FILTERS = ['NONE', 'OCTAHEDRAL', 'QUATERNION', 'EXPONENTIAL', 'COLOR'];

export function checkDecodedSize(bytes: number): number {
  if (bytes <= MAX_DECODED_BYTES) return bytes;
  throw new DrawlessError('limit', `it decodes to ${bytes.toLocaleString('en')} bytes, and the limit is 2 GiB`);
}

function compressionOf(view: GLTF.IBufferView): MeshoptView | undefined {
  return extension(view, 'EXT_meshopt_compression') ?? extension(view, 'KHR_meshopt_compression');
}

/** A file can have thousands of small views, and each allocation takes longer than decoding one. */
function slabAllocator(): (byteLength: number) => Uint8Array {
  let slab = new ArrayBuffer(0);
  let used = 0;
  return (byteLength) => {
    if (used + byteLength > slab.byteLength) [slab, used] = [new ArrayBuffer(Math.max(byteLength, SLAB_BYTES)), 0];
    const bytes = new Uint8Array(slab, used, byteLength);
    used += Math.ceil(byteLength / 4) * 4;
    return bytes;
  };
}

function rangeOf({ byteOffset = 0, byteLength }: ByteRange) {
  const start = checkInteger('byteOffset', byteOffset, 0, Number.MAX_SAFE_INTEGER);
  return { start, end: start + checkInteger('byteLength', byteLength, 0, Number.MAX_SAFE_INTEGER) };
}

/**
 * Reads the file's buffers, and returns a function that gives a buffer view's bytes, decompressed. A GLB's binary chunk
 * is the next `binaryBytes` of `input`.
 */
export async function openBuffers(
  json: Json,
  input: Input,
  binaryBytes: number | undefined,
  openUri: OpenUri,
  allowance: Allowance,
) {
  const views = (json.bufferViews ?? []).map((_, index) => entry(json.bufferViews, index, 'buffer view'));
  const ranges = new Map<number, { start: number; end: number }[]>();
  for (const [index, view] of views.entries()) {
    // A compressed view's own buffer is a fallback, which need not exist.
    const stored = compressionOf(view) ?? view;
    const range = within(`buffer view ${index}`, () => rangeOf(stored));
    if (!ranges.get(stored.buffer)?.push(range)) ranges.set(stored.buffer, [range]);
  }
  const buffers = new Map([...ranges].map(([index, used]) => [index, new Stretches(used)]));
  await Promise.all(
    [...buffers].map(async ([index, buffer]) => {
      const { uri } = entry(json.buffers, index, 'buffer');
      if (uri !== undefined) {
        const file = await openUri(uri);
        return buffer.read(file).finally(() => file.close());
      }
      if (index !== 0 || binaryBytes === undefined)
        throw broken(`buffer ${index} has no uri, and is not a GLB's binary chunk`);
      await buffer.read(input, binaryBytes);
      if (buffer.length < binaryBytes)
        throw broken(`it is cut short: its binary chunk has ${buffer.length} of ${binaryBytes} bytes`);
    }),
  );
  for (const { length } of buffers.values()) allowance.earn(length);
  const decoder = views.some(compressionOf) ? (await import('meshoptimizer/decoder')).MeshoptDecoder : undefined;
  await decoder?.ready;

  const slice = (range: ByteRange) => {
    const buffer = buffers.get(range.buffer) as Stretches;
    const { start, end } = rangeOf(range);
    if (end > buffer.length)
      throw broken(`it ends at byte ${end}, and buffer ${range.buffer} has only ${buffer.length}`);
    return buffer.slice(start, end);
  };
  const allocate = slabAllocator();
  const decompress = (view: MeshoptView) => {
    const stride = checkInteger('byteStride', view.byteStride, 1, 256);
    const size = checkDecodedSize(checkInteger('count', view.count, 0) * stride);
    const mode = checkChoice('mode', view.mode, ['ATTRIBUTES', 'TRIANGLES', 'INDICES']);
    const filter = checkChoice('filter', view.filter ?? 'NONE', FILTERS);
    // The decoder takes these for granted.
    const fits = mode === 'ATTRIBUTES' ? stride % 4 === 0 : stride === 2 || stride === 4;
    if (!fits || (mode === 'TRIANGLES' && view.count % 3 > 0))
      throw broken(`${view.count} values of ${stride} bytes cannot be compressed as ${mode}`);
    allowance.spend(size);
    const bytes = allocate(size);
    decoder?.decodeGltfBuffer(bytes, view.count, stride, slice(view), mode, filter);
    return bytes;
  };

  const decoded: Uint8Array[] = [];
  return (index: number): Uint8Array => {
    const view = entry(views, index, 'buffer view');
    const compression = compressionOf(view);
    decoded[index] ??= within(`buffer view ${index}`, () => (compression ? decompress(compression) : slice(view)));
    return decoded[index];
  };
}
