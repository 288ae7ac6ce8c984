import type { Gpu } from '../../gpu/gpu.js';
import { type ComputeProgram, reads, uniform, writes } from '../../gpu/program.js';
import { defineStruct, wgslConstants } from '../../gpu/struct.js';
import { BufferUsage } from '../../gpu/usage.js';
import type { Chunk } from '../heaps.js';
import { CHUNK_INSTANCES } from '../layout.js';
import source from './place.wgsl';

const PLACE_GROUP_SIZE = 64;
const Job = defineStruct('Job', { firstRecord: 'u32', count: 'u32' });

const program: ComputeProgram<'job' | 'transforms' | 'instances'> = {
  label: 'place instances',
  bindings: { job: uniform('Job'), transforms: reads('array<mat4x4f>'), instances: writes('array<vec4u>') },
  code: () => wgslConstants({ PLACE_GROUP_SIZE }) + Job.wgsl + source,
};

/** Matrices that go from the user's array to the GPU in one copy. Any pass of the CPU over them costs more than that. */
export class ArraySource {
  isStale = true;

  constructor(
    private readonly gpu: Gpu,
    private readonly first: number,
    readonly matrices: Float32Array,
  ) {}

  record(chunks: Chunk[]): void {
    const { gpu, matrices } = this;
    const { recorder, scratch, pipelines } = gpu;
    this.isStale = false;
    for (let done = 0, count = 0; done < matrices.length / 16; done += count) {
      const firstRecord = (this.first + done) % CHUNK_INSTANCES;
      count = Math.min(matrices.length / 16 - done, CHUNK_INSTANCES - firstRecord);
      const job = scratch.buffer('placing job', Job.words * 4, BufferUsage.UNIFORM | BufferUsage.COPY_DST);
      const transforms = scratch.buffer('transforms', count * 64, BufferUsage.STORAGE | BufferUsage.COPY_DST);
      const { instances } = chunks[Math.floor((this.first + done) / CHUNK_INSTANCES)];
      const group = pipelines.bindGroup(program, { job, transforms, instances });
      const groups = Math.ceil(count / PLACE_GROUP_SIZE);
      recorder.upload(job, 0, Uint32Array.of(firstRecord, count));
      recorder.upload(transforms, 0, new Uint32Array(matrices.buffer, matrices.byteOffset + done * 64, count * 16));
      recorder.transfer((now) => now.dispatch(program.label, pipelines.compute(program, 0), group, groups));
      scratch.release();
    }
  }
}
