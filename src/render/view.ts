import { checkNumbers, invalid } from '../check.js';
import { DrawlessError } from '../errors.js';
import type { Pixels } from '../formats/model-data.js';
import type { Bounds } from '../geometry/bounds.js';
import type { Gpu } from '../gpu/gpu.js';
import type { Recorder } from '../gpu/recorder.js';
import type { Found } from '../scene/owners.js';
import type { Scene } from '../scene/scene.js';
import { batchesOf, type Job } from './batch.js';
import { type Camera, type CameraChanges, changeCamera, DEFAULT_CAMERA, frameBounds } from './camera.js';
import { recordFrame } from './frame.js';
import { lensOf } from './lens.js';
import { Painting, type Shot } from './painting.js';
import { type Hit, Picker, type PickOptions } from './picking/picker.js';
import { type Plan, planFor, type Tuning } from './plan.js';
import { prepareFrame } from './prepare.js';
import { Progress } from './progress.js';
import { readBounds } from './read-bounds.js';
import { readStats, type ViewStats } from './read-stats.js';
import { Scout } from './scout.js';
import { type Ray, rayAt, type ScreenPoint, toScreen } from './screen.js';
import { changeSettings, defaultSettings, type ViewSettings } from './settings.js';
import { compositeVariant } from './target/composite.js';
import { readPixels } from './target/read-pixels.js';
import { isUnbounded, surfaceOf, type Target, type Viewport } from './target/target.js';
import { ViewMemory } from './view-memory.js';

export interface ViewOptions extends Partial<ViewSettings> {
  scene: Scene;
  target: Target;
  camera?: CameraChanges;
}

/** What a view needs of its renderer. */
export interface ViewHost {
  readonly gpu: Gpu;
  readonly tuning: Tuning;
  /** Calls `record` in the open frame, or else in a frame of its own. */
  read<T>(record: () => Promise<T>): Promise<T>;
  /** Draws the view in a frame of its own, and waits for the GPU. */
  draw(view: View): Promise<void>;
  forget(view: View): void;
}

/** A camera on a scene, and where its picture goes. Made by `renderer.createView`. */
export class View {
  readonly scene: Scene;
  private state: Omit<Shot, 'lighting' | 'area'>;
  private memory: ViewMemory;
  private readonly progress: Progress;
  private readonly scout: Scout;
  private readonly picker: Picker;
  /** Whether `refine` has asked for the next frame. */
  private isOwnFrame = false;
  private wasRefined = false;
  /** @internal */
  disposed = false;
  /** The frame that last had the view and, unless the view had no pixels, whose memory it was drawn with. */
  private lastFrame: { recorder: Recorder; leader?: ViewMemory } | undefined;

  /** @internal */
  constructor(
    private readonly host: ViewHost,
    { scene, target, camera = {}, ...settings }: ViewOptions,
  ) {
    this.scene = scene;
    this.state = {
      camera: changeCamera(DEFAULT_CAMERA, camera),
      settings: changeSettings(defaultSettings(host.gpu, host.tuning), settings),
      surface: surfaceOf(host.gpu, target),
    };
    this.memory = new ViewMemory(host.gpu);
    this.progress = new Progress(scene.store);
    this.scout = new Scout(scene.store);
    this.picker = new Picker(scene.store, host.tuning, (record) =>
      host.read(() => {
        this.check();
        return record();
      }),
    );
    this.configure({});
  }

  get camera(): Readonly<Camera> {
    return this.state.camera;
  }

  get settings(): Readonly<ViewSettings> {
    return this.state.settings;
  }

  /** The canvas or texture that it draws into. */
  get target(): HTMLCanvasElement | OffscreenCanvas | GPUTexture {
    return this.state.surface.target;
  }

  /** Its viewport, or else all of the target. */
  get area(): Readonly<Viewport> {
    const { width, height } = this.state.surface.size;
    return this.state.settings.viewport ?? { x: 0, y: 0, width, height };
  }

  /** Whether nothing is left to draw, so that a loop can stop drawing until something changes. */
  get isFinal(): boolean {
    this.check();
    const { lodQueue, compiler, streaming } = this.scene.store;
    const { plan, shot } = this;
    const isDrawn = this.isShown && this.progress.isFinal(plan, shot) && this.scout.isDone(shot);
    return !this.hasPixels || (isDrawn && lodQueue.pending === 0 && !compiler.busy && !streaming.isBusy);
  }

