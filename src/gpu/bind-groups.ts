import type { Pipelines } from './pipelines.js';
import type { Program } from './program.js';

const textureViews = new WeakMap<GPUTexture, GPUTextureView>();

/** The same view of a texture's first level each time, so that bind groups that hold it stay valid. */
export function viewOf(texture: GPUTexture): GPUTextureView {
  let view = textureViews.get(texture);
  if (!view) {
    view = texture.createView({ dimension: '2d', mipLevelCount: 1, arrayLayerCount: 1 });
    textureViews.set(texture, view);
  }
  return view;
}

/** Keeps bind groups from frame to frame, and makes one anew only when a resource in it is replaced. */
export class BindGroups<Name extends string> {
  private readonly cache = new Map<Program<Name>, { bound: GPUBindingResource[]; group: GPUBindGroup }[]>();

  constructor(private readonly pipelines: Pipelines) {}

  /** `use` tells apart the times that one frame binds the same program to different resources. */
  get(program: Program<Name>, use: number, resources: Record<Name, GPUBindingResource>): GPUBindGroup {
    const uses = this.cache.get(program) ?? [];
    const names = this.pipelines.bindingNames(program);
    if (!uses[use]?.bound.every((resource, i) => resource === resources[names[i]])) {
      uses[use] = { bound: names.map((name) => resources[name]), group: this.pipelines.bindGroup(program, resources) };
      this.cache.set(program, uses);
    }
    return uses[use].group;
  }
}
