// What a view does in each frame. While anything changes it draws live. At rest it gathers the environment's occlusion,
// then adds up samples, a slice of time in each frame, and then it is done.
import type { Gpu } from '../gpu/gpu.js';
import type { Recorder } from '../gpu/recorder.js';
import { latticeStep } from '../scene/environment/directions.js';
import type { SceneStore } from '../scene/store.js';
import { type BLENDS, Feature } from './layout.js';
import type { Shot } from './painting.js';
import type { Plan } from './plan.js';

/** One drawing of the scene. */
export interface Sample {
  kind: 'sample';
  /** Of the picture, in pixels to the right and up. */
  shift: readonly number[];
  /** How it goes into the mean. */
  blend: (typeof BLENDS)[number];
  /** Divides the error of the levels of detail. */
  detail: number;
  /** Varies the pattern of the ambient occlusion. */
  seed: number;
  /** How much the gathered occlusion counts, from 0 to 1. */
  gathered: number;
  /** How many samples the picture is refined with, or 0 in a live frame. */
  refined: number;
  /** Whether it must owe nothing to earlier frames. */
  isFinal: boolean;
  /** While pages are missing and the view moves, counts those frames from 1. */
  moves?: number;
}

export type Step = Sample | { kind: 'survey' } | { kind: 'gather'; index: number; count: number } | { kind: 'show' };

export const CENTERED: Sample = {
  kind: 'sample',
  shift: [0, 0],
  blend: 'replace',
  detail: 1,
  seed: 0,
  gathered: 0,
  refined: 0,
  isFinal: false,
};

/** Shuffled, since a motion of one step of the lattice in each frame would cancel the shifts. */
const TEMPORAL_ORDER = [6, 5, 0, 4, 2, 3, 7, 1];
const GATHERS_PER_SAMPLE = 2;
/** Refining resolves less than a pixel, and gets detail to match, up to this. */
const MAX_REFINED_DETAIL = 3;
/** Where it is watched, the gathered occlusion fades in over at least this many frames. */
const FADE_FRAMES = 8;
/** A slice of `view.refine`, which shows nothing in between. It is short enough for a system not to reset the GPU. */
const UNWATCHED_MS = 100;

/** A lattice within the pixel, in which each sample has its own row and column, and any few in a row are spread out. */
function shiftOf(order: number, count: number): number[] {
  const step = latticeStep(count);
  const index = (order * step) % count;
  return [(index + 0.5) / count - 0.5, (((index * step + (step >> 1)) % count) + 0.5) / count - 0.5];
}

function refinedDetail(samples: number): number {
  return Math.min(Math.sqrt(samples), MAX_REFINED_DETAIL);
}

