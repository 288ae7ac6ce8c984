import { checkNumber, invalid } from '../check.js';
import { DrawlessError } from '../errors.js';
import { Gpu } from '../gpu/gpu.js';
import { probeSubpixelBits } from '../gpu/subpixel.js';
import type { PassTimings } from '../gpu/timings.js';
import type { Loader } from '../scene/loader.js';
import { Scene, type SceneOptions } from '../scene/scene.js';
import { prepareStaging } from '../scene/textures/staging.js';
import { measureSplit } from './calibrate.js';
import type { DeviceKeeper } from './device-keeper.js';
import { planFor, type Tuning } from './plan.js';
import { prepareFrame } from './prepare.js';
import { defaultSettings } from './settings.js';
import { Submitter } from './submitter.js';
import { View, type ViewOptions } from './view.js';

export interface AdapterInfo {
  name: string;
  /** True for a driver that runs on the CPU. */
  software: boolean;
  /** The software driver that Drawless found by itself, if it had to. */
  driver?: string;
}

export interface RendererStats {
  /** Draws and dispatches that the CPU recorded in the last frame. */
  commands: number;
  /** Bytes sent to the GPU in the last frame. */
  uploadBytes: number;
  /** Buffers, textures and query sets that are alive, and their size. */
  gpuObjects: number;
  gpuBytes: number;
  /** The share of that which holds something for each pixel of a view or of a shadow map. */
  targetBytes: number;
  framesInFlight: number;
}

/** @internal */
export interface RendererParts {
  gpu: Gpu;
  loader: Loader;
  driver: string | undefined;
  tuning: Tuning;
  onError(error: DrawlessError): void;
  keeper: DeviceKeeper;
  /** Gives back what was taken for this renderer alone. */
  release(): void;
}

/** Owns a device's scenes and views, and draws them. Made by `createRenderer`. */
export class Renderer {
  private readonly gpu: Gpu;
  private readonly scenes = new Set<Scene>();
  private readonly liveViews = new Set<View>();
  private readonly submitter: Submitter;
  /** While the split is being timed, on a renderer of its own so that nothing here sees its frames. */
  private calibration: Renderer | undefined;
  private redraws: (() => Promise<void>)[] = [];
  private disposed = false;

  /** @internal */
  constructor(private readonly parts: RendererParts) {
    this.gpu = parts.gpu;
    this.submitter = new Submitter(parts.gpu, parts.keeper, () => this.check());
    parts.keeper.kept ??= { renew: () => this.renew(), redraw: () => this.redraw() };
  }

  /** It is another one after a loss. */
  get device(): GPUDevice {
    return this.gpu.device;
  }

  get adapter(): AdapterInfo {
    const { vendor, device, architecture, isFallbackAdapter: software } = this.device.adapterInfo;
    const name = [vendor, device || architecture].filter(Boolean).join(' ') || 'unknown';
    return { name, software, driver: this.parts.driver };
  }

  /** Under `raster: 'auto'`, triangles about this many pixels across, or more, go to the hardware rasteriser. */
  get splitPixels(): number {
    return this.parts.tuning.splitPixels;
  }

  set splitPixels(pixels: number) {
    this.parts.tuning.splitPixels = pixels === Infinity ? pixels : checkNumber('splitPixels', pixels, 0);
    this.stopCalibrating();
  }

  get views(): readonly View[] {
    return [...this.liveViews];
  }

  /** Whether no view has anything left to draw. */
  get isFinal(): boolean {
    return this.views.every((view) => view.isFinal);
  }

  get stats(): RendererStats {
    const { lastFrame, resources, frames } = this.gpu;
    const framesInFlight = frames.ended - frames.completed;
    return {
      ...lastFrame,
      gpuObjects: resources.count,
      gpuBytes: resources.bytes,
      targetBytes: resources.targetBytes,
      framesInFlight,
    };
  }

  createScene({ memoryBudget }: SceneOptions = {}): Scene {
    this.check();
    const scene = new Scene({
      gpu: this.gpu,
      loader: this.parts.loader,
      onError: this.parts.onError,
      compile: (loaded) => this.compile(loaded),
      forget: (disposed) => {
        this.scenes.delete(disposed);
        for (const view of this.liveViews) if (view.scene === disposed) view.dispose();
      },
    });
    if (memoryBudget !== undefined) scene.memoryBudget = memoryBudget;
    this.scenes.add(scene);
    return scene;
  }

  createView(options: ViewOptions): View {
    this.check();
    if (options?.scene instanceof Scene) options.scene.store.check();
    if (!this.scenes.has(options?.scene)) throw invalid('scene must be one that this renderer created');
    const view: View = new View(
      {
        gpu: this.gpu,
        tuning: this.parts.tuning,
        read: (record) => this.submitter.read(record),
        draw: () => this.render(view).then(() => this.finished()),
        forget: () => this.liveViews.delete(view),
      },
      options,
    );
    this.liveViews.add(view);
    return view;
  }

  /** Compiles in the background what a scene, or every scene, needs as it stands. Without it, a frame does so. */
  async compile(scene?: Scene): Promise<void> {
    if (this.submitter.hold) await this.submitter.hold;
    this.check();
    await Promise.all((scene ? [scene] : [...this.scenes]).map((each) => this.compileScene(each)));
  }

