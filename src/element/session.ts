import type { Camera, Environment, Lighting, Model, Progress, Renderer, Scene, View, ViewSettings } from 'drawless';
import { Controls, type Loop, Selection, startLoop } from '../controls/index.js';

/** A frame that comes later than this, as after the tab was hidden, moves animations on by no more. */
const MOST_SECONDS = 0.25;

/** All that an element has while it is on a page. */
export class Session {
  readonly scene: Scene;
  readonly view: View;
  readonly selection: Selection;
  readonly controls: Controls;
  readonly loop: Loop;
  readonly firstSettings: ViewSettings;
  model: Model | undefined;
  private environment: Environment | undefined;
  private sunColor: Lighting['sunColor'] | undefined;
  private readonly loads = new Map<string, AbortController>();
  private readonly firstCamera: Camera;
  /** The camera that showed all of the model. While the view has it, a new size frames the model again. */
  private framed: Camera | undefined;
  private readonly observer: IntersectionObserver;

  constructor(
    readonly renderer: Renderer,
    readonly canvas: HTMLCanvasElement,
    onError: (error: unknown) => void,
  ) {
    this.scene = renderer.createScene();
    this.view = renderer.createView({ scene: this.scene, target: canvas });
    this.firstCamera = this.view.camera;
    this.firstSettings = this.view.settings;
    this.selection = new Selection(this.scene);
    this.controls = new Controls(this.view, canvas, { selection: this.selection });

    // Out of sight its time stands still, and so there is nothing to draw.
    let isInSight = true;
    this.observer = new IntersectionObserver((entries) => {
      isInSight = entries[entries.length - 1].isIntersecting;
    });
    this.observer.observe(canvas);
    let last = 0;
    this.loop = startLoop(renderer, {
      canvas,
      onError,
      onResize: () => this.view.camera === this.framed && this.frame(),
      onFrame: (seconds) => {
        if (isInSight) this.scene.time += Math.min(seconds - last, MOST_SECONDS);
        last = seconds;
      },
    });
  }

  /** Takes the model away at once. Resolves to the new one, unless there is no URL or another load took over. */
  async loadModel(url: string | null, onProgress: (progress: Progress) => void): Promise<Model | undefined> {
    this.selection.clear();
    this.model?.dispose();
    this.model = undefined;
    const model = await this.load('model', (signal) =>
      url ? this.scene.load(url, { signal, onProgress }) : undefined,
    );
    if (!model) return undefined;
    this.model = model;
    this.view.setCamera(this.firstCamera);
    this.frame();
    return model;
  }

  /** Keeps the light as it is until the image is there. An image has its own sun, so the scene's goes out. */
  async loadEnvironment(url: string | null): Promise<void> {
    const { scene } = this;
    const image = await this.load('environment', (signal) =>
      url ? scene.loadEnvironment(url, { signal }) : undefined,
    );
    if (url ? !image : !this.environment) return;
    if (!this.environment) this.sunColor = scene.lighting.sunColor;
    scene.setLighting({ environment: image ?? 'studio', sunColor: image ? [0, 0, 0] : this.sunColor });
    this.environment?.dispose();
    this.environment = image;
  }

  dispose(): void {
    for (const load of this.loads.values()) load.abort();
    this.observer.disconnect();
    this.loop.stop();
    this.controls.dispose();
    this.scene.dispose();
    this.canvas.getContext('webgpu')?.unconfigure();
    this.canvas.remove();
  }

  private frame(): void {
    this.view.frame();
    this.framed = this.view.camera;
  }

  /** Cancels the last load of this kind. One that is cancelled gives nothing, and no error. */
  private async load<T extends { dispose(): void }>(
    kind: string,
    start: (signal: AbortSignal) => Promise<T> | undefined,
  ): Promise<T | undefined> {
    const loading = new AbortController();
    this.loads.get(kind)?.abort();
    this.loads.set(kind, loading);
    try {
      const loaded = await start(loading.signal);
      if (!loading.signal.aborted) return loaded;
      loaded?.dispose();
    } catch (error) {
      if (!loading.signal.aborted) throw error;
    }
    return undefined;
  }
}
