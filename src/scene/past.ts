import type { Gpu } from '../gpu/gpu.js';
import type { Recorder } from '../gpu/recorder.js';
import { BufferUsage } from '../gpu/usage.js';
import type { SceneHeaps } from './heaps.js';

/** The copies are given up after this many frames in which nothing changed. */
const MAX_IDLE_FRAMES = 120;

type Buffers = Record<'tables' | 'instances', GPUBuffer>;

/** The tables and instances as they were before their last change, from which views work out how things moved. */
export class Past {
  /** Set by a view that will ask for them. */
  isWanted = false;
  private kept: { buffers: Buffers; version: number; recorder: Recorder; fence: number } | undefined;

  constructor(
    private readonly gpu: Gpu,
    private readonly heaps: SceneHeaps,
  ) {}

  /** Undefined unless it is this `poseVersion` of the heaps that is kept. */
  at(version: number): Buffers | undefined {
    return this.kept?.version === version && !this.kept.recorder.aborted ? this.kept.buffers : undefined;
  }

  /** Call in the open frame, before the scene is flushed. */
  update(willChange: boolean): void {
    const { recorder, frames, resources } = this.gpu;
    const { current, poseVersion: version } = this.heaps;
    if (this.kept && frames.current - this.kept.fence > MAX_IDLE_FRAMES) this.dispose();
    // A scene of several chunks is too large to keep twice.
    if (!willChange || !this.isWanted || current?.chunks.length !== 1) return;
    const copy = (name: keyof Buffers, source: GPUBuffer) => {
      const old = this.kept?.buffers[name];
      const usage = BufferUsage.STORAGE | BufferUsage.COPY_DST;
      const buffer =
        old?.size === source.size ? old : resources.buffer({ label: `past ${name}`, size: source.size, usage });
      if (buffer !== old) frames.retire(old);
      recorder.encoder.copyBufferToBuffer(source, 0, buffer, 0, source.size);
      return buffer;
    };
    const buffers = {
      tables: copy('tables', current.tables),
      instances: copy('instances', current.chunks[0].instances),
    };
    this.kept = { buffers, version, recorder, fence: frames.current };
    this.isWanted = false;
  }

  dispose(): void {
    for (const buffer of Object.values(this.kept?.buffers ?? {})) this.gpu.frames.retire(buffer);
    this.kept = undefined;
  }
}
