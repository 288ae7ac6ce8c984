import { invalid } from '../check.js';
import { DrawlessError } from '../errors.js';
import type { Gpu } from '../gpu/gpu.js';
import type { Recorder } from '../gpu/recorder.js';
import type { Scene } from '../scene/scene.js';
import { batchesOf, type Job } from './batch.js';
import { recordFrame } from './frame.js';
import { lensOf } from './lens.js';
import { Painting, type Shot } from './painting.js';
import { type Plan, planFor, type Tuning } from './plan.js';
import { prepareFrame } from './prepare.js';
import { Progress } from './progress.js';
import { Scout } from './scout.js';
import { compositeVariant } from './target/composite.js';
import { isUnbounded, type Surface, type Viewport } from './target/target.js';
import { ViewMemory } from './view-memory.js';

export interface DirectorHost {
  readonly gpu: Gpu;
  readonly tuning: Tuning;
  /** Draws the view in a frame of its own, and waits for the GPU. */
  draw(): Promise<void>;
}

/** The inside of a view: it decides what each frame does for it, and knows what it has drawn. */
export class Director {
  memory: ViewMemory;
  disposed = false;
  /** The frame that last had the view and, unless the view had no pixels, whose memory it was drawn with. */
  lastFrame: { recorder: Recorder; leader?: ViewMemory } | undefined;
  private readonly progress: Progress;
  private readonly scout: Scout;
  /** Whether `refine` has asked for the next frame, and whether it did for the last. */
  private isOwnFrame = false;
  private wasRefined = false;

  constructor(
    private readonly host: DirectorHost,
    private readonly scene: Scene,
    readonly state: Omit<Shot, 'lighting' | 'area'>,
  ) {
    this.memory = new ViewMemory(host.gpu);
    this.progress = new Progress(scene.store);
    this.scout = new Scout(scene.store);
  }

  get area(): Viewport {
    const { width, height } = this.state.surface.size;
    return this.state.settings.viewport ?? { x: 0, y: 0, width, height };
  }

  get isFinal(): boolean {
    this.check();
    const { lodQueue, compiler, streaming } = this.scene.store;
    const { plan, shot } = this;
    const isDrawn = this.isShown && this.progress.isFinal(plan, shot) && this.scout.isDone(shot);
    return !this.hasPixels || (isDrawn && lodQueue.pending === 0 && !compiler.busy && !streaming.isBusy);
  }

  /** See `View.refine`. */
  async refine(): Promise<void> {
    const { progress, scout, scene } = this;
    const { streaming } = scene.store;
    const draw = async () => {
      this.isOwnFrame = true;
      await this.host.draw();
      await streaming.loaded();
    };
    const needsPages = () => this.hasPixels && !scout.isDone(this.shot);
    this.check();
    await scene.ready();
    streaming.forgive();
    // What other views wanted earlier would take room from this one.
    if (needsPages()) streaming.age();
    // A picture that was refined while watched can owe something to the frames before it.
    let isStale = !this.isFinal || !progress.isFresh;
    const release = scene.store.hold();
    progress.waiters++;
    streaming.isPaused = false;
    try {
      // Refining can ask for more pages, for shadows from other directions, and then starts again.
      do {
        while (needsPages()) await draw();
        if (isStale) progress.restart();
        if (this.state.settings.refine === 0) this.forgetPicture();
        isStale = true;
        do {
          // Many samples find a page each, and so the first try goes through to find them all.
          streaming.isPaused = scene.store.holds === 1;
          await draw();
        } while (this.hasPixels && !needsPages() && !progress.isFinal(this.plan, this.shot));
        streaming.isPaused = false;
      } while (needsPages());
    } finally {
      this.isOwnFrame = false;
      streaming.isPaused = false;
      progress.waiters--;
      release();
    }
  }

  setSurface(surface: Surface): void {
    if (isUnbounded(surface) !== isUnbounded(this.state.surface)) this.forgetPicture();
    this.state.surface.dispose?.();
    this.state.surface = surface;
    this.lastFrame = undefined;
  }

  /** Forgets all that was on the GPU. If it had a picture, returns what draws that again, unless another is by then. */
  renew(): (() => Promise<void>) | undefined {
    const { isShown, progress } = this;
    this.memory = new ViewMemory(this.host.gpu);
    this.lastFrame = undefined;
    this.scout.forget();
    progress.restart();
    const redraw = async () => {
      if (this.disposed || this.lastFrame || progress.waiters > 0) return;
      await (this.wasRefined ? this.refine() : this.host.draw());
    };
    return isShown ? redraw : undefined;
  }

