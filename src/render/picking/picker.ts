// A pick is a view of its own, of a few pixels, through the same culling and rasterisers as the picture. So it agrees
// with that in all that hides or cuts, and serves a view that is at rest and draws nothing.
import { vec3d } from 'wgpu-matrix';
import { checkChoice, checkNumber } from '../../check.js';
import type { Vec3 } from '../../geometry/bounds.js';
import type { Size } from '../../gpu/sizes.js';
import { describe, type Found, type ObjectInfo, ownersOf } from '../../scene/owners.js';
import type { SceneStore } from '../../scene/store.js';
import { project } from '../camera.js';
import { drawDepths, overChunks } from '../frame.js';
import { Painting, type Shot } from '../painting.js';
import { type Plan, planForPicking, THROUGH, type Tuning, vertexPassesOf } from '../plan.js';
import { CENTERED } from '../progress.js';
import type { Viewport } from '../target/target.js';
import { ViewMemory } from '../view-memory.js';
import { HitRecord, pickPixels } from './pass.js';

export interface PickOptions {
  /** What to look through. Default 'xray'; 'transparent' is glass and blended things too. */
  through?: keyof typeof THROUGH;
}

export interface Hit extends Found, ObjectInfo {
  /** In the world, as are the rest. */
  point: Vec3;
  /** Of the triangle or the cap, on the side that is seen. */
  normal: Vec3;
  /** The corners of the triangle. A cap has none. */
  triangle: [Vec3, Vec3, Vec3] | undefined;
  /** From the eye. */
  distance: number;
}

/** One pixel can afford far more detail. This is the most by which a frame falls back if its lists are full. */
const POINT_DETAIL = 32;

/** Calls `record` in the open frame, or else in a frame of its own. */
type Read = <T>(record: () => Promise<T>) => Promise<T>;

export class Picker {
  private memory: ViewMemory | undefined;

  constructor(
    private readonly store: SceneStore,
    private readonly tuning: Tuning,
    private readonly read: Read,
  ) {}

  async point(shot: Shot, x: number, y: number, options?: PickOptions): Promise<Hit | undefined> {
    const area = { x: Math.floor(checkNumber('x', x)), y: Math.floor(checkNumber('y', y)), width: 1, height: 1 };
    const { found, words } = await this.pick(shot, area, POINT_DETAIL, options);
    if (found.length === 0) return undefined;
    const { eye } = project(shot.camera, shot.area, CENTERED.shift);
    const vector = (name: keyof typeof HitRecord.at) => [...words.subarray(HitRecord.at[name]).subarray(0, 3)] as Vec3;
    const [point, a, b, c] = (['point', 'a', 'b', 'c'] as const).map(
      (name) => [...vec3d.add(eye, vector(name))] as Vec3,
    );
    return {
      ...found[0],
      ...describe(this.store, found[0]),
      point,
      normal: vector('normal'),
      triangle: words[HitRecord.at.isCap] === 0 ? [a, b, c] : undefined,
      distance: vec3d.distance(point, shot.camera.eye),
    };
  }

  /** A negative width or height reaches back from the corner, as a drag does. */
  async rectangle(shot: Shot, area: Viewport, options?: PickOptions): Promise<Found[]> {
    const span = (start: 'x' | 'y', length: keyof Size) => {
      const ends = [checkNumber(start, area?.[start]), area[start] + checkNumber(length, area[length])];
      return [Math.floor(Math.min(...ends)), Math.ceil(Math.max(...ends))];
    };
    const [[x, right], [y, bottom]] = [span('x', 'width'), span('y', 'height')];
    return (await this.pick(shot, { x, y, width: right - x, height: bottom - y }, 1, options)).found;
  }

  dispose(): void {
    this.memory?.dispose();
    this.memory = undefined;
  }

  private async pick(shot: Shot, wanted: Viewport, detail: number, { through = 'xray' }: PickOptions = {}) {
    const { store } = this;
    checkChoice('through', through, Object.keys(THROUGH));
    const area = overlapOf(wanted, shot.area);
    let picked = { instances: [] as number[], words: new Float32Array(0), version: 0 };
    if (area.width > 0 && area.height > 0) {
      const cropped = { ...shot, frozen: undefined, area, whole: shot.area };
      const plan = () => planForPicking(store, shot, this.tuning, detail, through);
      // In a host's open frame the pick must be recorded now.
      if (!store.gpu.recording) await this.prepare(plan());
      picked = await this.read(() => this.record(cropped, plan()));
    }
    store.check();
    return { found: ownersOf(store, picked.instances, picked.version), words: picked.words };
  }

  private prepare(plan: Plan): Promise<unknown> {
    const { gpu } = this.store;
    const { displacements } = plan.code;
    const passes = [...vertexPassesOf(gpu, plan), [pickPixels, plan.features & pickPixels.features] as const];
    return Promise.all(passes.map(([pass, variant]) => gpu.pipelines.prepare(displacements.into(pass), variant)));
  }

  private record(shot: Shot, plan: Plan) {
    const { store } = this;
    const { gpu } = store;
    store.check();
    this.memory ??= new ViewMemory(gpu);
    const size = (HitRecord.words + shot.area.width * shot.area.height) * 4;
    const { version } = store.nodes;
    // A pick must not take a simulation a step on.
    store.holds++;
    try {
      const painting = new Painting([{ store, memory: this.memory, plan, shot, steps: [], composites: false }]);
      const picked = painting.targets.bindings.picked as GPUBuffer;
      painting.startSample(CENTERED);
      drawDepths(painting);
      overChunks(painting, () => painting.overPixels(plan.code.displacements.into(pickPixels), 0));
      return gpu.readbacks.read(
        size,
        (into) => gpu.recorder.encoder.copyBufferToBuffer(picked, 0, into, 0, size),
        (bytes) => ({
          instances: distinct(new Uint32Array(bytes, HitRecord.words * 4)),
          words: new Float32Array(bytes.slice(0, HitRecord.words * 4)),
          version,
        }),
      );
    } finally {
      store.holds--;
      gpu.scratch.release();
    }
  }
}

function overlapOf(a: Viewport, b: Viewport): Viewport {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  return {
    x,
    y,
    width: Math.min(a.x + a.width, b.x + b.width) - x,
    height: Math.min(a.y + a.height, b.y + b.height) - y,
  };
}

/** The instances that pixels show, in order. */
function distinct(pixels: Uint32Array): number[] {
  const seen = new Set<number>();
  for (let i = 0; i < pixels.length; i++) if (pixels[i] !== 0 && pixels[i] !== pixels[i - 1]) seen.add(pixels[i] - 1);
  return [...Uint32Array.from(seen).sort()];
}
