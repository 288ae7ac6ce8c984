import { viewOf } from '../../gpu/bind-groups.js';
import type { Gpu } from '../../gpu/gpu.js';
import { TextureUsage } from '../../gpu/usage.js';
import { WANTS_WIDTH } from './layout.js';

/** A texel for each page's number, which sampling sets. It is a texture since shading has no buffer to spare. */
export class Wants {
  private texture: GPUTexture | undefined;

  constructor(private readonly gpu: Gpu) {}

  get view(): GPUTextureView | undefined {
    return this.texture && viewOf(this.texture);
  }

  get bytes(): number {
    return WANTS_WIDTH * (this.texture?.height ?? 0) * 4;
  }

  resize(numbers: number): void {
    const rows = Math.ceil(numbers / WANTS_WIDTH);
    if (rows === (this.texture?.height ?? 0)) return;
    const { STORAGE_BINDING, COPY_SRC, RENDER_ATTACHMENT } = TextureUsage;
    const usage = STORAGE_BINDING | COPY_SRC | RENDER_ATTACHMENT;
    const size = [WANTS_WIDTH, rows];
    this.gpu.frames.retire(this.texture);
    this.texture =
      rows > 0 ? this.gpu.resources.texture({ label: 'wanted pages', size, format: 'r32uint', usage }) : undefined;
  }

  /** Records a copy of them, and clears them. */
  take(into: GPUBuffer): void {
    const { encoder } = this.gpu.recorder;
    const texture = this.texture as GPUTexture;
    const size = [WANTS_WIDTH, texture.height];
    encoder.copyTextureToBuffer({ texture }, { buffer: into, bytesPerRow: WANTS_WIDTH * 4 }, size);
    encoder.beginRenderPass({ colorAttachments: [{ view: viewOf(texture), loadOp: 'clear', storeOp: 'store' }] }).end();
  }
}
