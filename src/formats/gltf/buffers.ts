import type { GLTF } from '@gltf-transform/core';
import { checkInteger } from '../../check.js';
import { within } from '../../errors.js';
import { broken, entry, extension, type Json } from './document.js';

/** Reads what a `uri` in the file refers to. */
export type ReadUri = (uri: string) => Promise<Uint8Array>;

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

/** No buffer view or accessor may decode to more. */
export const MAX_DECODED_BYTES = 2 ** 31 - 1;

const SLAB_BYTES = 2 ** 18;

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

/** Fetches the file's buffers, and returns a function that gives a buffer view's bytes, decompressed. */
export async function openBuffers(json: Json, binary: Uint8Array | undefined, readUri: ReadUri) {
  const views = (json.bufferViews ?? []).map((_, index) => entry(json.bufferViews, index, 'buffer view'));
  // A compressed view's own buffer is a fallback, which need not exist.
  const used = new Set(views.map((view) => (compressionOf(view) ?? view).buffer));
  const buffers = new Map<number, Uint8Array>();
  await Promise.all(
    [...used].map(async (index) => {
      const { uri } = entry(json.buffers, index, 'buffer');
      const bytes = uri === undefined ? index === 0 && binary : await readUri(uri);
      if (!bytes) throw broken(`buffer ${index} has no uri, and is not a GLB's binary chunk`);
      buffers.set(index, bytes);
    }),
  );
  const decoder = views.some(compressionOf) ? (await import('meshoptimizer/decoder')).MeshoptDecoder : undefined;
  await decoder?.ready;

  const slice = ({ buffer, byteOffset = 0, byteLength }: ByteRange) => {
    const bytes = buffers.get(buffer) as Uint8Array;
    const end = checkInteger('byteOffset', byteOffset, 0) + checkInteger('byteLength', byteLength, 0);
    if (end > bytes.length) throw broken(`it ends at byte ${end}, and buffer ${buffer} has only ${bytes.length}`);
    return bytes.subarray(byteOffset, end);
  };
  const allocate = slabAllocator();
  const decompress = (view: MeshoptView) => {
    const stride = checkInteger('byteStride', view.byteStride, 1, 256);
    const bytes = allocate(checkInteger('count', view.count, 0, Math.floor(MAX_DECODED_BYTES / stride)) * stride);
    decoder?.decodeGltfBuffer(bytes, view.count, stride, slice(view), view.mode, view.filter);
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
