import { ShaderStage } from './usage.js';
import type { UserCode } from './user-code.js';

/** One entry of a bind group: its WGSL declaration and its layout, which must agree. */
export interface Binding {
  readonly addressSpace?: string;
  /** Undefined where a user's code declares it, with the constant `AT_<name>` as its place. */
  readonly type?: string;
  readonly layout: Omit<GPUBindGroupLayoutEntry, 'binding' | 'visibility'>;
}

export type Variant = string | number;

/** A shader and what it reads and writes. The declarations of its bindings are generated. */
export interface ComputeProgram<Name extends string = string, V extends Variant = number> {
  readonly label: string;
  readonly bindings: Readonly<Partial<Record<Name, Binding>>>;
  /** WGSL `enable` directives, which must precede all declarations. */
  readonly directives?: string;
  /** The users' code within it, for telling whose a mistake is. */
  readonly userCode?: readonly UserCode[];
  code(variant: V): string;
}

export interface RenderProgram<Name extends string = string, V extends Variant = number>
  extends ComputeProgram<Name, V> {
  state(variant: V, module: GPUShaderModule): Omit<GPURenderPipelineDescriptor, 'layout'>;
}

export type Program<Name extends string = string> = ComputeProgram<Name, never> | RenderProgram<Name, never>;

export function uniform(type: string): Binding {
  return { addressSpace: '<uniform>', type, layout: { buffer: { type: 'uniform' } } };
}

export function reads(type: string): Binding {
  return { addressSpace: '<storage>', type, layout: { buffer: { type: 'read-only-storage' } } };
}

export function writes(type: string): Binding {
  return { addressSpace: '<storage, read_write>', type, layout: { buffer: { type: 'storage' } } };
}

export function readsTexture(
  sampleType: 'float' | 'uint' | 'depth',
  viewDimension: '2d' | '2d-array' | 'cube' = '2d',
): Binding {
  const shape = viewDimension.replace('-', '_');
  const type = { float: `texture_${shape}<f32>`, uint: `texture_${shape}<u32>`, depth: `texture_depth_${shape}` };
  return { addressSpace: '', type: type[sampleType], layout: { texture: { sampleType, viewDimension } } };
}

export function writesTexture(
  viewDimension: '2d' | '2d-array' = '2d',
  format: GPUTextureFormat = 'rgba8unorm',
): Binding {
  const type = `texture_storage_${viewDimension.replace('-', '_')}<${format}, write>`;
  return { addressSpace: '', type, layout: { storageTexture: { format, viewDimension } } };
}

export const sampler: Binding = { addressSpace: '', type: 'sampler', layout: { sampler: {} } };

function bindingsOf(program: Program): [string, Binding][] {
  return Object.entries(program.bindings) as [string, Binding][];
}

export function shaderSource<V extends Variant>(program: ComputeProgram<string, V>, variant: V): string {
  const declarations = bindingsOf(program).map(([name, { addressSpace, type }], i) =>
    type ? `@group(0) @binding(${i}) var${addressSpace} ${name}: ${type};` : `const AT_${name} = ${i};`,
  );
  return [program.directives ?? '', ...declarations, program.code(variant)].join('\n');
}

export function layoutEntries(program: Program): GPUBindGroupLayoutEntry[] {
  const { VERTEX, FRAGMENT, COMPUTE } = ShaderStage;
  return bindingsOf(program).map(([, { layout }], binding) => {
    // A vertex shader may not write.
    const isWritten = layout.buffer?.type === 'storage' || layout.storageTexture;
    const visibility = 'state' in program ? FRAGMENT | (isWritten ? 0 : VERTEX) : COMPUTE;
    return { binding, visibility, ...layout };
  });
}
