import type { Gpu } from '../../gpu/gpu.js';
import { TextureUsage } from '../../gpu/usage.js';
import { LAYER_SIZE } from './layout.js';
import type { PageTable } from './page-table.js';
import { type Cell, originOf } from './shelves.js';

export interface AtlasBindings {
  atlas: GPUTextureView;
  /** The same texels, decoded from sRGB before they are filtered. */
  srgbAtlas: GPUTextureView;
  atlasSampler: GPUSampler;
}

/** The atlas at one size. */
export class AtlasTexture {
  readonly texture: GPUTexture;
  readonly bindings: AtlasBindings;

  constructor(
    private readonly gpu: Gpu,
    readonly layers: number,
  ) {
    const { TEXTURE_BINDING, STORAGE_BINDING, COPY_SRC, COPY_DST } = TextureUsage;
    this.texture = gpu.resources.texture({
      label: 'texture atlas',
      size: layers > 0 ? [LAYER_SIZE, LAYER_SIZE, layers] : [1, 1, 1],
      format: 'rgba8unorm',
      viewFormats: ['rgba8unorm-srgb'],
      usage: TEXTURE_BINDING | STORAGE_BINDING | COPY_SRC | COPY_DST,
    });
    this.bindings = {
      atlas: this.texture.createView({ dimension: '2d-array' }),
      srgbAtlas: this.texture.createView({ dimension: '2d-array', format: 'rgba8unorm-srgb', usage: TEXTURE_BINDING }),
      atlasSampler: gpu.device.createSampler({ label: 'atlas', magFilter: 'linear', minFilter: 'linear' }),
    };
  }

  /** Records a copy of what `old` has in the cells `before`, to where they are `now`. */
  takeOver(old: AtlasTexture, before: PageTable['placed'], now: PageTable['placed']): void {
    const kept = Math.min(old.layers, this.layers);
    if (before === now) {
      if (kept > 0) this.copy({ texture: old.texture }, [0, 0, 0], [LAYER_SIZE, LAYER_SIZE, kept]);
      return;
    }
    for (const [entry, { cell }] of now) {
      const from = before.get(entry)?.cell as Cell;
      // One in a layer that it never had is yet to be filled.
      if (from.shelf.layer >= old.layers) continue;
      const { width, height } = cell.shelf;
      this.copy({ texture: old.texture, origin: originOf(from) }, originOf(cell), [width, height]);
    }
  }

  copy(source: GPUTexelCopyTextureInfo, origin: number[], size: number[]): void {
    const { texture } = this;
    this.gpu.recorder.transfer(({ encoder }) => encoder.copyTextureToTexture(source, { texture, origin }, size));
  }
}
