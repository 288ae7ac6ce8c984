import { viewOf } from '../gpu/bind-groups.js';
import type { Gpu } from '../gpu/gpu.js';
import type { Program } from '../gpu/program.js';
import { BufferUsage, TextureUsage } from '../gpu/usage.js';
import type { Chunk } from '../scene/heaps.js';
import { CELL_INSTANCES } from '../scene/layout.js';
import type { Lighting } from '../scene/lighting.js';
import type { SceneStore } from '../scene/store.js';
import type { Job } from './batch.js';
import { type Camera, type Projection, project, sampleShift } from './camera.js';
import { ORDER_GROUPS, STAGE_COUNT, Stage, VisibleObject } from './layout.js';
import { type Lists, layOutLists } from './lists.js';
import type { BindingName, Pass } from './pass.js';
import type { Plan } from './plan.js';
import { DEPTH_FORMAT, ID_FORMAT } from './raster/hardware.js';
import type { ViewSettings } from './settings.js';

import { checkViewSize, type Size, type Surface, type Viewport } from './target/target.js';
import type { ViewMemory } from './view-memory.js';

/** What a picture depends on besides the scene's objects. */
export interface Shot {
  camera: Camera;
  /** The camera that culls and picks detail, where that is not the one that draws. */
  frozen?: Camera;
  settings: ViewSettings;
  lighting: Lighting;
  surface: Surface;
  area: Viewport;
}

const STAGE_NAMES = Object.entries({ late: Stage.LATE, ids: Stage.IDS, again: Stage.AGAIN });

/** A batch of views in one frame: all that its passes bind, and the means to record them. */
export class Painting {
  readonly gpu: Gpu;
  readonly store: SceneStore;
  readonly memory: ViewMemory;
  readonly plan: Plan;
  readonly shots: Shot[];
  /** Of each view. */
  readonly size: Size;
  readonly lists: Lists;
  readonly chunks: Chunk[];
  readonly bindings;
  sample = 0;
  chunk = 0;
  /** How each view's culling camera projects, in this sample and when the pyramid was made. */
  current: Projection[] = [];
  previous: Projection[] = [];

  /** Refuses what is too large before it records anything; then uploads the scene's changes and borrows scratch. */
  constructor(jobs: Job[]) {
    const [{ store, memory, plan, shot }] = jobs;
    const { gpu } = store;
    const { surface, settings, area } = shot;
    const pixels = area.width * area.height;
    checkViewSize(gpu, area);
    this.gpu = gpu;
    this.store = store;
    this.memory = memory;
    this.plan = plan;
    this.shots = jobs.map((job) => job.shot);
    this.size = area;
    this.lists = layOutLists(store, plan, pixels);
    memory.members = jobs.map((job) => job.memory);

    const scene = store.flush();
    const { textures } = scene;
    const { RENDER_ATTACHMENT, TEXTURE_BINDING, STORAGE_BINDING } = TextureUsage;
    const buffer = (label: string, bytes: number, usage: number = BufferUsage.COPY_DST) =>
      gpu.scratch.buffer(label, bytes * jobs.length, BufferUsage.STORAGE | usage);
    const texture = (label: string, used: boolean, format: GPUTextureFormat, usage: number) =>
      viewOf(
        gpu.scratch.texture(label, used ? area.width : 1, used ? area.height : 1, format, usage | TEXTURE_BINDING),
      );
    const keepsMeans = settings.samples > 1 || surface.composite !== undefined;
    const pyramid = memory.pyramidFor(area, jobs.length);
    this.chunks = scene.chunks;
    this.bindings = {
      views: memory.views,
      depthRanges: memory.depthRanges,
      stage: memory.stages[0],
      tables: scene.tables,
      geometry: scene.geometry,
      spilledGeometry: scene.spilledGeometry,
      instances: scene.chunks[0].instances,
      cells: scene.chunks[0].cells,
      atlas: textures.atlas,
      srgbAtlas: textures.srgbAtlas,
      atlasSampler: textures.atlasSampler,
      counters: memory.counters,
      pyramid: pyramid.buffer,
      finePyramid: pyramid.fine,
      coarsePyramid: pyramid.coarse,
      objects: buffer('objects', this.lists.objectCount * VisibleObject.words * 4),
      lists: buffer('lists', this.lists.words * 4),
      indices: buffer('indices', this.lists.indexedTriangles * 3 * 4, BufferUsage.INDEX),
      survivors: buffer('survivors', (ORDER_GROUPS + (this.lists.filteredRuns + 1) * 2) * 4),
      visibility: buffer('visibility', pixels * 8),
      hardwareIds: texture('hardware ids', plan.hardware, ID_FORMAT, RENDER_ATTACHMENT),
      hardwareDepth: texture('hardware depth', plan.hardware, DEPTH_FORMAT, RENDER_ATTACHMENT),
      lastMean: texture('even samples', keepsMeans, 'rgba32uint', STORAGE_BINDING),
      nextMean: texture('odd samples', settings.samples > 1, 'rgba32uint', STORAGE_BINDING),
      picture: surface.composite
        ? texture('no picture', false, 'rgba8unorm', STORAGE_BINDING)
        : viewOf(surface.texture()),
    } satisfies Record<BindingName, GPUBindingResource>;
    for (const { buffers } of plan.code.shaders) Object.assign(this.bindings, buffers);
    // A canvas has a new texture in each frame, which only shading binds.
    const { picture } = this.bindings;
    const lasting: unknown[] = Object.values(this.bindings).filter((resource) => resource !== picture);
    lasting.push(plan.code.displacements, ...plan.code.shaders);
    for (const { instances, cells } of this.chunks) lasting.push(instances, cells);
    memory.bindGroups.validate(lasting);
    if (picture !== memory.picture) memory.bindGroups.forget('picture');
    memory.picture = picture;
  }

  get cellCount(): number {
    return Math.max(Math.ceil(this.chunks[this.chunk].count / CELL_INSTANCES), 1);
  }

  startSample(sample: number): void {
    const { bindings, memory, shots } = this;
    this.sample = sample;
    [bindings.lastMean, bindings.nextMean] = [bindings.nextMean, bindings.lastMean];
    this.current = shots.map(({ frozen, camera }) => this.project(frozen ?? camera));
    this.previous = memory.previous.length === shots.length ? memory.previous : this.current;
    memory.previous = this.current;
  }

  project(camera: Camera): Projection {
    return project(camera, this.size, sampleShift(this.sample, this.shots[0].settings.samples));
  }

  useChunk(chunk: number): void {
    this.chunk = chunk;
    this.bindings.instances = this.chunks[chunk].instances;
    this.bindings.cells = this.chunks[chunk].cells;
  }

  bindGroup(program: Program<BindingName>, stage: number): GPUBindGroup {
    this.bindings.stage = this.memory.stages[stage];
    return this.memory.bindGroups.get(program, this.chunk * STAGE_COUNT + stage, this.bindings);
  }

  dispatch(pass: Pass, stage: number, x: number, y = 1): void {
    const pipeline = this.gpu.pipelines.compute(pass, this.plan.features & pass.features);
    this.gpu.recorder.dispatch(
      this.labelOf(pass, stage),
      pipeline,
      this.bindGroup(pass, stage),
      x,
      y,
      this.shots.length,
    );
  }

  /** The name of a pass in timings. */
  labelOf({ label }: Program, stage: number): string {
    if (!this.gpu.recorder.timer) return label;
    return [label, ...STAGE_NAMES.filter(([, flag]) => stage & flag).map(([name]) => name)].join(', ');
  }
}