  prepare(): Promise<void> {
    const { surface, camera } = this.state;
    const reversed = camera.projection !== null && lensOf(camera.projection).reversed;
    return prepareFrame(
      this.scene.store,
      this.plan,
      surface.composite && compositeVariant(surface.composite, reversed),
    );
  }

  /** Records views in the open frame. */
  static paint(gpu: Gpu, directors: Director[]): void {
    const { recorder } = gpu;
    const jobs = directors.flatMap((director) => director.job(recorder) ?? []);
    for (const batch of batchesOf(jobs)) {
      try {
        recorder.group('drawless views', () => recordFrame(new Painting(batch)));
      } finally {
        gpu.scratch.release();
      }
      for (const { director, plan, shot } of batch) {
        director.lastFrame = { recorder, leader: batch[0].memory };
        director.progress.noteDrawn(plan, shot);
      }
    }
    for (const store of new Set(jobs.map((job) => job.store))) {
      if (!store.streaming.isActive) continue;
      const own = jobs.filter((job) => job.store === store && job.asks);
      const heard = own.length > 0 && store.streaming.listen();
      for (const { director, shot } of own) if (heard) director.scout.noteDrawn(shot, heard);
    }
  }

  private job(recorder: Recorder): (Job & { director: Director; asks: boolean }) | undefined {
    this.check();
    const { camera, surface } = this.state;
    if (surface.composite?.depth && !camera.projection)
      throw invalid("A target with depth needs the camera's projection, which says what that depth means");
    if (!this.hasPixels) {
      this.lastFrame = { recorder };
      return undefined;
    }
    const { store } = this.scene;
    store.takePages();
    const { plan, shot, memory, progress, scout } = this;
    const isScouting = !scout.isDone(shot);
    // A final picture that is drawn again has nothing new to ask for, and to listen would keep it from being final.
    const asks = isScouting || (store.streaming.isActive && !progress.isFinal(plan, shot));
    const steps = isScouting ? progress.scoutingSteps(plan, shot, scout.start(shot)) : progress.nextSteps(plan, shot);
    if (isScouting && shot.settings.encode !== 'gpu') store.streaming.wantAll(store.pages);
    if (steps[0].kind === 'show' && surface.isPrivate && this.isShown) {
      // No flush follows, which is what lets an idle copy go.
      store.past.update(false);
      return undefined;
    }
    // Nobody draws the host's colour anew between the frames of `refine`, so only the last may go over it.
    const composites = !(
      this.isOwnFrame &&
      surface.composite?.isOver &&
      (isScouting || !progress.isThrough(plan, shot))
    );
    this.wasRefined = this.isOwnFrame;
    this.isOwnFrame = false;
    return { director: this, store, memory, plan, shot, steps, composites, asks };
  }

  private forgetPicture(): void {
    this.progress.restart();
    this.memory.history.last = undefined;
  }

  /** Whether the target has what was last drawn. */
  private get isShown(): boolean {
    return this.lastFrame?.leader !== undefined && !this.lastFrame.recorder.aborted;
  }

  /** A hidden canvas has none, a viewport can be left outside one that shrank, and a texture can be of a lost device. */
  get hasPixels(): boolean {
    const { x, y, width, height } = this.area;
    const { size, isPrivate } = this.state.surface;
    if (!isPrivate && this.host.gpu.isLost(this.state.surface.target)) return false;
    return Math.min(width, height, size.width - x, size.height - y) > 0;
  }

  get shot(): Shot {
    const { camera, frozen, settings, surface } = this.state;
    return { camera, frozen, settings, surface, area: this.area, lighting: this.scene.lighting };
  }

  private get plan(): Plan {
    const { settings, surface } = this.state;
    const hasDrawn = this.lastFrame !== undefined;
    const brief = { settings, lighting: this.scene.lighting, isComposited: surface.composite !== undefined, hasDrawn };
    return planFor(this.scene.store, brief, this.host.tuning);
  }

  check(): void {
    if (this.disposed) throw new DrawlessError('disposed', 'The view was disposed');
  }

  checkPainted(): void {
    this.check();
    if (!this.lastFrame || this.lastFrame.recorder.aborted)
      throw new DrawlessError('frame-order', 'The view has not been drawn yet: call render first');
  }
}
