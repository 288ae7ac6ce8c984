import type { BakedModel } from '../formats/baked/directory.js';
import type { ModelData } from '../formats/model-data.js';
import type { LoadOptions, Progress, Source } from '../scene/loader.js';
import { BakedFile } from './baked-file.js';
import { type Question, readPart } from './bytes.js';
import { FileSet } from './file-set.js';
import { type Piece, restorePieces } from './long-lists.js';
import { type BuiltMeshes, MeshBuilder, type PageKeeper } from './mesh-builder.js';
import type { Platform } from './platform.js';
import { rangesOf } from './ranges.js';
import type { ModelRequest } from './read-model.js';
import { isLocation, nameOf } from './sources.js';
import type { News } from './tasks.js';
import type { WorkerPool } from './worker-pool.js';

/** A larger file will want all workers, which start while it is parsed. */
const WARM_UP_BYTES = 4e6;

/** The calling thread's side of reading one model. */
export class ModelReader {
  private readonly files: FileSet | undefined;
  private readonly items = { done: 0, total: -1 };

  constructor(
    private readonly platform: Platform,
    private readonly pool: WorkerPool,
    private readonly source: Source,
    private readonly options: LoadOptions,
    private readonly onProgress: (progress: Progress) => void,
  ) {
    this.files = options.files === undefined ? undefined : new FileSet(options.files, source as string);
  }

  /**
   * Gives nothing for a baked file. The meshes are still being built when it resolves. `lasting` stops the workers that
   * were started for it, which are of use to what follows.
   */
  async read<Kept>(
    keeper: PageKeeper<Kept>,
    signal: AbortSignal,
    lasting = signal,
  ): Promise<{ data: ModelData; built: Promise<BuiltMeshes<Kept>> } | undefined> {
    const { platform, pool, source, files } = this;
    const { scene, allowExternal, baseUrl } = this.options;
    const name = nameOf(source);
    // Its first bytes would tell as well, but by then a server has sent many more.
    if (/\.drawless([?#].*)?$/i.test(name)) return undefined;
    const [given, place] = files ? [] : isLocation(source) ? [undefined, source] : [source, baseUrl];
    const request: ModelRequest = {
      ...(given instanceof Blob ? { asks: 'model' } : { bytes: given, asks: files && 'all' }),
      url: place && platform.toUrl(place).href,
      name,
      scene,
      allowExternal,
      pagesAll: keeper.encodes,
    };
    const builder = new MeshBuilder(pool, keeper, signal, (items) => signal.aborted || this.count(items));
    const pieces: Piece[] = [];
    const onNews = (news: News) => {
      if ('list' in news) pieces.push(news);
      else if ('itemCount' in news) this.items.total = news.itemCount;
      else if ('bytes' in news) {
        const [done, total] = news.bytes;
        if (done === total && total > WARM_UP_BYTES) pool.warmUp(lasting);
        this.onProgress({ stage: 'reading', done, total });
      } else builder.take(news);
    };
    const onAsk = (question: Question) => files?.read(question) ?? readPart(given as Blob, question);
    const data = await pool.run('readModel', request, signal, { onNews, onAsk, onWait: () => builder.room() });
    if (!data) return undefined;
    restorePieces(data, pieces);
    if (this.items.done > 0) this.count(0);
    return { data, built: builder.finish() };
  }

  async readBaked(signal: AbortSignal): Promise<{ file: BakedFile; model: BakedModel }> {
    const { platform, source, files } = this;
    let isOpening = true;
    const onBytes = (done: number, total: number) => isOpening && this.onProgress({ stage: 'reading', done, total });
    const place = files?.modelFile ?? source;
    const ranges = isLocation(place) ? platform.openRanges(platform.toUrl(place), onBytes) : rangesOf(place);
    const file = new BakedFile(ranges, this.pool, nameOf(source));
    const model = await file.readDirectory(signal, onBytes);
    isOpening = false;
    this.items.total = model.meshCount + model.images.length;
    this.count(this.items.total);
    return { file, model };
  }

  /** Hears of meshes and images that are decoded. */
  count(items: number): void {
    const { total } = this.items;
    this.items.done += items;
    if (total >= 0) this.onProgress({ stage: 'decoding', done: Math.round(this.items.done), total });
  }
}
