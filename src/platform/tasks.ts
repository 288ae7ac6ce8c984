// What workers do, and the messages that ask for it.
import { checkPage } from '../formats/baked/clusters.js';
import { type Extent, type Gunzip, openChunk } from '../formats/baked/container.js';
import { readDirectory } from '../formats/baked/directory.js';
import { bundle, isBundle } from '../formats/bundle.js';
import { cutImage } from '../formats/mips.js';
import { type Mix, mixImages } from '../formats/mix-images.js';
import type { Image, TextureOptions } from '../formats/model-data.js';
import { packPanorama } from '../formats/panorama.js';
import { readRadiance } from '../formats/radiance.js';
import { readWasmWith } from '../formats/wasm.js';
import { geometryReady } from '../geometry/base-mesh.js';
import { packMesh } from '../geometry/pack.js';
import { decodePage } from '../geometry/paged/codec.js';
import { keepLongScratch } from '../geometry/scratch.js';
import { box, cylinder, sphere, torus } from '../geometry/shapes.js';
import type { MeshNews } from './batches.js';
import { readBitmap } from './bitmap.js';
import { type AskForFile, type FilePart, type Question, readWholeWith } from './bytes.js';
import { type Failure, fromFailure, toFailure } from './failure.js';
import { type Piece, takePieces } from './long-lists.js';
import { meshTasks } from './mesh-tasks.js';
import type { OpenFile } from './platform.js';
import { readModel } from './read-model.js';

/** What a task can say before it ends: how many bytes it has read, how much there is to decode, or the next of a model's meshes or lists. */
export type News = { bytes: [done: number, total: number] } | { itemCount: number } | MeshNews | Piece;

export interface Context {
  open: OpenFile;
  /** Where the platform has a faster way than streams. */
  gunzip?: Gunzip;
  ask: AskForFile;
  tell(news: News): void;
  /** Resolves when the listener is ready for more news. */
  wait(): Promise<unknown>;
}

/** About as long as the JSON of a large model takes to parse. */
const REHEARSAL_MS = 100;

const pixelsOf = (image: Image) => ('data' in image ? image : readBitmap(image));

const tasks = {
  readModel,

  ...meshTasks,

  async readDirectory({ bytes, extent }: { bytes: Uint8Array; extent: Extent }, { tell, gunzip }: Context) {
    const model = readDirectory(await openChunk(bytes, extent, gunzip));
    for (const piece of takePieces(model)) tell(piece);
    return model;
  },

  async readPage(
    { bytes, extent, pieces }: { bytes: Uint8Array; extent: Extent; pieces: Uint32Array },
    { gunzip }: Context,
  ) {
    return checkPage(decodePage(await openChunk(bytes, extent, gunzip), pieces), pieces);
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

  async readPanorama(bytes: Uint8Array) {
    return packPanorama(await readRadiance(bytes));
  },

  async cutImage({
    image,
    options,
    indices,
  }: {
    image: Image;
    options: TextureOptions;
    indices?: number[];
    given: ArrayBuffer[];
  }) {
    return cutImage(pixelsOf(image), options, indices);
  },

  async mixImages({ images, mix }: { images: Image[]; mix: Mix }) {
    return mixImages(images.map(pixelsOf), mix);
  },

  async transcodeKtx2(bytes: Uint8Array) {
    return (await import('../formats/ktx2.js')).transcodeKtx2(bytes);
  },
};

export type Tasks = typeof tasks;
export type Request = { task: keyof Tasks; input: unknown };
export type Reply = { news: News } | ({ question: number } & (Question | Wait)) | { result: unknown } | Failure;
export type Answer = { answer: number } & (Partial<FilePart> | Failure);
type Wait = { waits: true };

/** Makes a worker's message handler. */
export function serveTasks(open: OpenFile, post: (reply: Reply, transfer: ArrayBuffer[]) => void, gunzip?: Gunzip) {
  keepLongScratch();
  readWasmWith(readWholeWith(open));
  const waiting = new Map<number, (answer: Answer) => void>();
  let questions = 0;
  const ask = async (wanted: Question | Wait) => {
    const question = questions++;
    post({ question, ...wanted }, []);
    const answer = await new Promise<Answer>((resolve) => waiting.set(question, resolve));
    waiting.delete(question);
    if ('error' in answer) throw fromFailure(answer);
    return answer as FilePart;
  };
  return async (message: Request | Answer) => {
    if ('answer' in message) return waiting.get(message.answer)?.(message);
    const { task, input } = message;
    // A task that fails can leave reads under way. The next task's listener must not hear of those.
    let isOver = false;
    try {
      const askNow = (wanted: Question | Wait) =>
        isOver ? Promise.reject(new Error('its task has ended')) : ask(wanted);
      const tell = (news: News) =>
        isOver ||
        post(
          { news },
          Object.values(news)
            .filter(isBundle)
            .map(({ buffer }) => buffer),
        );
      const result = await tasks[task](input as never, {
        open,
        gunzip,
        ask: askNow,
        tell,
        wait: () => askNow({ waits: true }),
      });
      post({ result }, isBundle(result) ? [result.buffer] : [...largeBuffers(result, new Set())]);
    } catch (error) {
      post(toFailure(error), []);
    } finally {
      isOver = true;
    }
  };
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
