import type { Pipelines } from './pipelines.js';
import type { Program } from './program.js';

const textureViews = new WeakMap<GPUTexture, Record<string, GPUTextureView>>();

/** The same view of a level, or of all, each time, so that bind groups that hold it stay valid. */
export function viewOf(
  texture: GPUTexture,
  level: number | 'all' = 0,
  dimension: GPUTextureViewDimension = '2d',
): GPUTextureView {
  const views = textureViews.get(texture) ?? {};
  const key = dimension === '2d' ? level : `${level} ${dimension}`;
  if (!views[key]) {
    views[key] = texture.createView({ dimension, ...(level !== 'all' && { baseMipLevel: level, mipLevelCount: 1 }) });
    textureViews.set(texture, views);
  }
  return views[key];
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
  get(program: Program<Name>, use: number, find: (name: Name) => GPUBindingResource): GPUBindGroup {
    let uses = this.groups.get(program);
    if (!uses) {
      uses = [];
      this.groups.set(program, uses);
    }
    if (!uses[use]) {
      const resources = Object.keys(program.bindings).map((name) => [name, find(name as Name)]);
      uses[use] = this.pipelines.bindGroup(program, Object.fromEntries(resources));
    }
    return uses[use];
  }

  /** For a binding whose resource is not among the sources, such as a canvas's texture of the moment. */
  forget(name: Name): void {
    for (const program of this.groups.keys()) if (name in program.bindings) this.groups.delete(program);
  }
}
