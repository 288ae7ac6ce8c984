import type { Gpu } from '../gpu/gpu.js';
import type { Recorder } from '../gpu/recorder.js';
import type { Projection } from './camera.js';
import { CullingMemory } from './culling-memory.js';

interface Disposable {
  dispose(): void;
}

/** What the mean of a view's samples is a picture of. */
export interface History {
  /** Which of the two means is the last. */
  parity: number;
  last?: { projection: Projection; version: number; time: number; recorder: Recorder };
}

/** All that a view keeps on the GPU from frame to frame. All else is scratch. */
export class ViewMemory extends CullingMemory {
  /** The cameras that the pyramids were last made with. */
  previous: Projection[] = [];
  /** Whose counters these are: the memory of each view in the last batch. */
  members: ViewMemory[] = [];
  /** What shading last wrote to. */
  picture: GPUTextureView | undefined;
  /** Whether it has ever gathered occlusion. */
  hasRested = false;
  readonly history: History = { parity: 0 };
  private readonly kept = new Map<string, { key: unknown; item: Disposable }>();

  /** What `create` made under this name, until the key changes. A key that is false frees it. */
  keep<T extends Disposable>(name: string, key: unknown, create: (gpu: Gpu) => T): T | undefined {
    const old = this.kept.get(name);
    if (old && old.key === key) return old.item as T;
    old?.item.dispose();
    this.kept.delete(name);
    if (!key) return undefined;
    const item = create(this.gpu);
    this.kept.set(name, { key, item });
    return item;
  }

  get keepsAnything(): boolean {
    return this.kept.size > 0;
  }

  override dispose(): void {
    super.dispose();
    for (const { item } of this.kept.values()) item.dispose();
    this.kept.clear();
    this.members = [];
  }
}
