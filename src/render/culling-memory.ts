import { BindGroups } from '../gpu/bind-groups.js';
import type { Gpu } from '../gpu/gpu.js';
import type { Size } from '../gpu/sizes.js';
import { BufferUsage } from '../gpu/usage.js';
import { COARSE_TEXELS, COUNTER_WORDS, MAX_BATCH_VIEWS, STAGE_COUNT, ViewUniform } from './layout.js';
import type { BindingName } from './pass.js';
import { type PyramidShape, pyramidShape } from './pyramid/pyramid.js';
import { DrawBundle } from './raster/object-draws.js';

const UNIFORM_ALIGNMENT = 256;

interface Pyramid extends Size, PyramidShape {
  buffer: GPUBuffer;
  coarse: GPUBufferBinding;
  fine: GPUBufferBinding;
}

/** What culling and rasterising a batch of views keep on the GPU from frame to frame. */
export class CullingMemory {
  /** Each value of `stage`, then the depth ranges, then each view's uniform. */
  readonly uniforms: GPUBuffer;
  readonly depthRangesAt = STAGE_COUNT * UNIFORM_ALIGNMENT;
  readonly viewsAt = this.depthRangesAt + UNIFORM_ALIGNMENT;
  readonly depthRanges: GPUBufferBinding;
  readonly views: GPUBufferBinding;
  readonly stages: GPUBufferBinding[];
  readonly counters: GPUBuffer;
  readonly bindGroups: BindGroups<BindingName>;
  readonly drawBundle: DrawBundle;
  pyramidBuilds = 0;
  private pyramid: Pyramid | undefined;

  constructor(protected readonly gpu: Gpu) {
    const { UNIFORM, STORAGE, INDIRECT, COPY_SRC, COPY_DST } = BufferUsage;
    const size = this.viewsAt + ViewUniform.words * 4 * MAX_BATCH_VIEWS;
    const buffer = gpu.resources.buffer({ label: 'view', size, usage: UNIFORM | COPY_DST, mappedAtCreation: true });
    const words = new Uint32Array(buffer.getMappedRange());
    this.stages = Array.from({ length: STAGE_COUNT }, (_, stage) => {
      words[(stage * UNIFORM_ALIGNMENT) / 4] = stage;
      return { buffer, offset: stage * UNIFORM_ALIGNMENT, size: 4 };
    });
    buffer.unmap();
    this.uniforms = buffer;
    this.depthRanges = { buffer, offset: this.depthRangesAt, size: UNIFORM_ALIGNMENT };
    this.views = { buffer, offset: this.viewsAt };
    const usage = STORAGE | INDIRECT | COPY_SRC | COPY_DST;
    this.counters = gpu.resources.buffer({ label: 'counters', size: COUNTER_WORDS * 4 * MAX_BATCH_VIEWS, usage });
    this.bindGroups = new BindGroups(gpu.pipelines);
    this.drawBundle = new DrawBundle(gpu);
  }

  pyramidFor({ width, height }: Size, views: number): Pyramid {
    if (this.pyramid?.width !== width || this.pyramid.height !== height || this.pyramid.levels.length !== views) {
      const shape = pyramidShape(width, height, views);
      const descriptor = { label: 'depth pyramid', size: shape.texels * 4, usage: BufferUsage.STORAGE };
      this.gpu.frames.retire(this.pyramid?.buffer);
      const buffer = this.gpu.resources.target(this.gpu.resources.buffer(descriptor));
      const parts = { coarse: { buffer, size: COARSE_TEXELS * 4 }, fine: { buffer, offset: COARSE_TEXELS * 4 } };
      this.pyramid = { width, height, ...shape, buffer, ...parts };
    }
    return this.pyramid;
  }

  dispose(): void {
    for (const buffer of [this.uniforms, this.counters, this.pyramid?.buffer]) this.gpu.frames.retire(buffer);
    this.drawBundle.dispose();
  }
}
