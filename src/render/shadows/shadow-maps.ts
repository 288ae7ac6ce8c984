import { viewOf } from '../../gpu/bind-groups.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Recorder } from '../../gpu/recorder.js';
import type { FieldValues } from '../../gpu/struct.js';
import { BufferUsage, TextureUsage } from '../../gpu/usage.js';
import { MAX_SHADOW_FACES } from '../../scene/lights/layout.js';
import { CullingMemory } from '../culling-memory.js';
import { ShadowJob, ShadowMap } from './layout.js';

/** What something was last made from, unless that frame was aborted. */
class Stamp {
  private last: { key: unknown[]; recorder: Recorder } | undefined;

  /** Returns whether the key is new. */
  renew({ recorder }: Gpu, key: unknown[]): boolean {
    const { last } = this;
    const isNew = !last || last.recorder.aborted || key.some((part, i) => part !== last.key[i]);
    if (isNew) this.last = { key, recorder };
    return isNew;
  }
}

const job = { u32: new Uint32Array(ShadowJob.words), f32: new Float32Array(0) };
job.f32 = new Float32Array(job.u32.buffer);

/** Some square shadow maps, the records that say where each looks, and what drawing them keeps. */
export class ShadowMaps {
  readonly texture: GPUTexture;
  readonly view: GPUTextureView;
  readonly records: GPUBuffer;
  readonly job: GPUBuffer;
  readonly memory: CullingMemory;
  /** Of their directions and detail, of the scene in them, and of the camera that they are fitted to. */
  readonly stamps = { light: new Stamp(), scene: new Stamp(), camera: new Stamp() };

  constructor(
    private readonly gpu: Gpu,
    readonly label: string,
    readonly side: number,
    readonly count: number,
  ) {
    const { resources } = gpu;
    const { UNIFORM, STORAGE, COPY_SRC, COPY_DST } = BufferUsage;
    const usage = TextureUsage.TEXTURE_BINDING | TextureUsage.STORAGE_BINDING;
    this.texture = resources.target(resources.texture({ label, size: [side, side, count], format: 'r32uint', usage }));
    this.view = viewOf(this.texture, 0, '2d-array');
    // The last batch can reach past the last map.
    const size = ShadowMap.words * 4 * MAX_SHADOW_FACES * 2;
    this.records = resources.buffer({ label, size, usage: UNIFORM | STORAGE | COPY_SRC | COPY_DST });
    this.job = resources.buffer({ label, size: ShadowJob.words * 4, usage: UNIFORM | COPY_DST });
    this.memory = new CullingMemory(gpu);
  }

  /** Marks all as not used, so that none is kept. */
  forget(): void {
    this.gpu.recorder.encoder.clearBuffer(this.records);
  }

  startJob(fields: FieldValues<keyof typeof ShadowJob.at>): void {
    ShadowJob.write(job, 0, { count: this.count, side: this.side, ...fields });
    this.gpu.recorder.upload(this.job, 0, job.u32);
  }

  dispose(): void {
    for (const resource of [this.texture, this.records, this.job]) this.gpu.frames.retire(resource);
    this.memory.dispose();
  }
}
