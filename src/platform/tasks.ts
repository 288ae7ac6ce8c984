// What workers do, and the messages that ask for it.
import { DrawlessError, type ErrorCode, locate, locateInFile, messageOf } from '../errors.js';
import { finishMesh } from '../formats/gltf/finish-mesh.js';
import { readGltf } from '../formats/gltf/read.js';
import type { MeshSource } from '../formats/model-data.js';
import { packPanorama } from '../formats/panorama.js';
import { readRadiance } from '../formats/radiance.js';
import { readWasmWith } from '../formats/wasm.js';
import { geometryReady } from '../geometry/base-mesh.js';
import { FAR_FOR_FLOATS } from '../geometry/origin.js';
import { type FirstMesh, packMesh, packWithLevels } from '../geometry/pack.js';
import { box, cylinder, sphere, torus } from '../geometry/shapes.js';
import type { StoredMesh } from '../geometry/stored-mesh.js';
import { MeshBatches } from './batches.js';
import { type Bundle, bundle, isBundle, unbundle } from './bundle.js';
import { toBytes } from './bytes.js';
import { type Piece, takePieces } from './long-lists.js';
import type { OnBytes, ReadFile } from './platform.js';

export interface ModelRequest {
  /** Without them, the file is read from `url`. */
  bytes?: Uint8Array | ArrayBuffer | Blob;
  url?: string;
  /** In place of both: the model and its files are asked for. */
  asks?: boolean;
  scene?: number;
  allowExternal?: boolean;
}

/** What a task can say before it ends: how many bytes it has read, or the next of a model's meshes or lists. */
export type News = { bytes: [done: number, total: number] } | { meshes: Bundle<MeshSource[]> } | Piece;

/** Gets the file that a URI means or, without one, the model. Node cannot send a Blob on disk to a worker. */
export type AskForFile = (uri?: string) => Promise<ArrayBuffer>;

interface Context {
  read: ReadFile;
  ask: AskForFile;
  tell(news: News): void;
}

/** About as long as the JSON of a large model takes to parse. */
const REHEARSAL_MS = 100;

const tasks = {
  async readModel(request: ModelRequest, context: Context) {
    const read = trackReads(context);
    const given = request.asks ? await context.ask() : request.bytes;
    const bytes = given ? await toBytes(given) : await read(new URL(request.url as string));
    const model = request.allowExternal ? undefined : new URL(request.url ?? 'about:blank');
    const readUri = async (uri: string) => {
      const embedded = uri.startsWith('data:');
      try {
        if (embedded) return await context.read(new URL(uri));
        if (request.asks) return await toBytes(await context.ask(uri));
        const [asUri, asName] = resolveUri(uri, request.url);
        return await read(asUri, model).catch((error) =>
          asName.href === asUri.href ? Promise.reject(error) : read(asName, model).catch(() => Promise.reject(error)),
        );
      } catch (error) {
        throw locate(embedded ? 'a data URI' : uri, error, 'invalid-file');
      }
    };
    const batches = new MeshBatches((meshes) => context.tell({ meshes: bundle(meshes) }));

    const data = await readGltf(bytes, readUri, batches, request.scene);
    for (const piece of takePieces(data)) context.tell(piece);
    return data;
  },

  async packMeshes(sources: Bundle<MeshSource[]>) {
    await geometryReady;
    const packed: FirstMesh[] = [];
    for (const source of unbundle(sources)) {
      try {
        packed.push(packMesh(...(await finishMesh(source)), source.hasCopies ? Infinity : FAR_FOR_FLOATS));
      } catch (error) {
        throw locateInFile(source.label, error);
      }
    }
    return bundle(packed);
  },

  /** Has the engine optimise packing, which is six times as slow until then, while the worker would be idle. */
  async rehearse(_: undefined) {
    await geometryReady;
    const meshes = [box(), cylinder(1, 1, 12), sphere(1, 16), torus(1, 0.2, 24)].flatMap(
      ({ positions, normals, indices = [] }) => {
        const data = { positions: Float32Array.from(positions), indices: Uint16Array.from(indices) };
        return [data, { ...data, normals: Float32Array.from(normals ?? []) }];
      },
    );
    for (const end = performance.now() + REHEARSAL_MS; performance.now() < end; )
      bundle(meshes.map((mesh) => packMesh(mesh)));
  },

  async buildLevels(meshes: Bundle<StoredMesh[]>) {
    await geometryReady;
    return bundle(unbundle(meshes).map(packWithLevels));
  },

  async readPanorama(bytes: Uint8Array) {
    return packPanorama(await readRadiance(bytes));
  },

  async transcodeKtx2(bytes: Uint8Array) {
    return (await import('../formats/ktx2.js')).transcodeKtx2(bytes);
  },
};

