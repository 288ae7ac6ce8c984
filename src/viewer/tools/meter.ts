import type { PassTimings } from 'drawless';
import type { Stage } from '../stage/stage.js';
import { Value } from '../ui/value.js';
import type { Objects } from './objects.js';

/** What one frame drew and cost, over all views. */
export interface Reading {
  objects: number;
  clusters: number;
  triangles: number;
  /** What there was to draw. */
  whole: { objects: number; triangles: number };
  coarsened: boolean;
  commands: number;
  uploadBytes: number;
  cpuMs: number;
  /** Where the device can time passes. */
  gpuMs?: number;
  passes?: PassTimings;
  /** From one frame to the next, while they keep coming. */
  intervalMs?: number;
  /** What `conditions` gave when the frame was drawn. */
  conditions: string;
}

/** A timed frame is a little slower, and figures that change faster cannot be read. */
const SAMPLE_MS = 400;

/** Measures frames in which something changed. Those that refine a picture at rest do other work, and would mislead. */
export class Meter {
  readonly reading = new Value<Reading | undefined>(undefined);
  /** The meshes whose levels of detail are still being built. */
  readonly pendingMeshes = new Value(0);
  private motion: unknown[] = [];
  private setUp: unknown[] = [];
  private edits = 0;
  private geometryBytes = 0;
  private dueAt = 0;
  private sample: { started: number; passes?: Promise<PassTimings> } | undefined;
  /** The frames since the last sample, while none was missed. */
  private run: { since: number; frames: number } | undefined;

  /** Make it after all else that listens to the stage's ticks. */
  constructor(
    private readonly stage: Stage,
    objects: Objects,
    private readonly conditions: () => string,
  ) {
    objects.changed.listen(() => this.edits++);
    stage.ticked.listen(() => this.beforeFrame());
    stage.drawn.listen(() => this.afterFrame().catch((error) => stage.failed.emit(error)));
  }

  private beforeFrame(): void {
    const { renderer, scene, views } = this.stage;
    const differs = (a: unknown[], b: unknown[]) => a.length !== b.length || a.some((each, i) => each !== b[i]);
    const { pendingMeshes, geometryBytes } = scene.stats;
    this.pendingMeshes.set(pendingMeshes);
    const motion = [scene.time, ...views.map(({ camera }) => camera)];
    const setUp = [views[0].settings, this.edits, pendingMeshes > 0];
    // Pages that arrive change what is drawn, as motion does.
    const isStreaming = geometryBytes !== this.geometryBytes && pendingMeshes === 0;
    this.geometryBytes = geometryBytes;
    const [isMoving, isNew] = [differs(motion, this.motion), differs(setUp, this.setUp)];
    [this.motion, this.setUp] = [motion, setUp];
    if (!isMoving || isNew) this.run = undefined;
    const started = performance.now();
    if (this.sample) this.sample.started = started;
    else if (isNew || (isMoving ? started >= this.dueAt : isStreaming)) {
      const passes = renderer.device.features.has('timestamp-query') ? renderer.timeNextFrame() : undefined;
      // It rejects if the renderer goes first, which is heard elsewhere.
      passes?.catch(() => {});
      this.sample = { started, passes };
    }
  }

  private async afterFrame(): Promise<void> {
    const { sample, run, stage } = this;
    const now = performance.now();
    if (run) run.frames++;
    if (!sample) return;
    this.sample = undefined;
    this.dueAt = now + SAMPLE_MS;
    this.run = { since: now, frames: 0 };
    const { commands, uploadBytes } = stage.renderer.stats;
    const { instances, triangles } = stage.scene.stats;
    const conditions = this.conditions();
    const [passes, ...drawn] = await Promise.all([sample.passes, ...stage.views.map((view) => view.readStats())]);
    const sum = (name: 'objects' | 'clusters' | 'triangles') => drawn.reduce((total, each) => total + each[name], 0);
    this.reading.set({
      objects: sum('objects'),
      clusters: sum('clusters'),
      triangles: sum('triangles'),
      whole: { objects: instances * drawn.length, triangles: triangles * drawn.length },
      coarsened: drawn.some(({ coarsened }) => coarsened),
      commands,
      uploadBytes,
      cpuMs: now - sample.started,
      gpuMs: passes && Object.values(passes).reduce((total, ms) => total + ms, 0),
      passes,
      intervalMs: run && (now - run.since) / run.frames,
      conditions,
    });
  }
}
