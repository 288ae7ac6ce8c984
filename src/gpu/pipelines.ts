import { locate, messageOf } from '../errors.js';
import {
  type ComputeProgram,
  layoutEntries,
  type Program,
  type RenderProgram,
  shaderSource,
  type Variant,
} from './program.js';

import { blame } from './user-code.js';

type Pipeline = GPUComputePipeline | GPURenderPipeline;
type AnyProgram<V extends Variant> = ComputeProgram<string, V> | RenderProgram<string, V>;

interface Compiled {
  names: string[];
  layout: GPUBindGroupLayout;
  ready: Map<Variant, Pipeline>;
  pending: Map<Variant, Promise<void>>;
}

interface Common {
  label: string;
  layout: GPUPipelineLayout;
  module: GPUShaderModule;
}

/** Compiles each variant of each program once. */
export class Pipelines {
  private programs = new WeakMap<Program, Compiled>();

  constructor(private device: GPUDevice) {}

  renew(device: GPUDevice): void {
    this.device = device;
    this.programs = new WeakMap();
  }

  /** Compiles in the background, so that no frame has to wait for the compiler. */
  async prepare<V extends Variant>(program: AnyProgram<V>, variant: V): Promise<void> {
    const { ready, pending } = this.entry(program);
    if (!ready.has(variant) && !pending.has(variant)) {
      const keep = (pipeline: Pipeline) => void ready.set(variant, ready.get(variant) ?? pipeline);
      pending.set(variant, this.compile(program, variant).then(keep));
    }
    await pending.get(variant);
  }

  /** A pipeline that is not ready is compiled now: a late picture is better than a wrong one. */
  compute<V extends Variant>(program: ComputeProgram<string, V>, variant: V): GPUComputePipeline {
    const { ready } = this.entry(program);
    if (!ready.has(variant)) {
      ready.set(variant, this.device.createComputePipeline(computeDescriptor(this.common(program, variant))));
    }
    return ready.get(variant) as GPUComputePipeline;
  }

  render<V extends Variant>(program: RenderProgram<string, V>, variant: V): GPURenderPipeline {
    const { ready } = this.entry(program);
    if (!ready.has(variant)) {
      ready.set(
        variant,
        this.device.createRenderPipeline(renderDescriptor(program, variant, this.common(program, variant))),
      );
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

  private async compile<V extends Variant>(program: AnyProgram<V>, variant: V): Promise<Pipeline> {
    const { device } = this;
    const mistake = program.userCode?.find((code) => code.mistake)?.mistake;
    if (mistake) throw mistake;
    // A mistake is told by the promise, and must not also count as a failure of the device.
    device.pushErrorScope('validation');
    const common = this.common(program, variant);
    device.popErrorScope().catch(() => {});
    try {
      return await ('state' in program
        ? device.createRenderPipelineAsync(renderDescriptor(program, variant, common))
        : device.createComputePipelineAsync(computeDescriptor(common)));
    } catch (error) {
      const { messages } = await common.module.getCompilationInfo();
      const { message = messageOf(error), lineNum = 0 } = [...messages].find(({ type }) => type === 'error') ?? {};
      throw (
        blame(program.userCode ?? [], shaderSource(program, variant), message, lineNum) ??
        locate(`Compiling ${program.label}`, message, 'gpu-error')
      );
    }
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

  private common<V extends Variant>(program: ComputeProgram<string, V>, variant: V): Common {
    const { label } = program;
    const layout = this.device.createPipelineLayout({ label, bindGroupLayouts: [this.entry(program).layout] });
    return { label, layout, module: this.device.createShaderModule({ label, code: shaderSource(program, variant) }) };
  }
}

function computeDescriptor({ module, ...common }: Common): GPUComputePipelineDescriptor {
  return { ...common, compute: { module } };
}

function renderDescriptor<V extends Variant>(
  program: RenderProgram<string, V>,
  variant: V,
  { module, ...common }: Common,
) {
  return { ...common, ...program.state(variant, module) };
}
