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

/** Keeps bind groups from frame to frame, until any of the resources that they are made from is replaced. */
export class BindGroups<Name extends string> {
  private readonly groups = new Map<Program<Name>, GPUBindGroup[]>();
  private sources: readonly unknown[] = [];

  constructor(private readonly pipelines: Pipelines) {}

  /** Call before a frame's first `get`, with everything that the frame may bind. */
  validate(sources: readonly unknown[]): void {
    if (sources.length !== this.sources.length || sources.some((source, i) => source !== this.sources[i]))
      this.groups.clear();
    this.sources = sources;
  }

  /** `use` tells apart the times that one frame binds the same program to different resources. */
  get(program: Program<Name>, use: number, resources: Record<Name, GPUBindingResource>): GPUBindGroup {
    let uses = this.groups.get(program);
    if (!uses) {
      uses = [];
      this.groups.set(program, uses);
    }
    uses[use] ??= this.pipelines.bindGroup(program, resources);
    return uses[use];
  }

  /** For a binding whose resource is not among the sources, such as a canvas's texture of the moment. */
  forget(name: Name): void {
    for (const program of this.groups.keys()) if (name in program.bindings) this.groups.delete(program);
  }
}
