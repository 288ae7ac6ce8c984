import { viewOf } from '../gpu/bind-groups.js';
import { type Lighting, mapsOf } from '../scene/lighting.js';
import type { Job } from './batch.js';
import { type Camera, type Projection, project, projectPart } from './camera.js';
import { Drawing } from './drawing.js';
import { Feature } from './layout.js';
import { layOutLists } from './lists.js';
import type { Bindings } from './pass.js';
import { CENTERED, type Sample, type Step } from './progress.js';
import { cutsOf } from './sections/sections.js';
import type { ViewSettings } from './settings.js';
import { Casting } from './shadows/casting.js';
import type { ShadowMaps } from './shadows/shadow-maps.js';
import { checkViewSize, type Surface, type Viewport } from './target/target.js';
import { ownedOf, type Targets, targetsFor } from './targets.js';
import type { History, ViewMemory } from './view-memory.js';
import { uploadViews, writePaintedView } from './view-uniform.js';

/** What a picture depends on besides the scene's objects. */
export interface Shot {
  camera: Camera;
  /** The camera that culls and picks detail, where that is not the one that draws. */
  frozen?: Camera;
  settings: ViewSettings;
  lighting: Lighting;
  surface: Surface;
  area: Viewport;
  /** In a pick: the view's own area, of which `area` is a part. */
  whole?: Viewport;
}

/** The views of a batch that are pictures, and not shadows. Only those without effects come more than one at a time. */
export class Painting extends Drawing {
  declare readonly memory: ViewMemory;

  readonly shots: Shot[];
  readonly steps: Step[];
  readonly composites: boolean;
  readonly targets: Targets;
  readonly history: History;
  /** The scene as the last picture had it, if it has changed since. */
  past: Bindings | undefined;
  sample: Sample = CENTERED;
  /** How each view's culling camera projects, in this sample and when the pyramid was made. */
  current: Projection[] = [];
  previous: Projection[] = [];
  private readonly castings = new Map<ShadowMaps, Casting>();

  /** Refuses what is too large before it records anything. */
  constructor(jobs: Job[]) {
    const [{ store, memory, plan, shot, steps }] = jobs;
    const { surface, area, lighting } = shot;
    checkViewSize(store.gpu, area);
    super({ store, memory, plan, size: area, lists: layOutLists(store, plan, area), count: jobs.length });
    this.shots = jobs.map((job) => job.shot);
    this.steps = steps;
    this.composites = jobs[0].composites;
    this.history = memory.history;
    memory.members = jobs.map((job) => job.memory);
    if (!plan.keepsHistory) this.history.parity = 0;
    if (!plan.keepsHistory || this.history.last?.recorder.aborted) this.history.last = undefined;

    const { last } = this.history;
    const isTemporal = (plan.features & Feature.TEMPORAL) !== 0;
    const hasChanged = last && (last.version !== store.heaps.poseVersion || last.time !== this.shapingTime);
    // Where only time has moved a displacement, the past's buffers are the present's.
    if (isTemporal && hasChanged && this.chunks.length === 1)
      this.past = last.version === store.heaps.poseVersion ? {} : store.past.at(last.version);
    store.past.isWanted ||= isTemporal;
    this.targets = targetsFor(jobs[0], jobs.length, this.past !== undefined);
    const owned = ownedOf(this.targets);
    owned.push(this.past?.tables, this.past?.instances);
    this.bind([this.targets.bindings, mapsOf(store, lighting)?.flush()], owned);

    // A canvas has a new texture in each frame, which only the last pass binds.
    const picture = surface.composite || shot.whole ? undefined : viewOf(surface.texture());
    if (picture !== memory.picture) memory.bindGroups.forget('picture');
    memory.picture = picture;
    this.moreBindings.push({ picture });
  }

  /** The scene's time, if that moves any vertex that no buffer has. */
  get shapingTime(): number {
    return this.plan.code.displacements.shaders.some(({ displace }) => displace?.readsTime) ? this.store.time : 0;
  }

  startSample(sample: Sample): void {
    const { memory, shots } = this;
    const { perspective } = this.project(shots[0].camera);
    // With nothing to blend with, the centre is the best guess.
    const isFirst = sample.blend === 'temporal' && this.history.last?.projection.perspective !== perspective;
    this.sample = isFirst ? { ...sample, shift: CENTERED.shift, seed: 0 } : sample;
    this.current = shots.map(({ frozen, camera }) => this.project(frozen ?? camera));
    this.cuts = cutsOf(shots[0].settings.sections, this.current[0]);
    this.previous = memory.previous.length === shots.length ? memory.previous : this.current;
  }

  /** Whether any cap can show. */
  get hasCaps(): boolean {
    return this.plan.caps && this.cuts.facing !== 0;
  }

  /** Notes what the mean is now a picture of. */
  endSample(): void {
    const { gpu, store, plan, shots, size } = this;
    this.past = undefined;
    if (!plan.keepsHistory) return;
    const projection = project(shots[0].camera, size, CENTERED.shift);
    this.history.last = {
      projection,
      version: store.heaps.poseVersion,
      time: this.shapingTime,
      recorder: gpu.recorder,
    };
  }

  project(camera: Camera): Projection {
    const [{ area, whole }] = this.shots;
    return whole ? projectPart(camera, whole, area) : project(camera, this.size, this.sample.shift);
  }

  casting(maps: ShadowMaps): Casting {
    const casting = this.castings.get(maps) ?? new Casting(this, maps);
    this.castings.set(maps, casting);
    return casting;
  }

  uploadViews(): void {
    uploadViews(this, (index) => writePaintedView(this, index));
  }
}