  /**
   * Draws the given views, or all, in one frame, and resolves once it is submitted. That is at once, unless the most
   * frames are in flight, the split is being timed or the device is being replaced: calls until then become one frame, of
   * the scene as it is by then.
   */
  async render(views: View | Iterable<View> = this.liveViews): Promise<void> {
    this.check();
    return this.submitter.render(listOf(views));
  }

  /** Resolves when the GPU has finished every frame that was rendered. */
  finished(): Promise<void> {
    return this.submitter.finished();
  }

  /** Times each pass of the next frame. That frame is slower, since its passes cannot be merged. */
  async timeNextFrame(): Promise<PassTimings> {
    this.check();
    if (!this.device.features.has('timestamp-query'))
      throw invalid("Timing needs the device feature 'timestamp-query'");
    return this.gpu.timeNextFrame();
  }

  /** Opens a frame in the host's encoder. Until `endFrame`, Drawless records into it and submits nothing. */
  beginFrame(encoder: GPUCommandEncoder): void {
    this.check();
    this.parts.keeper.checkFrames();
    this.gpu.beginFrame(encoder);
  }

  /** Records a view, several or all in the open frame. The host may record its own passes before and after. */
  paint(views: View | Iterable<View> = this.liveViews): void {
    this.check();
    View.paint(this.gpu, listOf(views));
  }

  /** Closes the frame, which the host must then submit, and returns its fence. */
  endFrame(): number {
    this.check();
    return this.gpu.endFrame();
  }

  /** Closes a frame that will not be submitted. The next frame makes its uploads. */
  abortFrame(): void {
    this.gpu.abortFrame();
  }

  /** Reports that the GPU has finished the frame with this fence, and so all before it. */
  frameComplete(fence: number): void {
    if (!this.disposed) this.gpu.frames.complete(fence);
  }

  /**
   * Goes on with a new device of yours, as after the old one was lost. Frames can be recorded at once; it resolves when
   * textures from files are back too.
   */
  setDevice(device: GPUDevice): Promise<void> {
    if (this.disposed) this.check();
    if (this.parts.keeper.isOwn) throw invalid('setDevice is for a renderer that was made with a device of yours');
    if (!device?.queue) throw invalid('device must be a GPUDevice');
    return this.parts.keeper.take(device);
  }

  /** Frees every GPU object and worker, and the device unless it is the host's. In Node, the process can then exit. */
  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    this.submitter.dispose();
    this.stopCalibrating();
    for (const scene of this.scenes) scene.dispose();
    this.gpu.dispose();
    this.parts.release();
  }

  /** @internal Asks the device, which must be Drawless's own, how finely it places vertices. */
  async probe(): Promise<void> {
    this.parts.tuning.subpixelBits = await this.submitter.submit(() => probeSubpixelBits(this.gpu), true);
  }

  /** @internal Times the rasterisers while the caller goes on, to load a scene. */
  calibrate(): void {
    const gpu = new Gpu(this.device, {}, this.gpu.pipelines);
    const renderer = new Renderer({ ...this.parts, gpu, release() {} });
    this.calibration = renderer;
    this.submitter.hold = measureSplit(renderer).then(
      (pixels) => {
        if (this.calibration) this.splitPixels = pixels;
      },
      // It was stopped, or the device has failed, which the next call reports.
      () => this.stopCalibrating(),
    );
  }

  private async compileScene(scene: Scene): Promise<void> {
    const { store } = scene;
    const { pipelines } = this.gpu;
    // Planning starts on the users' code that is next in turn, so it goes on until a plan starts nothing.
    for (let isBusy = true; isBusy && !store.disposed; ) {
      const views = [...this.liveViews].filter((view) => view.scene === scene);
      const brief = {
        settings: defaultSettings(this.gpu, this.parts.tuning),
        lighting: scene.lighting,
        isComposited: false,
      };
      const compiling = views.map((view) => view.prepare());
      if (views.length === 0) compiling.push(prepareFrame(store, planFor(store, brief, this.parts.tuning)));
      for (const { programs } of store.updaters) compiling.push(...programs.map((each) => pipelines.prepare(each, 0)));
      if (store.atlas.table.layerCount > 0) compiling.push(...prepareStaging(this.gpu));
      isBusy = store.compiler.busy;
      await Promise.all([...compiling, store.compiler.settled()]);
    }
  }

  private async renew(): Promise<void> {
    this.stopCalibrating();
    this.redraws = this.views.flatMap((view) => view.renew() ?? []);
    await Promise.all([...this.scenes].map(({ store }) => store.renew()));
    if (this.disposed) return;
    if (this.parts.keeper.isOwn) await this.probe();
    await Promise.all([...this.scenes].map((scene) => this.compileScene(scene)));
  }

  private async redraw(): Promise<void> {
    // They start together, so that views of one canvas share a frame.
    await Promise.all(this.redraws.splice(0).map((redraw) => redraw()));
  }

  private stopCalibrating(): void {
    this.calibration?.dispose();
    this.calibration = this.submitter.hold = undefined;
  }

  private check(): void {
    if (this.disposed) throw new DrawlessError('disposed', 'The renderer was disposed');
    this.parts.keeper.check();
  }
}

function listOf(views: View | Iterable<View>): View[] {
  return Symbol.iterator in Object(views) ? [...(views as Iterable<View>)] : [views as View];
}
