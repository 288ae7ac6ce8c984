import type { SceneStore } from '../scene/store.js';
import type { Shot } from './painting.js';
import { isSameShot } from './progress.js';

/** The first frame of a still view tests occlusion against the frame before, which can hide what it should ask for. */
const STILL_FRAMES = 2;

/** Tells when a view has the pages that it needs. Until then it draws live frames, which ask for them. */
export class Scout {
  private last: { shot: Shot; version: number; stillFrames: number; isDone: boolean } | undefined;
  private wasStill = false;

  constructor(private readonly store: SceneStore) {}

  forget(): void {
    this.last = undefined;
  }

  isDone(shot: Shot): boolean {
    const { last, store } = this;
    // With all resident, what is due is an eviction.
    if (!store.streaming.isActive) return !store.streaming.isDue;
    return !!last?.isDone && last.version === store.heaps.version && !store.isChanging && this.isStill(shot);
  }

  /** Whether nothing but pages has changed since the last frame. */
  isStill(shot: Shot): boolean {
    return !!this.last && !this.store.isEdited && isSameShot(shot, this.last.shot);
  }

  /** Call before a frame that is not `isDone` flushes the scene. Returns whether the view is still. */
  start(shot: Shot): boolean {
    this.wasStill = this.isStill(shot);
    if (!this.wasStill) this.store.streaming.age();
    return this.wasStill;
  }

  noteDrawn(shot: Shot, heard: Promise<boolean>): void {
    const { heaps, streaming } = this.store;
    if (!this.wasStill || this.last?.version !== heaps.version)
      this.last = { shot, version: heaps.version, stillFrames: 0, isDone: false };
    const { last } = this;
    if (!this.wasStill || ++last.stillFrames < STILL_FRAMES) return;
    heard.then((isHeard) => (last.isDone ||= isHeard && !streaming.isLoading));
  }
}
