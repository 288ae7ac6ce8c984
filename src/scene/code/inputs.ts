import { checkInteger, invalid } from '../../check.js';
import { DrawlessError } from '../../errors.js';
import type { Gpu } from '../../gpu/gpu.js';
import { BufferUsage } from '../../gpu/usage.js';
import type { UserCode } from '../../gpu/user-code.js';
import type { Value } from './values.js';

/** What the user's code reads besides its arguments. */
export interface ShaderInputs {
  /** The members of `params`. */
  params?: Record<string, Value>;
  /** One for each `var<storage>` or `var<uniform>` that the code declares, under its name. */
  buffers?: Record<string, GPUBuffer>;
}

/** A `u32` on the GPU. The buffer needs the usage `COPY_SRC`. */
export interface GpuCount {
  buffer: GPUBuffer;
  /** In bytes. Default 0. */
  offset?: number;
}

/** The most that any pass around users' code has of its own. */
const TAKEN_UNIFORMS = 5;

export function isBuffer(value: unknown): value is GPUBuffer {
  return typeof (value as GPUBuffer | undefined)?.mapAsync === 'function';
}

export function checkBuffer(
  gpu: Gpu,
  name: string,
  buffer: GPUBuffer,
  usage: keyof typeof BufferUsage,
  leastBytes = 4,
): GPUBuffer {
  if (!isBuffer(buffer) || !(buffer.usage & BufferUsage[usage]))
    throw invalid(`${name} must be a GPUBuffer with the usage ${usage}`);
  gpu.adopt(name, buffer);
  if (buffer.mapState !== 'unmapped') throw invalid(`${name} is still mapped`);
  if (buffer.size < leastBytes) throw invalid(`${name} must hold ${leastBytes} bytes, and holds ${buffer.size}`);
  if (usage === 'STORAGE' && buffer.size % 4 !== 0)
    throw invalid(`${name} must hold a multiple of 4 bytes, and holds ${buffer.size}`);
  const most = { STORAGE: gpu.maxBindingBytes, UNIFORM: gpu.device.limits.maxUniformBufferBindingSize }[
    usage as string
  ];
  if (most && buffer.size > most)
    throw new DrawlessError('limit', `${name} holds ${buffer.size} bytes, and this device binds at most ${most}`);
  return buffer;
}

export function checkCount(gpu: Gpu, count: GpuCount | undefined): Required<GpuCount> | undefined {
  if (!count) return undefined;
  const { buffer, offset = 0 } = count;
  checkInteger('countFrom.offset / 4', offset / 4, 0);
  return { buffer: checkBuffer(gpu, 'countFrom.buffer', buffer, 'COPY_SRC', offset + 4), offset };
}

/** The buffers by their names in the module: `current`, with those that are given. `taken` storage bindings are ours. */
export function bindBuffers(
  gpu: Gpu,
  code: UserCode | undefined,
  taken: number,
  given: ShaderInputs['buffers'] = {},
  current: Record<string, GPUBuffer> = {},
): Record<string, GPUBuffer> {
  const unknown = Object.keys(given).find((name) => !code?.buffers.has(name));
  if (unknown)
    throw invalid(`buffers.${unknown} is not declared in the code, as in "var<storage> ${unknown}: array<f32>;"`);
  if (!code) return {};
  const { limits } = gpu.device;
  const uniforms = [...code.buffers.values()].filter((type) => type === 'uniform').length;
  for (const [kind, wanted, room] of [
    ['storage', code.buffers.size - uniforms, limits.maxStorageBuffersPerShaderStage - taken],
    ['uniform', uniforms, limits.maxUniformBuffersPerShaderStage - TAKEN_UNIFORMS],
  ] as const) {
    if (wanted > room)
      throw new DrawlessError(
        'limit',
        `The code declares ${wanted} ${kind} buffers, and this device leaves it ${room}`,
      );
  }
  const bound = [...code.buffers].map(([name, type]) => {
    const buffer = given[name] ?? current[code.name(name)];
    if (!buffer) throw invalid(`The code declares the buffer ${name}, and buffers.${name} is missing`);
    checkBuffer(gpu, `buffers.${name}`, buffer, type === 'uniform' ? 'UNIFORM' : 'STORAGE', code.leastBytes.get(name));
    return { name, type, buffer };
  });
  for (const { name, type, buffer } of bound) {
    const other = type === 'storage' && bound.find((each) => each.buffer === buffer && each.name !== name);
    if (other) throw invalid(`buffers.${name} can be written, so the same buffer cannot also be buffers.${other.name}`);
  }
  for (const { name, buffer } of bound) if (!code.leastBytes.has(name)) code.leastBytes.set(name, buffer.size);
  return Object.fromEntries(bound.map(({ name, buffer }) => [code.name(name), buffer]));
}
