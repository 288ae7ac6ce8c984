// What workers do, and the messages that ask for it.
import { DrawlessError, type ErrorCode, locate, locateInFile, messageOf } from '../errors.js';
import { finishMesh } from '../formats/gltf/finish-mesh.js';
import { readGltf } from '../formats/gltf/read.js';
import type { MeshSource } from '../formats/model-data.js';
import { readWasmWith } from '../formats/wasm.js';
import { clusterizerReady } from '../geometry/clusters.js';
import { type PackedMesh, packMesh } from '../geometry/pack.js';
import { toBytes } from './bytes.js';
import type { OnBytes, ReadFile } from './platform.js';

export interface ModelRequest {
  /** Without them, the file is read from `url`. */
  bytes?: Uint8Array | ArrayBuffer | Blob;
  url?: string;
  scene?: number;
  allowExternal?: boolean;
}

interface Context {
  read: ReadFile;
  onBytes: OnBytes;
}

const tasks = {
  async readModel(request: ModelRequest, context: Context) {
    const read = trackReads(context);
    const bytes = request.bytes ? await toBytes(request.bytes) : await read(new URL(request.url as string));
    const model = request.allowExternal ? undefined : new URL(request.url ?? 'about:blank');
    const readUri = async (uri: string) => {
      const embedded = uri.startsWith('data:');
      try {
        return await (embedded ? context.read(new URL(uri)) : read(resolveUri(uri, request.url), model));
      } catch (error) {
        throw locate(embedded ? 'a data URI' : uri, error, 'invalid-file');
      }
    };
    return readGltf(bytes, readUri, request.scene);
  },

  async packMeshes(sources: MeshSource[]) {
    await clusterizerReady;
    const packed: PackedMesh[] = [];
    for (const source of sources) {
      try {
        packed.push(packMesh(await finishMesh(source)));
      } catch (error) {
        throw locateInFile(source.label, error);
      }
    }
    return packed;
  },

  async transcodeKtx2(bytes: Uint8Array) {
    return (await import('../formats/ktx2.js')).transcodeKtx2(bytes);
  },
};

export type Tasks = typeof tasks;
export type Request = { task: keyof Tasks; input: unknown };
export type Reply =
  { progress: [number, number] } | { result: unknown } | { error: { code: ErrorCode; message: string } };

/** Makes a worker's message handler. */
export function serveTasks(read: ReadFile, post: (reply: Reply, transfer: ArrayBuffer[]) => void) {
  readWasmWith(read);
  return async ({ task, input }: Request) => {
    try {
      const onBytes: OnBytes = (done, total) => post({ progress: [done, total] }, []);
      const result = await tasks[task](input as never, { read, onBytes });
      post({ result }, [...largeBuffers(result, new Set())]);
    } catch (error) {
      post(
        { error: { code: error instanceof DrawlessError ? error.code : 'invalid-file', message: messageOf(error) } },
        [],
      );
    }
  };
}

/** Reads files, and reports their bytes as one sum. */
function trackReads({ read, onBytes }: Context): (url: URL, model?: URL) => Promise<Uint8Array> {
  const sum = { done: 0, total: 0 };
  return (url, model) => {
    let last = { done: 0, total: 0 };
    const add: OnBytes = (done, total) => {
      sum.done += done - last.done;
      sum.total += total - last.total;
      last = { done, total };
      onBytes(sum.done, sum.total < sum.done ? 0 : sum.total);
    };
    return read(url, { onBytes: add, model });
  };
}

/** Exporters write file names both encoded and raw, and some with backslashes. */
function resolveUri(uri: string, base: string | undefined): URL {
  let encoded = uri.replaceAll('\\', '/');
  if (!URL.canParse(encoded)) {
    if (!base)
      throw new DrawlessError(
        'unreadable-file',
        'the model was given as bytes: pass baseUrl to say where its files are',
      );
    encoded = encoded.replace(/%(?![0-9a-f]{2})|#/gi, encodeURIComponent);
  }
  return new URL(encoded, base);
}

/** Small buffers are copied: a long transfer list costs more than it saves. */
const MIN_TRANSFER_BYTES = 64 * 1024;

function largeBuffers(value: unknown, found: Set<ArrayBuffer>): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) {
    if (value.byteLength >= MIN_TRANSFER_BYTES) found.add(value.buffer as ArrayBuffer);
  } else if (typeof value === 'object' && value !== null) {
    for (const child of Object.values(value)) largeBuffers(child, found);
  }
  return found;
}
