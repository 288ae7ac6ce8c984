import type { ComputeProgram } from '../gpu/program.js';
import type { Recorder } from '../gpu/recorder.js';
import type { SceneBuffers } from './heaps.js';
import type { SceneStore } from './store.js';
import type { AtlasBindings } from './textures/atlas-texture.js';

export interface SceneBindings extends SceneBuffers {
  textures: AtlasBindings;
  pages: GPUBuffer | undefined;
}

interface Disposable {
  dispose(): void;
}

/** Writes part of the scene on the GPU, after a frame's uploads and before its views. */
export abstract class Updater {
  /** Those of our own that it will need. */
  abstract readonly programs: ComputeProgram[];
  /** Whether it runs in every frame, or only when it is out of date. */
  protected isContinuous = false;
  private lastFrame: Recorder | undefined;
  private lastTime = 0;
  private readonly owned: Disposable[] = [];

  constructor(protected readonly store: SceneStore) {
    store.updaters.add(this);
  }

  /** Call when what it reads has changed, or when an upload will overwrite what it wrote. */
  invalidate(): void {
    this.lastFrame = undefined;
  }

  /** Whether the open frame, or the next, has to run it. */
  get isDue(): boolean {
    const { gpu, holds, time } = this.store;
    const { lastFrame } = this;
    if (!lastFrame || lastFrame.aborted) return true;
    return (
      this.isContinuous && (holds === 0 || time !== this.lastTime) && !(gpu.recording && lastFrame === gpu.recorder)
    );
  }

  update(scene: SceneBindings): void {
    this.lastFrame = this.store.gpu.recorder;
    this.lastTime = this.store.time;
    this.record(scene);
  }

  dispose(): void {
    this.store.updaters.delete(this);
    for (const item of this.owned.splice(0)) item.dispose();
  }

  /** Makes `dispose` free it too. */
  protected own<T extends Disposable>(item: T): T {
    this.owned.push(item);
    return item;
  }

  protected abstract record(scene: SceneBindings): void;
}
