import type { Frames } from './frames.js';
import type { Readbacks } from './readback.js';
import type { Resources } from './resources.js';
import { BufferUsage } from './usage.js';

/** Milliseconds of GPU time for each pass, in the order recorded, summed over the frame's views. */
export type PassTimings = Record<string, number>;

/** WebGPU's largest query set holds 4,096 timestamps, and a pass takes two. */
const PASSES_PER_SET = 2048;

/** Timestamps the passes of one frame. */
export class PassTimer {
  private readonly sets: GPUQuerySet[] = [];
  private readonly labels: string[] = [];

  constructor(
    private readonly resources: Resources,
    private readonly frames: Frames,
  ) {}

  writesFor(label: string): GPUComputePassTimestampWrites {
    const index = (this.labels.push(label) - 1) % PASSES_PER_SET;
    if (index === 0) {
      const set = this.resources.querySet({ label: 'pass timestamps', type: 'timestamp', count: PASSES_PER_SET * 2 });
      this.sets.push(set);
      this.frames.retire(set);
    }
    const querySet = this.sets[this.sets.length - 1];
    return { querySet, beginningOfPassWriteIndex: index * 2, endOfPassWriteIndex: index * 2 + 1 };
  }

  /** Call after the frame's last pass. */
  async read(encoder: GPUCommandEncoder, readbacks: Readbacks): Promise<PassTimings> {
    const size = this.labels.length * 16;
    if (size === 0) return {};
    const usage = BufferUsage.QUERY_RESOLVE | BufferUsage.COPY_SRC;
    const resolved = this.resources.buffer({ label: 'resolved timestamps', size, usage });
    this.frames.retire(resolved);
    this.sets.forEach((set, i) => {
      const passes = Math.min(this.labels.length - i * PASSES_PER_SET, PASSES_PER_SET);
      encoder.resolveQuerySet(set, 0, passes * 2, resolved, i * PASSES_PER_SET * 16);
    });
    return readbacks.read(
      size,
      (into) => encoder.copyBufferToBuffer(resolved, 0, into, 0, size),
      (bytes) => this.sum(new BigInt64Array(bytes)),
    );
  }

  private sum(nanoseconds: BigInt64Array): PassTimings {
    const timings: PassTimings = {};
    this.labels.forEach((label, i) => {
      const elapsed = Math.max(Number(nanoseconds[i * 2 + 1] - nanoseconds[i * 2]), 0);
      timings[label] = (timings[label] ?? 0) + elapsed / 1e6;
    });
    return timings;
  }
}
