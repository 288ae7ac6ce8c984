// The GPU's side of a heap. Each mirror holds one stretch of it.
import type { Range } from './dirty-ranges.js';
import type { Gpu } from './gpu.js';
import { scatter } from './scatter.js';
import { BufferUsage, TextureUsage } from './usage.js';

export const QUAD_BYTES = 16;

export interface Mirror<T> {
  /** Takes on the size of `words`, and uploads the given ranges of quads, in the open frame. */
  sync(words: Uint32Array, changed: Range[]): T;
  dispose(): void;
}

/** Up to this many ranges are copied one by one. Past it, those shorter than `SHORT_QUADS` are scattered. */
const MAX_COPIES = 32;
const SHORT_QUADS = 256;

export class BufferMirror implements Mirror<GPUBuffer> {
  private buffer: GPUBuffer | undefined;

  constructor(
    private readonly gpu: Gpu,
    private readonly label: string,
  ) {}

  sync(words: Uint32Array, changed: Range[]): GPUBuffer {
    const buffer = this.buffer?.size === words.byteLength ? this.buffer : this.replace(words.byteLength);
    const isShort = ({ start, end }: Range) => changed.length > MAX_COPIES && end - start < SHORT_QUADS;
    for (const { start, end } of changed.filter((range) => !isShort(range))) {
      this.gpu.recorder.upload(buffer, start * QUAD_BYTES, words.subarray(start * 4, end * 4));
    }
    scatter(this.gpu, buffer, words, changed.filter(isShort));
    return buffer;
  }

  dispose(): void {
    this.gpu.frames.retire(this.buffer);
    this.buffer = undefined;
  }

  private replace(size: number): GPUBuffer {
    const old = this.buffer;
    const usage = BufferUsage.STORAGE | BufferUsage.COPY_DST | BufferUsage.COPY_SRC;
    const buffer = this.gpu.resources.buffer({ label: this.label, size, usage });
    if (old)
      this.gpu.recorder.transfer(({ encoder }) =>
        encoder.copyBufferToBuffer(old, 0, buffer, 0, Math.min(old.size, size)),
      );
    this.dispose();
    this.buffer = buffer;
    return buffer;
  }
}

/** The longest side of a texture that every device allows. */
export const TEXTURE_ROW_QUADS = 8192;
export const MAX_TEXTURE_QUADS = TEXTURE_ROW_QUADS ** 2;
const ROWS_PER_UPLOAD = 64;

/** Holds quads as the texels of a texture, row by row: a gibibyte that takes none of a stage's few buffer bindings. */
export class TextureMirror implements Mirror<GPUTexture> {
  private texture: GPUTexture | undefined;

  constructor(
    private readonly gpu: Gpu,
    private readonly label: string,
  ) {}

  /** `words` must be whole rows. */
  sync(words: Uint32Array, changed: Range[]): GPUTexture {
    const rows = words.length / 4 / TEXTURE_ROW_QUADS;
    const size = rows > 0 ? [TEXTURE_ROW_QUADS, rows] : [1, 1];
    const texture =
      this.texture?.width === size[0] && this.texture.height === size[1] ? this.texture : this.replace(size);
    let done = 0;
    for (const { start, end } of changed) {
      const last = Math.ceil(end / TEXTURE_ROW_QUADS);
      for (let row = Math.max(Math.floor(start / TEXTURE_ROW_QUADS), done); row < last; row = done) {
        done = Math.min(row + ROWS_PER_UPLOAD, last);
        this.gpu.recorder.uploadRows(
          texture,
          row,
          done - row,
          words.subarray(row * TEXTURE_ROW_QUADS * 4, done * TEXTURE_ROW_QUADS * 4),
        );
      }
    }
    return texture;
  }

  dispose(): void {
    this.gpu.frames.retire(this.texture);
    this.texture = undefined;
  }

  private replace(size: number[]): GPUTexture {
    const old = this.texture;
    // Dawn zeroes any other texture from a buffer of its size, which can be past the device's limit.
    const { TEXTURE_BINDING, COPY_DST, COPY_SRC, RENDER_ATTACHMENT } = TextureUsage;
    const usage = TEXTURE_BINDING | COPY_DST | COPY_SRC | RENDER_ATTACHMENT;
    const texture = this.gpu.resources.texture({ label: this.label, size, format: 'rgba32uint', usage });
    if (old) {
      const kept = [Math.min(old.width, texture.width), Math.min(old.height, texture.height)];
      this.gpu.recorder.transfer(({ encoder }) => encoder.copyTextureToTexture({ texture: old }, { texture }, kept));
    }
    this.dispose();
    this.texture = texture;
    return texture;
  }
}
