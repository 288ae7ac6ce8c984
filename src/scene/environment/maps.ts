import { PATCHES, type Panorama } from '../../formats/panorama.js';
import { levelSize } from '../../formats/tiles.js';
import { viewOf } from '../../gpu/bind-groups.js';
import type { Gpu } from '../../gpu/gpu.js';
import { Lasting } from '../../gpu/lasting.js';
import { type ComputeProgram, reads, readsTexture, sampler, writesTexture } from '../../gpu/program.js';
import { wgslConstants } from '../../gpu/struct.js';
import { BufferUsage, TextureUsage } from '../../gpu/usage.js';
import { Directions } from './directions.js';
import panoramaSource from './panorama.wgsl';
import source from './prefilter.wgsl';
import { mendSeams } from './seams.js';
import { studioPanorama } from './studio.js';

const CUBE_SIDE = 256;
const CUBE_LEVELS = 5;

export const environmentLayout = wgslConstants({ CUBE_SIDE, CUBE_LEVELS }) + panoramaSource;

export const prefilter: ComputeProgram<'panorama' | 'patches' | 'smoothSampler' | 'cube'> = {
  label: 'prefilter environment',
  bindings: {
    panorama: readsTexture('float'),
    patches: reads(`array<mat2x4f, ${PATCHES}>`),
    smoothSampler: sampler,
    cube: writesTexture('2d-array', 'rgba16float'),
  },
  code: () => environmentLayout + wgslConstants({ PATCHES }) + source,
};

/** Trilinear, and wrapping as a panorama does. */
export function smoothSampler({ device }: Gpu): GPUSampler {
  const filters = { magFilter: 'linear', minFilter: 'linear', mipmapFilter: 'linear' } as const;
  return device.createSampler({ label: 'smooth', addressModeU: 'repeat', ...filters });
}

export function studioMaps(gpu: Gpu): EnvironmentMaps {
  return new EnvironmentMaps(gpu, studioPanorama());
}

/** What a scene's lighting needs of a panorama. */
export class EnvironmentMaps {
  readonly scale: number;
  readonly directions: Directions;
  private readonly uploaded: Lasting<Uploaded>;

  constructor(gpu: Gpu, panorama: Panorama) {
    this.scale = panorama.scale;
    this.directions = new Directions(panorama.coarse);
    this.uploaded = new Lasting(
      gpu,
      () => new Uploaded(gpu, panorama),
      (uploaded) => uploaded.dispose(),
    );
  }

  /** Call in an open frame. */
  flush(): { panorama: GPUTextureView; environment: GPUTextureView } {
    return this.uploaded.value.flush();
  }

  dispose(): void {
    this.uploaded.dispose();
  }
}

/** A panorama on the GPU: as it is, for the sky, and as a cube with a level for each roughness. */
class Uploaded {
  private readonly panorama: GPUTexture;
  private readonly patches: GPUBuffer;
  private readonly cube: GPUTexture;
  private isFiltered = false;

  constructor(
    private readonly gpu: Gpu,
    { width, height, levels, patches }: Panorama,
  ) {
    const { TEXTURE_BINDING, STORAGE_BINDING, COPY_DST } = TextureUsage;
    this.panorama = gpu.resources.texture({
      label: 'panorama',
      size: [width, height],
      mipLevelCount: levels.length,
      format: 'rgb9e5ufloat',
      usage: TEXTURE_BINDING | COPY_DST,
    });
    this.cube = gpu.resources.texture({
      label: 'environment',
      size: [CUBE_SIDE, CUBE_SIDE, 6],
      mipLevelCount: CUBE_LEVELS,
      format: 'rgba16float',
      usage: TEXTURE_BINDING | STORAGE_BINDING,
    });
    const usage = BufferUsage.STORAGE | BufferUsage.COPY_DST;
    this.patches = gpu.resources.buffer({ label: 'patches', size: patches.byteLength, usage });
    gpu.device.queue.writeBuffer(this.patches, 0, patches as Float32Array<ArrayBuffer>);
    for (const [mipLevel, texels] of levels.entries()) {
      const size = levelSize(this.panorama, mipLevel);
      const layout = { bytesPerRow: size[0] * 4 };
      gpu.device.queue.writeTexture(
        { texture: this.panorama, mipLevel },
        texels as Uint32Array<ArrayBuffer>,
        layout,
        size,
      );
    }
  }

  /** Call in an open frame. The first call records the prefiltering. */
  flush(): { panorama: GPUTextureView; environment: GPUTextureView } {
    const { gpu, cube, patches } = this;
    const panorama = viewOf(this.panorama, 'all');
    for (let level = 0; level < CUBE_LEVELS && !this.isFiltered; level++) {
      const resources = {
        panorama,
        patches,
        smoothSampler: gpu.once(smoothSampler),
        cube: viewOf(cube, level, '2d-array'),
      };
      const group = gpu.pipelines.bindGroup(prefilter, resources);
      const groups = (CUBE_SIDE >> level) / 8;
      gpu.recorder.transfer((recorder) =>
        recorder.dispatch(prefilter.label, gpu.pipelines.compute(prefilter, 0), group, groups, groups, 6),
      );
    }
    const environment = viewOf(cube, 'all', 'cube');
    if (!this.isFiltered) gpu.recorder.transfer((recorder) => mendSeams(gpu, recorder, environment));
    this.isFiltered = true;
    return { panorama, environment };
  }

  dispose(): void {
    for (const resource of [this.panorama, this.patches, this.cube]) this.gpu.frames.retire(resource);
  }
}
