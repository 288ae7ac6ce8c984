import { BindGroups } from '../../gpu/bind-groups.js';
import type { Gpu } from '../../gpu/gpu.js';
import { type Lasting, lastingBuffer } from '../../gpu/lasting.js';
import type { ComputeProgram } from '../../gpu/program.js';
import type { FieldValues, Struct } from '../../gpu/struct.js';
import { BufferUsage } from '../../gpu/usage.js';
import type { GpuCount } from './inputs.js';

const MAX_GROUPS_ACROSS = 32768;

/** For `Kernel.dispatch`, whose workgroups come in rows. */
export const GROUP_INDEX = `fn groupIndex(group: vec3u) -> u32 { return group.y * ${MAX_GROUPS_ACROSS}u + group.x; }\n`;

/** Dispatches that bring part of a scene up to date, with the uniform `job` that tells them which. */
export class Kernel<Field extends string> {
  private readonly job: Lasting<GPUBuffer>;
  private readonly memory: { u32: Uint32Array; f32: Float32Array };
  private readonly bindGroups: BindGroups<string>;
  private lacksCount = false;

  constructor(
    private readonly gpu: Gpu,
    private readonly layout: Struct<Field>,
  ) {
    const bytes = new ArrayBuffer(layout.words * 4);
    this.memory = { u32: new Uint32Array(bytes), f32: new Float32Array(bytes) };
    const usage = BufferUsage.UNIFORM | BufferUsage.COPY_DST;
    this.job = lastingBuffer(gpu, { label: 'job', size: bytes.byteLength, usage });
    this.bindGroups = new BindGroups(gpu.pipelines);
  }

  /** Sends the job. `count` then overwrites one of its fields. */
  start(fields: FieldValues<Field>, count?: [Field, Required<GpuCount> | undefined]): void {
    const { recorder } = this.gpu;
    const { at } = this.layout;
    this.layout.write(this.memory, 0, fields);
    recorder.upload(this.job.value, 0, this.memory.u32);
    this.lacksCount = this.gpu.isLost(count?.[1]?.buffer);
    if (count?.[1] && !this.lacksCount)
      recorder.encoder.copyBufferToBuffer(count[1].buffer, count[1].offset, this.job.value, at[count[0]] * 4, 4);
  }

  /** Give the same `resources` to all the programs of a job. The last row can have workgroups past `groups`. */
  dispatch(program: ComputeProgram, resources: Record<string, GPUBindingResource>, groups: number): void {
    const { recorder, pipelines } = this.gpu;
    const [job, given] = [this.job.value, Object.values(resources)];
    // It waits for the user to give new ones.
    if (this.lacksCount || given.some((resource) => this.gpu.isLost(resource))) return;
    this.bindGroups.validate([job, ...given]);
    const group = this.bindGroups.get(program, 0, (name) => (name === 'job' ? job : resources[name]));
    const rows = Math.ceil(groups / MAX_GROUPS_ACROSS);
    if (groups > 0)
      recorder.dispatch(program.label, pipelines.compute(program, 0), group, Math.min(groups, MAX_GROUPS_ACROSS), rows);
  }

  dispose(): void {
    this.job.dispose();
  }
}
