import { type ComputeProgram, reads } from '../../gpu/program.js';
import { BufferUsage } from '../../gpu/usage.js';
import { type GpuCount, isBuffer } from '../code/inputs.js';
import type { SceneBindings } from '../updater.js';
import fromBuffer from './from-buffer.wgsl';
import { InstanceSource, PLACING_BINDINGS, PLACING_WGSL } from './source.js';

export const fromMatrices: ComputeProgram = {
  label: 'place instances',
  bindings: { ...PLACING_BINDINGS, transforms: reads('array<array<vec4u, 4>>') },
  code: () => PLACING_WGSL + fromBuffer,
};

/**
 * Matrices in the user's buffer, which are read in every frame, or in the user's array. That goes to the GPU in one
 * copy, since any pass of the CPU over it would cost more.
 */
export class MatrixSource extends InstanceSource {
  readonly programs = [fromMatrices];
  private buffer: GPUBuffer | undefined;

  use(given: Float32Array | GPUBuffer, countFrom?: Required<GpuCount>): void {
    this.countFrom = countFrom;
    [this.buffer, this.matrices] = isBuffer(given) ? [given, undefined] : [undefined, given];
    this.isContinuous = isBuffer(given);
    this.invalidate();
  }

  protected record(scene: SceneBindings): void {
    const { recorder, scratch } = this.store.gpu;
    for (const { fields, instances, groups } of this.spans(scene)) {
      const { firstIndex, records } = fields;
      const transforms =
        this.buffer ?? scratch.buffer('transforms', records * 64, BufferUsage.STORAGE | BufferUsage.COPY_DST);
      if (this.matrices) {
        const { buffer, byteOffset } = this.matrices;
        recorder.upload(transforms, 0, new Uint32Array(buffer, byteOffset + firstIndex * 64, records * 16));
      }
      this.kernel.start({ ...fields, firstMatrix: this.buffer ? firstIndex : 0 }, ['count', this.countFrom]);
      this.kernel.dispatch(fromMatrices, { transforms, instances }, groups);
      scratch.release();
    }
  }
}
