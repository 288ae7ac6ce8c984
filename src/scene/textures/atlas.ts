import type { Gpu } from '../../gpu/gpu.js';
import { BufferUsage, TextureUsage } from '../../gpu/usage.js';
import { LAYER_SIZE, MAX_LAYERS } from './layout.js';
import { Shelves } from './shelves.js';
import { recordPaging, type Staged } from './staging.js';

export interface AtlasBindings {
  atlas: GPUTextureView;
  /** The same texels, decoded from sRGB before they are filtered. */
  srgbAtlas: GPUTextureView;
  atlasSampler: GPUSampler;
}

const UNIFORM_STRIDE = 256;

/** The array texture that holds a scene's pages. It follows the number of layers in use, up and down. */
export class Atlas {
  readonly shelves = new Shelves();
  /** Images that wait for the next frame, by their texture's address. */
  private readonly pending = new Map<number, Staged>();
  private current: { texture: GPUTexture; layers: number; bindings: AtlasBindings } | undefined;

  constructor(private readonly gpu: Gpu) {}

  queue(address: number, staged: Staged): void {
    this.pending.set(address, staged);
  }

  cancel(address: number): void {
    this.gpu.frames.retire(this.pending.get(address)?.texture);
    this.pending.delete(address);
  }

  /** Writes the pending images' pages. `tables` must be up to date. */
  flush(tables: GPUBuffer): AtlasBindings {
    const needed = this.shelves.layerCount;
    const layers = this.current?.layers ?? 0;
    if (!this.current || needed > layers || needed * 2 < layers) {
      this.current = this.replace(
        needed > layers ? Math.min(Math.max(needed, Math.floor(layers * 1.25)), MAX_LAYERS) : needed,
      );
    }
    if (this.pending.size > 0) this.fill(tables, this.current.bindings.atlas);
    return this.current.bindings;
  }

  dispose(): void {
    for (const address of this.pending.keys()) this.cancel(address);
    this.gpu.frames.retire(this.current?.texture);
  }

  private fill(tables: GPUBuffer, atlas: GPUTextureView): void {
    const { gpu } = this;
    const addresses = new Uint32Array((this.pending.size * UNIFORM_STRIDE) / 4);
    const usage = BufferUsage.UNIFORM | BufferUsage.COPY_DST;
    const buffer = gpu.resources.buffer({ label: 'texture addresses', size: addresses.byteLength, usage });
    const jobs = [...this.pending];
    for (const [i, [address]] of jobs.entries()) addresses[(i * UNIFORM_STRIDE) / 4] = address;
    gpu.recorder.upload(buffer, 0, addresses);
    for (const [i, [address, staged]] of jobs.entries()) {
      const bindings = { address: { buffer, offset: i * UNIFORM_STRIDE, size: 4 }, tables, atlas };
      gpu.recorder.transfer((recorder) => recordPaging(gpu, recorder, staged, bindings));
      gpu.recorder.uploadBytes += staged.bytes;
      this.cancel(address);
    }
    gpu.frames.retire(buffer);
  }

  private replace(layers: number) {
    const { device, resources, recorder, frames } = this.gpu;
    const { TEXTURE_BINDING, STORAGE_BINDING, COPY_SRC, COPY_DST } = TextureUsage;
    const texture = resources.texture({
      label: 'texture atlas',
      size: layers > 0 ? [LAYER_SIZE, LAYER_SIZE, layers] : [1, 1, 1],
      format: 'rgba8unorm',
      viewFormats: ['rgba8unorm-srgb'],
      usage: TEXTURE_BINDING | STORAGE_BINDING | COPY_SRC | COPY_DST,
    });
    const old = this.current;
    const kept = Math.min(old?.layers ?? 0, layers);
    if (old && kept > 0) {
      const size = [LAYER_SIZE, LAYER_SIZE, kept];
      recorder.transfer(({ encoder }) => encoder.copyTextureToTexture({ texture: old.texture }, { texture }, size));
    }
    frames.retire(old?.texture);
    const bindings = {
      atlas: texture.createView({ dimension: '2d-array' }),
      srgbAtlas: texture.createView({ dimension: '2d-array', format: 'rgba8unorm-srgb', usage: TEXTURE_BINDING }),
      atlasSampler: device.createSampler({ label: 'atlas', magFilter: 'linear', minFilter: 'linear' }),
    };
    return { texture, layers, bindings };
  }
}
