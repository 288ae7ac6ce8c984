import { viewOf } from '../gpu/bind-groups.js';
import type { Gpu } from '../gpu/gpu.js';
import type { Program } from '../gpu/program.js';
import type { Size } from '../gpu/sizes.js';
import { BufferUsage, TextureUsage } from '../gpu/usage.js';
import { type Chunk, cellCountOf } from '../scene/heaps.js';
import type { SceneStore } from '../scene/store.js';
import type { CullingMemory } from './culling-memory.js';
import { Feature, ORDER_GROUPS, STAGE_COUNT, Stage, VisibleObject } from './layout.js';
import type { Lists } from './lists.js';
import type { BindingName, Bindings, Pass } from './pass.js';
import { placeholders } from './placeholders.js';
import type { Plan } from './plan.js';
import { DEPTH_FORMAT, ID_FORMAT } from './raster/hardware.js';
import { NO_CUTS } from './sections/sections.js';

const STAGE_NAMES = Object.entries({ late: Stage.LATE, ids: Stage.IDS, again: Stage.AGAIN });

type Parts = Pick<Drawing, 'store' | 'memory' | 'plan' | 'size' | 'lists' | 'count'>;

/** A batch of views of a scene, in one frame: what culling and rasterising bind, and the means to record passes. */
export abstract class Drawing {
  readonly gpu: Gpu;
  readonly store: SceneStore;
  readonly memory: CullingMemory;
  /** Of each view. */
  readonly size: Size;
  /** Of views. */
  readonly count: number;
  readonly lists: Lists;
  readonly chunks: Chunk[];
  readonly bindings: Bindings & Record<'lists' | 'indices', GPUBuffer>;
  plan: Plan;
  chunk = 0;
  /** The first row that is drawn, and the one past the last. */
  rows: number[];
  cuts = NO_CUTS;
  /** Goes before the names of passes in timings. */
  label: string | undefined;
  /** Merged only when a bind group is made, which few frames do. */
  protected moreBindings: (Bindings | undefined)[] = [];

  /** Uploads the scene's changes, and borrows scratch. */
  constructor({ store, memory, plan, size, lists, count }: Parts) {
    const { gpu } = store;
    this.gpu = gpu;
    this.store = store;
    this.memory = memory;
    this.plan = plan;
    this.size = size;
    this.lists = lists;
    this.count = count;
    this.rows = [0, size.height];

    const { chunks, textures, tables, geometry, spilledGeometry, pages } = store.flush();
    // That flush can be the first to evict.
    if (store.atlas.isPaged) plan.features |= Feature.PAGED_TEXTURES;
    const isPicture = plan.output === 'ids';
    const pyramid = memory.pyramidFor(isPicture ? size : { width: 1, height: 1 }, count);
    const buffer = (label: string, bytes: number, usage: number = BufferUsage.COPY_DST) =>
      gpu.scratch.buffer(label, bytes * count, BufferUsage.STORAGE | usage);
    const attachment = (label: string, format: GPUTextureFormat) =>
      viewOf(gpu.scratch.texture(label, size, format, TextureUsage.RENDER_ATTACHMENT));
    this.chunks = chunks;
    this.bindings = {
      views: memory.views,
      depthRanges: memory.depthRanges,
      tables,
      geometry,
      spilledGeometry,
      pages,
      atlas: textures.atlas,
      srgbAtlas: textures.srgbAtlas,
      atlasSampler: textures.atlasSampler,
      wantedPages: store.atlas.wants.view,
      counters: memory.counters,
      pyramid: pyramid.buffer,
      finePyramid: pyramid.fine,
      coarsePyramid: pyramid.coarse,
      objects: buffer('objects', lists.objectCount * VisibleObject.words * 4),
      lists: buffer('lists', lists.words * 4),
      indices: buffer('indices', lists.indexedTriangles * 3 * 4, BufferUsage.INDEX),
      survivors: buffer('survivors', (ORDER_GROUPS + (lists.filteredRuns + 1) * 2) * 4),
      hardwareDepth: plan.hardware ? attachment('hardware depth', DEPTH_FORMAT) : undefined,
      hardwareIds: plan.hardware && isPicture ? attachment('hardware ids', ID_FORMAT) : undefined,
    };
  }

  /** Sends each view's uniform, for the chunk and the rows that are set. */
  abstract uploadViews(): void;

  get cellCount(): number {
    return cellCountOf(this.chunks[this.chunk]);
  }

  /** `own` is what this use of the program binds in place of `bindings`. It must follow from the stage. */
  bindGroup(program: Program<BindingName>, stage: number, own?: Bindings): GPUBindGroup {
    const { gpu, memory, chunk } = this;
    return memory.bindGroups.get(program, chunk * STAGE_COUNT + stage, (name) => {
      const ofUse: Bindings = { ...this.chunks[chunk], stage: memory.stages[stage] };
      const all = [own, ofUse, this.bindings, ...this.moreBindings, gpu.once(placeholders)];
      return all.find((bindings) => bindings?.[name])?.[name] as GPUBindingResource;
    });
  }

  dispatch(pass: Pass, stage: number, x: number, y = 1, own?: Bindings): void {
    const pipeline = this.gpu.pipelines.compute(pass, this.plan.features & pass.features);
    this.gpu.recorder.dispatch(this.labelOf(pass, stage), pipeline, this.bindGroup(pass, stage, own), x, y, this.count);
  }

  /** For a pass with a thread for each pixel. */
  overPixels(pass: Pass, stage: number, { width, height } = this.size, own?: Bindings): void {
    this.dispatch(pass, stage, Math.ceil(width / 8), Math.ceil(height / 8), own);
  }

  /** The name of a pass in timings. */
  labelOf(program: Program & { namesStages?: boolean }, stage: number): string {
    if (!this.gpu.recorder.timer) return program.label;
    const stages = program.namesStages ? STAGE_NAMES.filter(([, flag]) => stage & flag).map(([name]) => name) : [];
    return [this.label ?? [], program.label, stages].flat().join(', ');
  }

  /** Call once, with the rest of the bindings and all that any use has as its own. */
  protected bind(more: (Bindings | undefined)[], owned: unknown[] = []): void {
    const { displacements, shaders } = this.plan.code;
    const lasting = owned.concat(Object.values(this.bindings), displacements, shaders);
    this.moreBindings = more.concat(shaders.map(({ buffers }) => buffers));
    for (const bindings of this.moreBindings) if (bindings) lasting.push(...Object.values(bindings));
    for (const { instances, cells } of this.chunks) lasting.push(instances, cells);
    this.memory.bindGroups.validate(lasting);
  }
}
