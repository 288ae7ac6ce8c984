import { locate } from '../errors.js';
import {
  type ComputeProgram,
  layoutEntries,
  type Program,
  type RenderProgram,
  shaderSource,
  type Variant,
} from './program.js';

type Pipeline = GPUComputePipeline | GPURenderPipeline;
type AnyProgram<V extends Variant> = ComputeProgram<string, V> | RenderProgram<string, V>;

interface Compiled {
  names: string[];
  layout: GPUBindGroupLayout;
  ready: Map<Variant, Pipeline>;
  pending: Map<Variant, Promise<void>>;
}

/** Compiles each variant of each program once. */
export class Pipelines {
  private readonly programs = new Map<Program, Compiled>();

  constructor(private readonly device: GPUDevice) {}

  /** Compiles in the background, so that no frame has to wait for the compiler. */
  async prepare<V extends Variant>(program: AnyProgram<V>, variant: V): Promise<void> {
    const { ready, pending } = this.entry(program);
    if (!ready.has(variant) && !pending.has(variant)) {
      const compiling: Promise<Pipeline> =
        'state' in program
          ? this.device.createRenderPipelineAsync(this.renderDescriptor(program, variant))
          : this.device.createComputePipelineAsync(this.computeDescriptor(program, variant));
      const keep = (pipeline: Pipeline) => void ready.set(variant, ready.get(variant) ?? pipeline);
      const fail = (error: unknown) => Promise.reject(locate(`Compiling ${program.label}`, error, 'gpu-error'));
      pending.set(variant, compiling.then(keep, fail));
    }
    await pending.get(variant);
  }

  /** A pipeline that is not ready is compiled now: a late picture is better than a wrong one. */
  compute<V extends Variant>(program: ComputeProgram<string, V>, variant: V): GPUComputePipeline {
    const { ready } = this.entry(program);
    if (!ready.has(variant)) {
      ready.set(variant, this.device.createComputePipeline(this.computeDescriptor(program, variant)));
    }
    return ready.get(variant) as GPUComputePipeline;
  }

  render<V extends Variant>(program: RenderProgram<string, V>, variant: V): GPURenderPipeline {
    const { ready } = this.entry(program);
    if (!ready.has(variant)) {
      ready.set(variant, this.device.createRenderPipeline(this.renderDescriptor(program, variant)));
    }
    return ready.get(variant) as GPURenderPipeline;
  }

  bindGroup<Name extends string>(program: Program<Name>, resources: Record<Name, GPUBindingResource>): GPUBindGroup {
    const entries = (this.entry(program).names as Name[]).map((name, binding) => ({
      binding,
      resource: resources[name],
    }));
    return this.device.createBindGroup({ label: program.label, layout: this.entry(program).layout, entries });
  }

  private entry(program: Program): Compiled {
    let compiled = this.programs.get(program);
    if (!compiled) {
      const layout = this.device.createBindGroupLayout({ label: program.label, entries: layoutEntries(program) });
      compiled = { names: Object.keys(program.bindings), layout, ready: new Map(), pending: new Map() };
      this.programs.set(program, compiled);
    }
    return compiled;
  }

  private common<V extends Variant>(program: ComputeProgram<string, V>, variant: V) {
    const { label } = program;
    const layout = this.device.createPipelineLayout({ label, bindGroupLayouts: [this.entry(program).layout] });
    return { label, layout, module: this.device.createShaderModule({ label, code: shaderSource(program, variant) }) };
  }

  private computeDescriptor<V extends Variant>(program: ComputeProgram<string, V>, variant: V) {
    const { label, layout, module } = this.common(program, variant);
    return { label, layout, compute: { module } };
  }

  private renderDescriptor<V extends Variant>(program: RenderProgram<string, V>, variant: V) {
    const { label, layout, module } = this.common(program, variant);
    return { label, layout, ...program.state(variant, module) };
  }
}
