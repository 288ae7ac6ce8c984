import { locateInFile } from '../errors.js';
import { type Bundle, bundle, unbundle } from '../formats/bundle.js';
import { Level } from '../geometry/layout.js';
import { joinSummaries } from '../geometry/lod/summary.js';
import type { FirstMesh } from '../geometry/pack.js';
import { regroup } from '../geometry/paged/loose.js';
import { type PageEntry, Piece } from '../geometry/paged/pages.js';
import { farthestOf, LEVELS_PER_STAGE, type Part, type Whole } from '../geometry/paged/stages.js';
import type { MeshNews } from './batches.js';
import type { Paged } from './mesh-tasks.js';
import type { WorkerPool } from './worker-pool.js';

/** Where the pages of a model go. */
export interface PageKeeper<Kept> {
  /** Whether it wants them as `encodePage` has them, and not as words. */
  encodes: boolean;
  keep(content: Uint32Array | Uint8Array, pieces: number): Kept | Promise<Kept>;
}

export interface BuiltMeshes<Kept> {
  meshes: FirstMesh[];
  pages: (PageEntry & { kept: Kept })[];
}

/** A job's result, and the pieces of its pages by their tier. */
type Done<Result> = { result: Result; pages: { tier: number; pieces: Uint32Array }[] };

/** So that a worker which finishes finds its next job waiting. */
const JOBS_PER_WORKER = 2;

/** Hands the meshes that a reader sends to the workers, and gathers what they make. */
export class MeshBuilder<Kept> {
  private readonly built: BuiltMeshes<Kept> = { meshes: [], pages: [] };
  private readonly work: Promise<unknown>[] = [];
  private readonly running = new Set<Promise<unknown>>();
  /** The first stage of the large mesh that is being sent. */
  private tiles: Promise<Done<Part>>[] = [];
  private jobs = 0;
  private failure: unknown;

  constructor(
    private readonly pool: WorkerPool,
    private readonly keeper: PageKeeper<Kept>,
    private readonly signal: AbortSignal,
    private readonly onItems: (items: number) => void,
  ) {}

  take(news: MeshNews): void {
    const { pool, signal } = this;
    if ('meshes' in news) {
      const { meshes, indices } = news;
      const packing = news.isPaged
        ? this.page((job) => pool.run('pageMeshes', { ...meshes, ...job, indices }, signal)).then(
            ({ result }) => result,
          )
        : pool.run('packMeshes', meshes, signal).then(unbundle);
      const placed = packing.then((list) => list.map((mesh, i) => (this.built.meshes[indices[i]] = mesh)));
      this.track(placed, indices.length);
    } else if ('tile' in news) {
      const { tile, whole, label } = news;
      const part = this.page((job) => pool.run('pageTile', { ...tile, ...job, whole }, signal));
      this.tiles.push(part);
      this.track(part, news.items, label);
    } else {
      const { tiled: whole, origin, label } = news;
      const placed = this.climb(whole, this.tiles).then((top) => (this.built.meshes[whole.index] = { ...top, origin }));
      this.tiles = [];
      this.track(placed, news.items, label);
    }
  }

  /** Resolves when the workers can use another job. Rejects if one has failed. */
  async room(): Promise<void> {
    while (!this.failure && this.running.size >= this.pool.size * JOBS_PER_WORKER) await Promise.race(this.running);
    if (this.failure) throw this.failure;
  }

  async finish(): Promise<BuiltMeshes<Kept>> {
    await Promise.all(this.work);
    this.built.pages.sort((a, b) => a.name - b.name);
    return this.built;
  }

  private track(work: Promise<unknown>, items: number, label?: string): void {
    const counted = work.then(
      () => this.onItems(items),
      (error) => Promise.reject(label === undefined ? error : locateInFile(label, error)),
    );
    const ended: Promise<unknown> = counted
      .catch((error) => (this.failure ??= error))
      .then(() => this.running.delete(ended));
    this.work.push(counted);
    this.running.add(ended);
  }

  private async page<Result>(
    run: (job: { job: number; encodes: boolean }) => Promise<Bundle<Paged<Result>>>,
  ): Promise<Done<Result>> {
    const { keeper } = this;
    const { result, pages } = unbundle(await run({ job: this.jobs++, encodes: keeper.encodes }));
    const keeping = pages.map(async ({ name, below, tier, content, pieces: view }) => {
      const pieces = view.slice();
      this.built.pages.push({ name, below, pieces, kept: await keeper.keep(content, pieces.length / Piece.words) });
      return { tier, pieces };
    });
    // The arrays of the result must not hold on to the pages' buffer.
    return { result: unbundle(bundle(result)), pages: await Promise.all(keeping) };
  }

  /** Runs a large mesh's stages after the first, and returns its top. */
  private async climb(whole: Whole, tiles: Promise<Done<Part>>[]): Promise<FirstMesh> {
    const { pool, signal } = this;
    const stages = [await Promise.all(tiles)];
    const nextGroups = () => {
      const loose = stages[stages.length - 1].flatMap(({ result }) => result.coarsest.splice(0));
      return regroup(loose, stages.length);
    };
    let groups = nextGroups();
    for (; groups.length > 1; groups = nextGroups()) {
      const stage = stages.length;
      const parts: Promise<Done<Part>>[] = [];
      for (const { clusters, overlaps } of groups) {
        parts.push(
          this.page((job) => pool.run('pageGroup', { ...bundle(clusters), ...job, whole, overlaps, stage }, signal)),
        );
        parts[parts.length - 1].catch(() => {});
        await pool.nextTask();
      }
      stages.push(await Promise.all(parts));
    }

    // From the coarsest: each level, as the jobs that have a part of it.
    const levels = stages
      .flatMap((jobs) =>
        Array.from({ length: LEVELS_PER_STAGE }, (_, tier) => ({
          tier,
          jobs: jobs.filter(({ result }) => tier < result.levels.length),
        })),
      )
      .filter(({ jobs }) => jobs.length > 0)
      .reverse();
    const finer = levels.map(({ tier, jobs }) => joinSummaries(jobs.map(({ result }) => result.levels[tier])));
    const reach = farthestOf(stages.flat().map(({ result }) => result));
    const { result: top } = await this.page((job) =>
      pool.run('pageTop', { ...bundle(groups[0].clusters), ...job, whole, finer, reach }, signal),
    );
    const all = top.pagedLevels as Uint32Array;
    let first = all[all.length - finer.length * Level.words + Level.at.firstCluster];
    for (const { tier, jobs } of levels) {
      for (const { result, pages } of jobs) {
        for (const { pieces } of pages.filter((page) => page.tier === tier))
          for (let row = 0; row < pieces.length; row += Piece.words) pieces[row + Piece.first] += first;
        first += result.levels[tier].clusters;
      }
    }
    return top;
  }
}