function isSame(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

/** Compared by identity. */
function versionsOf({ heaps, lights, time }: SceneStore, { code, features }: Plan, { lighting }: Shot): unknown[] {
  const codeTime = code.shaders.some(({ surface, displace }) => surface?.readsTime || displace?.readsTime) && time;
  const environment = Object.getPrototypeOf(lighting.environment) === Object.prototype || lighting.environment;
  const shaders = [code.displacements, code.shaders.length, code.layerShaders.length];
  return [heaps.version, lights.version, codeTime, ...shaders, features, environment];
}

/** Compared by value, since many programs set their camera in every frame. */
function valuesOf({ camera, settings, area, lighting }: Shot): unknown[] {
  const { environment, ...light } = lighting;
  return [camera, area, settings, light, Object(environment).sky, Object(environment).ground];
}

export function isSameShot(a: Shot, b: Shot): boolean {
  const others = valuesOf(b);
  return valuesOf(a).every((value, i) => isSame(value, others[i]));
}

export class Progress {
  /** How many calls of `view.refine` are running. */
  waiters = 0;
  private last: { versions: unknown[]; shot: Shot; recorder: Recorder } | undefined;
  /** The steps of refining that are done. */
  private done = 0;
  private frames = 0;
  private moves = 0;
  /** Whether the picture is being refined from nothing, for `view.refine`. */
  isFresh = false;
  private isStarting = false;
  private stepMs = { gather: Infinity, sample: Infinity };

  constructor(private readonly store: SceneStore) {}

  /** Whether nothing is left to draw. */
  isFinal(plan: Plan, shot: Shot): boolean {
    return this.isAtRest(plan, shot) && this.isThrough(plan, shot);
  }

  /** Whether no step is left, if nothing changes. */
  isThrough(plan: Plan, shot: Shot): boolean {
    const { gathers, samples } = countSteps(plan, shot);
    const settling = plan.features & Feature.TEMPORAL && samples === 0 ? TEMPORAL_ORDER.length : 0;
    return this.done >= gathers + samples + settling;
  }

  /** Has the next frame start on the picture from nothing. */
  restart(): void {
    this.last = undefined;
    this.frames = 0;
    this.isStarting = true;
  }

  /** Call before the frame flushes the scene, and `noteDrawn` after. Steps that are never drawn count as a change. */
  nextSteps(plan: Plan, shot: Shot): Step[] {
    const { refine, refineMs } = shot.settings;
    const { isStarting } = this;
    const isWatched = this.waiters === 0;
    const { gathers, samples } = countSteps(plan, shot);
    const isAtRest = plan.keepsHistory && this.isAtRest(plan, shot);
    if (isAtRest && refine > 0 && this.done >= gathers + samples) return [{ kind: 'show' }];
    this.last = undefined;
    this.isStarting = false;
    if (!isAtRest) {
      this.done = 0;
      this.isFresh = !isWatched && samples > 0;
      this.stepMs = { gather: Infinity, sample: Infinity };
    }
    if (samples === 0) this.done++;
    // What keeps changing stays live, whoever waits for it to rest.
    if (samples === 0 || (!isAtRest && (isWatched || !isStarting))) return this.live(plan, shot, 0);

    const phase = this.done < gathers ? 'gather' : 'sample';
    const left = (phase === 'gather' ? gathers : gathers + samples) - this.done;
    const most = isWatched && phase === 'gather' ? Math.min(left, Math.ceil(gathers / FADE_FRAMES)) : left;
    const length = Math.min(Math.max(Math.floor((isWatched ? refineMs : UNWATCHED_MS) / this.stepMs[phase]), 1), most);
    const first = this.done;
    this.done += length;
    this.time(this.store.gpu, phase, length);
    if (phase === 'sample') return Array.from({ length }, (_, i) => this.refined(plan, first + i - gathers, samples));
    const steps = Array.from(
      { length },
      (_, i): Step =>
        first + i === 0 ? { kind: 'survey' } : { kind: 'gather', index: first + i - 1, count: gathers - 1 },
    );
    return [
      ...steps,
      ...(isWatched ? this.live(plan, shot, (this.done - 1) / (gathers - 1)) : [{ kind: 'show' } as const]),
    ];
  }

  /** In place of `nextSteps`, while pages are missing. A still view asks for the detail that refining will draw. */
  scoutingSteps(plan: Plan, shot: Shot, isStill: boolean): Step[] {
    const least = isStill ? refinedDetail(countSteps(plan, shot).samples) : 1;
    const moves = isStill ? undefined : ++this.moves;
    this.last = undefined;
    this.done = 0;
    this.isFresh = false;
    this.stepMs = { gather: Infinity, sample: Infinity };
    return this.live(plan, shot, 0).map((sample) => ({ ...sample, detail: Math.max(sample.detail, least), moves }));
  }

  noteDrawn(plan: Plan, shot: Shot): void {
    this.last = { versions: versionsOf(this.store, plan, shot), shot, recorder: this.store.gpu.recorder };
  }

  private isAtRest(plan: Plan, shot: Shot): boolean {
    const { last, store } = this;
    if (!last || last.recorder.aborted || store.isChanging) return false;
    // Nothing tells when a user's buffer is written.
    if (store.holds === 0 && plan.code.shaders.some(({ surface }) => surface?.buffers.size)) return false;
    return (
      versionsOf(store, plan, shot).every((version, i) => version === last.versions[i]) && isSameShot(shot, last.shot)
    );
  }

  private live({ features }: Plan, { settings: { samples } }: Shot, gathered: number): Sample[] {
    if (samples === 1 && !(features & Feature.TEMPORAL) && gathered === 0) return [CENTERED];
    if (features & Feature.TEMPORAL && samples === 1) {
      const seed = this.frames++;
      const shift = shiftOf(TEMPORAL_ORDER[seed % TEMPORAL_ORDER.length], TEMPORAL_ORDER.length);
      return [{ ...CENTERED, shift, blend: 'temporal', seed: seed % 64, gathered }];
    }
    return Array.from({ length: samples }, (_, seed) => ({
      ...CENTERED,
      shift: shiftOf(seed, samples),
      blend: seed > 0 ? 'add' : 'replace',
      detail: Math.sqrt(samples),
      seed,
      gathered,
    }));
  }

  private refined({ features }: Plan, index: number, count: number): Sample {
    const start = !this.isFresh && features & Feature.TEMPORAL ? 'settle' : 'replace';
    return {
      kind: 'sample',
      shift: shiftOf(index, count),
      blend: index > 0 ? 'add' : start,
      detail: refinedDetail(count),
      seed: index,
      gathered: Number((features & Feature.OCCLUSION) !== 0),
      refined: count,
      isFinal: this.isFresh,
    };
  }

  /** Without timestamps, a frame's time runs from when it was recorded, or the one before it was done, to its fence. */
  private time({ frames }: Gpu, phase: 'gather' | 'sample', steps: number): void {
    const { stepMs } = this;
    const recorded = performance.now();
    const passedAt = (fence: number) => frames.passed(fence).then(() => performance.now());
    const before = frames.completed === frames.ended ? recorded : passedAt(frames.ended);
    Promise.all([before, passedAt(frames.current)]).then(
      ([start, end]) => {
        // Fences that are reported together make a frame look free, so a slice at most doubles.
        const least = Number.isFinite(stepMs[phase]) ? stepMs[phase] / 2 : (end - recorded) / steps;
        stepMs[phase] = Math.max((end - start) / steps, least);
      },
      // The frame was aborted, and says nothing.
      () => {},
    );
  }
}

function countSteps({ features, keepsHistory }: Plan, { settings }: Shot): { gathers: number; samples: number } {
  const refine = keepsHistory ? settings.refine : 0;
  const gathers = features & Feature.OCCLUSION && refine > 0 ? 1 + refine * GATHERS_PER_SAMPLE : 0;
  return { gathers, samples: features & Feature.TEMPORAL || settings.samples > 1 ? refine : Math.min(gathers, 1) };
}