export type Tasks = typeof tasks;
export type Request = { task: keyof Tasks; input: unknown };
export type Reply = { news: News } | { question: number; uri?: string } | { result: unknown } | Failure;
export type Answer = { answer: number } & ({ file: ArrayBuffer } | Failure);
type Failure = { error: { code: ErrorCode; message: string } };

/** An error as a message can carry it. */
export function toFailure(error: unknown): Failure {
  return { error: { code: error instanceof DrawlessError ? error.code : 'invalid-file', message: messageOf(error) } };
}

export function fromFailure({ error }: Failure): DrawlessError {
  return new DrawlessError(error.code, error.message);
}

/** Makes a worker's message handler. */
export function serveTasks(read: ReadFile, post: (reply: Reply, transfer: ArrayBuffer[]) => void) {
  readWasmWith(read);
  const waiting = new Map<number, (answer: Answer) => void>();
  let questions = 0;
  const ask: AskForFile = async (uri) => {
    const question = questions++;
    post({ question, uri }, []);
    const answer = await new Promise<Answer>((resolve) => waiting.set(question, resolve));
    waiting.delete(question);
    if ('error' in answer) throw fromFailure(answer);
    return answer.file;
  };
  return async (message: Request | Answer) => {
    if ('answer' in message) return waiting.get(message.answer)?.(message);
    const { task, input } = message;
    try {
      const tell = (news: News) => post({ news }, 'meshes' in news ? [news.meshes.buffer] : []);
      const result = await tasks[task](input as never, { read, ask, tell });
      post({ result }, isBundle(result) ? [result.buffer] : [...largeBuffers(result, new Set())]);
    } catch (error) {
      post(toFailure(error), []);
    }
  };
}

/** Reads files, and reports their bytes as one sum. */
function trackReads({ read, tell }: Context): (url: URL, model?: URL) => Promise<Uint8Array> {
  const sum = { done: 0, total: 0 };
  return (url, model) => {
    let last = { done: 0, total: 0 };
    const add: OnBytes = (done, total) => {
      sum.done += done - last.done;
      sum.total += total - last.total;
      last = { done, total };
      tell({ bytes: [sum.done, sum.total < sum.done ? 0 : sum.total] });
    };
    return read(url, { onBytes: add, model });
  };
}

/** Exporters write names both encoded and raw, and some with backslashes. Gives both readings, the specified first. */
export function resolveUri(uri: string, base: string | undefined): URL[] {
  const path = uri.replaceAll('\\', '/');
  if (URL.canParse(path)) return [new URL(path), new URL(path)];
  if (!base)
    throw new DrawlessError('unreadable-file', 'the model was given as bytes: pass baseUrl to say where its files are');
  return [/%(?![0-9a-f]{2})|#/gi, /[%#?]/g].map((literal) => new URL(path.replace(literal, encodeURIComponent), base));
}

/** Small buffers are copied: a long transfer list costs more than it saves. */
const MIN_TRANSFER_BYTES = 64 * 1024;

function largeBuffers(value: unknown, found: Set<ArrayBuffer>): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) {
    if (value.byteLength >= MIN_TRANSFER_BYTES) found.add(value.buffer as ArrayBuffer);
  } else if (typeof value === 'object' && value !== null && !(Array.isArray(value) && typeof value[0] === 'number')) {
    for (const child of Object.values(value)) largeBuffers(child, found);
  }
  return found;
}
