// The task that reads a model's file, and the files that it refers to.
import { DrawlessError, locate } from '../errors.js';
import { readGltf } from '../formats/gltf/read.js';
import { type ByteStream, Input, type OpenUri, streamOf } from '../formats/input.js';
import type { MeshSink, ModelData } from '../formats/model-data.js';
import { type Format, sniffFormat } from '../formats/sniff.js';
import { MeshBatches } from './batches.js';
import { askedStream, toBytes } from './bytes.js';
import { takePieces } from './long-lists.js';
import type { OnBytes } from './platform.js';
import type { Context } from './tasks.js';

export interface ModelRequest {
  /** Without them, the file is read from `url`. */
  bytes?: Uint8Array | ArrayBuffer;
  url?: string;
  /** What is in Blobs, and so is asked for: the model, or its files too. */
  asks?: 'model' | 'all';
  /** Its ending settles the format where the content does not. */
  name?: string;
  scene?: number;
  allowExternal?: boolean;
  /** Whether every mesh is to be paged, and not only those that may not fit. */
  pagesAll: boolean;
}

type Reader = (input: Input, openUri: OpenUri, sink: MeshSink, scene?: number) => Promise<ModelData>;

const READERS: Record<Exclude<Format, 'baked'>, () => Promise<Reader>> = {
  gltf: async () => readGltf,
  obj: async () => (await import('../formats/obj/read.js')).readObj,
  stl: async () => (await import('../formats/stl/read.js')).readStl,
  ply: async () => (await import('../formats/ply/read.js')).readPly,
};

/** Gives nothing for a baked file, which is read in another way. */
export async function readModel(request: ModelRequest, context: Context): Promise<ModelData | undefined> {
  const files = new ModelStreams(request, context);
  try {
    const input = await files.openModel();
    const format = await sniffFormat(input, request.name ?? '');
    if (format === 'baked') return undefined;
    const read = await READERS[format]();
    const batches = new MeshBatches(context.tell, request.pagesAll);
    const data = await read(input, (uri) => files.openUri(uri), batches, request.scene);
    for (const piece of takePieces(data)) context.tell(piece);
    context.tell({ itemCount: batches.items + data.images.length });
    await batches.sendPaged(context.wait);
    return data;
  } finally {
    files.close();
  }
}

/** Opens a model and what it refers to, and reports their bytes as one sum. */
class ModelStreams {
  private readonly opened: ByteStream[] = [];
  private readonly sum = { done: 0, total: 0 };

  constructor(
    private readonly request: ModelRequest,
    private readonly context: Context,
  ) {}

  async openModel(): Promise<Input> {
    const { asks, bytes, url } = this.request;
    if (asks) return this.keep(await askedStream(this.context.ask, undefined, this.counter()));
    return this.keep(
      bytes
        ? streamOf(await toBytes(bytes))
        : await this.context.open(new URL(url as string), { onBytes: this.counter(), blocks: true }),
    );
  }

  async openUri(uri: string): Promise<Input> {
    const { asks, url, allowExternal } = this.request;
    const embedded = uri.startsWith('data:');
    const named = (error: unknown) => Promise.reject(locate(embedded ? 'a data URI' : uri, error, 'invalid-file'));
    const open = async () => {
      if (embedded && !URL.canParse(uri)) throw new Error('it is malformed');
      if (embedded) return this.context.open(new URL(uri));
      if (asks === 'all') return askedStream(this.context.ask, uri, this.counter());
      const model = allowExternal ? undefined : new URL(url ?? 'about:blank');
      return openReference(uri, url, (place) =>
        this.context.open(place, { onBytes: this.counter(), model, anyCase: true, blocks: true }),
      );
    };
    const stream = await open().catch(named);
    return this.keep({ ...stream, read: (into) => stream.read(into).catch(named) });
  }

  close(): void {
    for (const stream of this.opened) stream.close();
  }

  private keep(stream: ByteStream): Input {
    this.opened.push(stream);
    return new Input(stream);
  }

  private counter(): OnBytes {
    const { sum } = this;
    let last = { done: 0, total: 0 };
    return (done, total) => {
      sum.done += done - last.done;
      sum.total += total - last.total;
      last = { done, total };
      this.context.tell({ bytes: [sum.done, sum.total < sum.done ? 0 : sum.total] });
    };
  }
}

/** Opens the first reading of a URI that can be. Its error is the first's. */
export function openReference<T>(uri: string, base: string | undefined, open: (url: URL) => Promise<T>): Promise<T> {
  const [asUri, asName] = resolveUri(uri, base);
  return open(asUri).catch((error) =>
    asName.href === asUri.href ? Promise.reject(error) : open(asName).catch(() => Promise.reject(error)),
  );
}

/** Exporters write names both encoded and raw, and some with backslashes. Gives both readings, the specified first. */
export function resolveUri(uri: string, base: string | undefined): URL[] {
  const path = uri.replaceAll('\\', '/');
  if (URL.canParse(path)) return [new URL(path), new URL(path)];
  if (!base)
    throw new DrawlessError('unreadable-file', 'the model was given as bytes: pass baseUrl to say where its files are');
  if (!URL.canParse(path, base)) throw new DrawlessError('unreadable-file', 'it is neither a path nor a URL');
  return [/%(?![0-9a-f]{2})|#/gi, /[%#?]/g].map((literal) => new URL(path.replace(literal, encodeURIComponent), base));
}
