import type { PackedMesh } from '../geometry/pack.js';
import type { StoredMesh } from '../geometry/stored-mesh.js';
import type { Loader } from './loader.js';

export interface LodClient {
  takeLevels(packed: PackedMesh): void;
}

/** A batch is worth a message to a worker, and short enough that a load behind it does not wait long. */
const BATCH_WORDS = 100_000;

/** Has workers build meshes' levels of detail, while the meshes are drawn without. */
export class LodQueue {
  /** What each client waits for. A result for anything else is out of date. */
  private readonly wanted = new Map<LodClient, StoredMesh>();
  private readonly unsent = new Set<LodClient>();
  private readonly lanes = new Set<Promise<void>>();
  private failure: unknown;
  private gate: Promise<unknown> | undefined;

  constructor(
    private readonly loader: Loader,
    private readonly signal: AbortSignal,
  ) {}

  get pending(): number {
    return this.wanted.size;
  }

  add(client: LodClient, base: StoredMesh): void {
    this.wanted.set(client, base);
    this.unsent.add(client);
    if (this.lanes.size >= this.loader.workers) return;
    const lane: Promise<void> = this.work(() => this.lanes.delete(lane));
    this.lanes.add(lane);
  }

  /** Idle workers start on nothing until `work` has ended, since taking their results would slow it down. */
  waitFor(work: Promise<void>): Promise<void> {
    this.gate = Promise.allSettled([this.gate, work]).then(() => {});
    return work;
  }

  cancel(client: LodClient): void {
    this.wanted.delete(client);
    this.unsent.delete(client);
  }

  /** Rejects, once, if some levels could not be built. Those meshes are still drawn. */
  async settled(): Promise<void> {
    while (this.lanes.size > 0) await Promise.all(this.lanes);
    const { failure } = this;
    this.failure = undefined;
    if (failure) throw failure;
  }

  private async work(done: () => void): Promise<void> {
    // Lets the caller add its other meshes first, and start its first frame.
    await new Promise((resolve) => setTimeout(resolve));
    await this.gate;
    while (this.unsent.size > 0 && !this.signal.aborted) {
      const batch = this.takeBatch();
      try {
        const results = await this.loader.buildLevels([...batch.values()], this.signal);
        for (const [i, [client, base]] of [...batch].entries()) {
          if (this.wanted.get(client) === base) client.takeLevels(results[i]);
        }
      } catch (error) {
        this.failure ??= error;
      }
      for (const [client, base] of batch) if (this.wanted.get(client) === base) this.wanted.delete(client);
    }
    done();
  }

  private takeBatch(): Map<LodClient, StoredMesh> {
    const batch = new Map<LodClient, StoredMesh>();
    let size = 0;
    for (const client of this.unsent) {
      const base = this.wanted.get(client) as StoredMesh;
      batch.set(client, base);
      this.unsent.delete(client);
      size += base.length;
      if (size >= BATCH_WORDS) break;
    }
    return batch;
  }
}
