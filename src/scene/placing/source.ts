import { uniform, writes } from '../../gpu/program.js';
import { defineStruct, wgslConstants } from '../../gpu/struct.js';
import type { GpuCount } from '../code/inputs.js';
import { Kernel } from '../code/kernel.js';
import { CHUNK_INSTANCES, TINT_BIAS } from '../layout.js';
import type { SceneStore } from '../store.js';
import transforms from '../transforms.wgsl';
import { type SceneBindings, Updater } from '../updater.js';
import writeInstance from './write-instance.wgsl';

const PLACE_GROUP_SIZE = 64;

const Job = defineStruct('Job', {
  /** In the chunk. */
  firstRecord: 'u32',
  records: 'u32',
  /** In the set. */
  firstIndex: 'u32',
  /** How many are shown. */
  count: 'u32',
  capacity: 'u32',
  firstMatrix: 'u32',
  /** Whether the matrices are instance records. */
  hasTints: 'u32',
  params: 'u32',
  /** The address of the state that all start with, or 0 once they have started. */
  firstState: 'u32',
  time: 'f32',
  deltaTime: 'f32',
});

export const PLACING_BINDINGS = { job: uniform('Job'), instances: writes('array<vec4u>') };
export const PLACING_WGSL = wgslConstants({ PLACE_GROUP_SIZE, TINT_BIAS }) + Job.wgsl + transforms + writeInstance;

/** The part of a set that lies in one chunk. */
export interface Span {
  fields: Record<'firstRecord' | 'records' | 'firstIndex' | 'count' | 'capacity', number>;
  instances: GPUBuffer;
  groups: number;
}

/** Places a set's instances on the GPU. */
export abstract class InstanceSource extends Updater {
  /** Where the CPU can see them. */
  matrices: Float32Array | undefined;
  protected readonly kernel: Kernel<keyof typeof Job.at>;

  constructor(
    store: SceneStore,
    private readonly first: number,
    protected readonly count: number,
    protected countFrom?: Required<GpuCount>,
  ) {
    super(store);
    this.kernel = this.own(new Kernel(store.gpu, Job));
  }

  protected spans(scene: SceneBindings): Generator<Span> {
    return spansOf(scene, this.first, this.count);
  }
}

export function* spansOf({ chunks }: SceneBindings, first: number, count: number): Generator<Span> {
  for (let firstIndex = 0, records = 0; firstIndex < count; firstIndex += records) {
    const firstRecord = (first + firstIndex) % CHUNK_INSTANCES;
    records = Math.min(count - firstIndex, CHUNK_INSTANCES - firstRecord);
    yield {
      fields: { firstRecord, records, firstIndex, count, capacity: count },
      instances: chunks[Math.floor((first + firstIndex) / CHUNK_INSTANCES)].instances,
      groups: Math.ceil(records / PLACE_GROUP_SIZE),
    };
  }
}
