import { viewOf } from '../gpu/bind-groups.js';
import type { Gpu } from '../gpu/gpu.js';
import type { Program } from '../gpu/program.js';
import { BufferUsage, TextureUsage } from '../gpu/usage.js';
import type { SceneStore } from '../scene/store.js';
import { Stage, VisibleObject } from './layout.js';
import { type Lists, layOutLists } from './lists.js';
import type { BindingName, Pass } from './pass.js';
import type { Plan } from './plan.js';
import { DEPTH_FORMAT, ID_FORMAT } from './raster/hardware.js';
import { checkViewSize, type Surface, type Viewport } from './target/target.js';
import type { ViewMemory } from './view-memory.js';

const STAGE_NAMES = Object.entries({ late: Stage.LATE, ids: Stage.IDS, large: Stage.SHARES });

/** One view in one frame: all that its passes bind, and the means to record them. */
export class Painting {
  readonly gpu: Gpu;
  readonly features: number;
  readonly lists: Lists;
  readonly bindings;

  /** Refuses what is too large before it records anything; then uploads the scene's changes and borrows scratch. */
  constructor(
    readonly store: SceneStore,
    readonly memory: ViewMemory,
    readonly plan: Plan,
    readonly area: Viewport,
    surface: Surface,
    samples: number,
  ) {
    const { gpu } = store;
    const pixels = area.width * area.height;
    checkViewSize(gpu, area);
    this.gpu = gpu;
    this.features = plan.features;
    this.lists = layOutLists(store, plan, pixels);

    const scene = store.flush();
    const { RENDER_ATTACHMENT, TEXTURE_BINDING, STORAGE_BINDING } = TextureUsage;
    const buffer = (label: string, bytes: number) =>
      gpu.scratch.buffer(label, bytes, BufferUsage.STORAGE | BufferUsage.COPY_DST);
    const texture = (label: string, used: boolean, format: GPUTextureFormat, usage: number) =>
      gpu.scratch.texture(label, used ? area.width : 1, used ? area.height : 1, format, usage | TEXTURE_BINDING);
    const picture = surface.compositeFormat
      ? texture('picture', true, 'rgba8unorm', STORAGE_BINDING)
      : surface.texture();
    this.bindings = {
      ...scene,
      view: memory.view,
      stage: memory.stages[0],
      counters: memory.counters,
      pyramid: memory.pyramidFor(area).buffer,
      objects: buffer('objects', store.totals.instances * VisibleObject.words * 4),
      lists: buffer('lists', this.lists.bytes),
      visibility: buffer('visibility', pixels * 8),
      accumulation: buffer('accumulation', samples > 1 ? pixels * 8 : 0),
      hardwareIds: viewOf(texture('hardware ids', plan.hardware, ID_FORMAT, RENDER_ATTACHMENT)),
      hardwareDepth: viewOf(texture('hardware depth', plan.hardware, DEPTH_FORMAT, RENDER_ATTACHMENT)),
      picture: viewOf(picture),
    } satisfies Record<BindingName, GPUBindingResource>;
  }

  bindGroup(program: Program<BindingName>, stage: number): GPUBindGroup {
    this.bindings.stage = this.memory.stages[stage];
    return this.memory.bindGroups.get(program, stage, this.bindings);
  }

  dispatch(pass: Pass, stage: number, x: number, y = 1): void {
    const pipeline = this.gpu.pipelines.compute(pass, this.features & pass.features);
    this.gpu.recorder.dispatch(this.labelOf(pass, stage), pipeline, this.bindGroup(pass, stage), x, y);
  }

  /** The name of a pass in timings. */
  labelOf({ label }: Program, stage: number): string {
    if (!this.gpu.recorder.timer) return label;
    return [label, ...STAGE_NAMES.filter(([, flag]) => stage & flag).map(([name]) => name)].join(', ');
  }
}
