import { checkNumbers, invalid } from '../check.js';
import type { Pixels } from '../formats/model-data.js';
import type { Bounds } from '../geometry/bounds.js';
import type { Gpu } from '../gpu/gpu.js';
import type { Found } from '../scene/owners.js';
import type { Scene } from '../scene/scene.js';
import { type Camera, type CameraChanges, changeCamera, DEFAULT_CAMERA, frameBounds } from './camera.js';
import { Director } from './director.js';
import { type Hit, Picker, type PickOptions } from './picking/picker.js';
import type { Tuning } from './plan.js';
import { readBounds } from './read-bounds.js';
import { readStats, type ViewStats } from './read-stats.js';
import { type Ray, rayAt, type ScreenPoint, toScreen } from './screen.js';
import { changeSettings, defaultSettings, type ViewSettings } from './settings.js';
import { readPixels } from './target/read-pixels.js';
import { surfaceOf, type Target, type Viewport } from './target/target.js';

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
  private readonly state: Director['state'];
  private readonly director: Director;
  private readonly picker: Picker;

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
    this.director = new Director({ ...host, draw: () => host.draw(this) }, scene, this.state);
    this.picker = new Picker(scene.store, host.tuning, (record) =>
      host.read(() => {
        this.director.check();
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
    return this.director.area;
  }

  /** Whether nothing is left to draw, so that a loop can stop drawing until something changes. */
  get isFinal(): boolean {
    return this.director.isFinal;
  }

  /**
   * Waits for the scene to be ready, and draws until the picture is final. What your code places or makes on the GPU
   * runs once, and then holds still while the time does. Rejects if a page that it needs cannot be loaded.
   */
  refine(): Promise<void> {
    return this.director.refine();
  }

  /** Changes the parts of the camera that are given. */
  setCamera(changes: CameraChanges = {}): void {
    this.director.check();
    this.state.camera = changeCamera(this.state.camera, changes);
  }

  /** Changes the settings that are given. */
  configure(changes: Partial<ViewSettings>): void {
    this.director.check();
    this.state.settings = changeSettings(this.state.settings, changes);
    this.state.frozen = this.state.settings.freezeCulling ? (this.state.frozen ?? this.state.camera) : undefined;
    if (this.state.settings.encode !== 'cpu') this.director.memory.drawBundle.dispose();
  }

  setTarget(target: Target): void {
    this.director.check();
    this.director.setSurface(surfaceOf(this.host.gpu, target));
  }

  /** Moves the camera, without turning it, to show all of a model, a node or a box. Default the whole scene. */
  frame(subject: Bounds | { bounds(): Bounds } = this.scene): void {
    this.director.check();
    const { width, height } = this.area;
    const bounds = 'bounds' in subject ? subject.bounds() : subject;
    if (!bounds.min || !bounds.max) throw invalid('frame takes a model, a node, a scene or { min, max }');
    // An empty box is infinite.
    if (bounds.min[0] !== Infinity) for (const end of ['min', 'max'] as const) checkNumbers(end, bounds[end], 3);
    this.state.camera = frameBounds(this.state.camera, bounds, width > 0 && height > 0 ? width / height : 1);
  }

  /** What shows at a pixel of the target, counted from its top left. No frame waits for it. */
  async pick(x: number, y: number, options?: PickOptions): Promise<Hit | undefined> {
    this.director.check();
    return this.picker.point(this.director.shot, x, y, options);
  }

  /** The objects of which anything shows in a rectangle of the target. */
  async pickRect(area: Viewport, options?: PickOptions): Promise<Found[]> {
    this.director.check();
    return this.picker.rectangle(this.director.shot, area, options);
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
      this.director.checkPainted();
      return readPixels(this.host.gpu, this.state.surface.readable(), this.area);
    });
  }

  /** What the last frame drew. */
  readStats(): Promise<ViewStats> {
    return this.host.read(() => {
      this.director.checkPainted();
      return readStats(this.host.gpu, this.director.memory, this.director.lastFrame?.leader);
    });
  }

  /** A box around the whole scene as the last frame had it, with what the GPU places and animates. It can be loose. */
  readBounds(): Promise<Bounds> {
    return this.host.read(() => {
      this.director.checkPainted();
      return readBounds(this.host.gpu, this.scene.store.heaps.current?.chunks ?? []);
    });
  }

  dispose(): void {
    if (this.disposed) return;
    this.director.disposed = true;
    this.director.memory.dispose();
    this.picker.dispose();
    this.state.surface.dispose?.();
    this.host.forget(this);
  }

  /** @internal */
  get disposed(): boolean {
    return this.director.disposed;
  }

  /** @internal See `Director.renew`. */
  renew(): (() => Promise<void>) | undefined {
    this.picker.dispose();
    return this.director.renew();
  }

  /** @internal */
  prepare(): Promise<void> {
    return this.director.prepare();
  }

  /** @internal Records views in the open frame. */
  static paint(gpu: Gpu, views: View[]): void {
    if (!views.every((view) => view instanceof View && view.host.gpu === gpu))
      throw invalid('A view must be one that this renderer created');
    Director.paint(
      gpu,
      views.map(({ director }) => director),
    );
  }
}