  /**
   * Waits for the scene to be ready, and draws until the picture is final. What your code places or makes on the GPU
   * runs once, and then holds still while the time does. Rejects if a page that it needs cannot be loaded.
   */
  async refine(): Promise<void> {
    const { progress, scout, scene } = this;
    const { streaming } = scene.store;
    const draw = async () => {
      this.isOwnFrame = true;
      await this.host.draw(this);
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
        if (this.settings.refine === 0) this.forgetPicture();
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

  /** Changes the parts of the camera that are given. */
  setCamera(changes: CameraChanges = {}): void {
    this.check();
    this.state.camera = changeCamera(this.state.camera, changes);
  }

  /** Changes the settings that are given. */
  configure(changes: Partial<ViewSettings>): void {
    this.check();
    this.state.settings = changeSettings(this.state.settings, changes);
    this.state.frozen = this.state.settings.freezeCulling ? (this.state.frozen ?? this.state.camera) : undefined;
    if (this.state.settings.encode !== 'cpu') this.memory.drawBundle.dispose();
  }

  setTarget(target: Target): void {
    this.check();
    const surface = surfaceOf(this.host.gpu, target);
    if (isUnbounded(surface) !== isUnbounded(this.state.surface)) this.forgetPicture();
    this.state.surface.dispose?.();
    this.state.surface = surface;
    this.lastFrame = undefined;
  }

  /** Moves the camera, without turning it, to show all of a model, a node or a box. Default the whole scene. */
  frame(subject: Bounds | { bounds(): Bounds } = this.scene): void {
    this.check();
    const { width, height } = this.area;
    const bounds = 'bounds' in subject ? subject.bounds() : subject;
    if (!bounds.min || !bounds.max) throw invalid('frame takes a model, a node, a scene or { min, max }');
    // An empty box is infinite.
    if (bounds.min[0] !== Infinity) for (const end of ['min', 'max'] as const) checkNumbers(end, bounds[end], 3);
    this.state.camera = frameBounds(this.state.camera, bounds, width > 0 && height > 0 ? width / height : 1);
  }

  /** What shows at a pixel of the target, counted from its top left. No frame waits for it. */
  async pick(x: number, y: number, options?: PickOptions): Promise<Hit | undefined> {
    this.check();
    return this.picker.point(this.shot, x, y, options);
  }

  /** The objects of which anything shows in a rectangle of the target. */
  async pickRect(area: Viewport, options?: PickOptions): Promise<Found[]> {
    this.check();
    return this.picker.rectangle(this.shot, area, options);
  }

  /** The ray through a place in the target. A pixel's centre is half a pixel past its corner. */
  rayAt(x: number, y: number): Ray {
    return rayAt(this.state.camera, this.area, x, y);
  }

  /** Where in the target a point of the world is. */
  project(point: ArrayLike<number>): ScreenPoint {
    return toScreen(this.state.camera, this.area, point);
  }

  /** The picture that was last rendered: sRGB with straight alpha or, from your own texture, as it is stored. */
  readPixels(): Promise<Pixels> {
    return this.host.read(() => {
      this.checkPainted();
      return readPixels(this.host.gpu, this.state.surface.readable(), this.area);
    });
  }

  /** What the last frame drew. */
  readStats(): Promise<ViewStats> {
    return this.host.read(() => {
      this.checkPainted();
      return readStats(this.host.gpu, this.memory, this.lastFrame?.leader);
    });
  }

  /** A box around the whole scene as the last frame had it, with what the GPU places and animates. It can be loose. */
  readBounds(): Promise<Bounds> {
    return this.host.read(() => {
      this.checkPainted();
      return readBounds(this.host.gpu, this.scene.store.heaps.current?.chunks ?? []);
    });
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    this.memory.dispose();
    this.picker.dispose();
    this.state.surface.dispose?.();
    this.host.forget(this);
  }

  /** @internal Forgets all that was on the GPU. If it had a picture, returns what draws that again, unless another is by then. */
  renew(): (() => Promise<void>) | undefined {
    const { isShown, progress } = this;
    this.memory = new ViewMemory(this.host.gpu);
    this.lastFrame = undefined;
    this.picker.dispose();
    this.scout.forget();
    progress.restart();
    const redraw = async () => {
      if (this.disposed || this.lastFrame || progress.waiters > 0) return;
      await (this.wasRefined ? this.refine() : this.host.draw(this));
    };
    return isShown ? redraw : undefined;
  }

  /** @internal */
  prepare(): Promise<void> {
    const { surface, camera } = this.state;
    const reversed = camera.projection !== null && lensOf(camera.projection).reversed;
    return prepareFrame(
      this.scene.store,
      this.plan,
      surface.composite && compositeVariant(surface.composite, reversed),
    );
  }

  /** @internal Records views in the open frame. */
  static paint(gpu: Gpu, views: View[]): void {
    const { recorder } = gpu;
    const jobs = views.flatMap((view) => {
      if (!(view instanceof View) || view.host.gpu !== gpu)
        throw invalid('A view must be one that this renderer created');
      return view.job(recorder) ?? [];
    });
    for (const batch of batchesOf(jobs)) {
      try {
        recorder.group('drawless views', () => recordFrame(new Painting(batch)));
      } finally {
        gpu.scratch.release();
      }
      for (const { view, plan, shot } of batch) {
        view.lastFrame = { recorder, leader: batch[0].memory };
        view.progress.noteDrawn(plan, shot);
      }
    }
    for (const store of new Set(jobs.map((job) => job.store))) {
      if (!store.streaming.isActive) continue;
      const own = jobs.filter((job) => job.store === store && job.asks);
      const heard = own.length > 0 && store.streaming.listen();
      for (const { view, shot } of own) if (heard) view.scout.noteDrawn(shot, heard);
    }
  }

  private job(recorder: Recorder): (Job & { view: View; asks: boolean }) | undefined {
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
    return { view: this, store, memory, plan, shot, steps, composites, asks };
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
  private get hasPixels(): boolean {
    const { x, y, width, height } = this.area;
    const { size, isPrivate } = this.state.surface;
    if (!isPrivate && this.host.gpu.isLost(this.target)) return false;
    return Math.min(width, height, size.width - x, size.height - y) > 0;
  }

  private get shot(): Shot {
    const { camera, frozen, settings, surface } = this.state;
    return { camera, frozen, settings, surface, area: this.area, lighting: this.scene.lighting };
  }

  private get plan(): Plan {
    const { settings, surface } = this.state;
    const hasDrawn = this.lastFrame !== undefined;
    const brief = { settings, lighting: this.scene.lighting, isComposited: surface.composite !== undefined, hasDrawn };
    return planFor(this.scene.store, brief, this.host.tuning);
  }

  private check(): void {
    if (this.disposed) throw new DrawlessError('disposed', 'The view was disposed');
  }

  private checkPainted(): void {
    this.check();
    if (!this.lastFrame || this.lastFrame.recorder.aborted)
      throw new DrawlessError('frame-order', 'The view has not been drawn yet: call render first');
  }
}
