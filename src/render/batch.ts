// Small views are bound by the latency of each dispatch, and not by its work. So views that are alike share their
// dispatches, each as one layer of workgroups.
import type { SceneStore } from '../scene/store.js';
import { Feature, MAX_BATCH_VIEWS, NEEDS_DEPTHS } from './layout.js';
import type { Shot } from './painting.js';
import type { Plan } from './plan.js';
import type { Step } from './progress.js';
import type { ViewMemory } from './view-memory.js';

/** A batch needs each list once for each view. These bounds keep all within a default binding. */
const MAX_BATCH_PIXELS = 2 ** 23;
const MAX_BATCH_CLUSTERS = 2 ** 20;

/** One view's part in a frame. */
export interface Job {
  store: SceneStore;
  memory: ViewMemory;
  plan: Plan;
  shot: Shot;
  steps: Step[];
  /** Whether the frame ends by compositing, where the target needs that. */
  composites: boolean;
}

/** Splits jobs into batches, and keeps their order. */
export function batchesOf<T extends Job>(jobs: T[]): T[][] {
  const batches: T[][] = [];
  for (const job of jobs) {
    const last = batches.at(-1);
    if (last && hasRoom(last) && last.every((other) => fitTogether(other, job))) last.push(job);
    else batches.push([job]);
  }
  return batches;
}

function hasRoom(batch: Job[]): boolean {
  const [{ store, shot }] = batch;
  const views = batch.length + 1;
  const clusters = Math.max(store.totals.all.clusters, store.instances.end);
  return (
    views <= MAX_BATCH_VIEWS &&
    views * shot.area.width * shot.area.height <= MAX_BATCH_PIXELS &&
    views * clusters <= MAX_BATCH_CLUSTERS
  );
}

/** A render pass, or a pass that an effect needs, serves one view. */
function isBatchable({ plan, shot }: Job): boolean {
  return !plan.hardware && !shot.frozen && !(plan.features & (NEEDS_DEPTHS | Feature.POST | Feature.SECTIONS));
}

function fitTogether(a: Job, b: Job): boolean {
  const [first, second] = [a.shot.area, b.shot.area];
  const overlap = Math.abs(first.x - second.x) < first.width && Math.abs(first.y - second.y) < first.height;
  return (
    isBatchable(a) &&
    isBatchable(b) &&
    a.store === b.store &&
    a.shot.surface.target === b.shot.surface.target &&
    first.width === second.width &&
    first.height === second.height &&
    !overlap &&
    (Object.keys(a.plan) as (keyof Plan)[]).every((name) => name === 'code' || a.plan[name] === b.plan[name])
  );
}
