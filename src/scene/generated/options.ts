import { checkChoice, checkInteger, checkNumbers, invalid } from '../../check.js';
import type { Bounds } from '../../geometry/bounds.js';
import { MODES } from '../../geometry/modes.js';
import type { Gpu } from '../../gpu/gpu.js';
import { checkBuffer, checkCount, type GpuCount, isBuffer, type ShaderInputs } from '../code/inputs.js';

/** Floats in a buffer with the usage `STORAGE`. By default they are packed tightly from its start. */
export type GpuAttribute = GPUBuffer | { buffer: GPUBuffer; offset?: number; stride?: number };
/** By default `uint32`, from the buffer's start. */
export type GpuIndices = GPUBuffer | { buffer: GPUBuffer; offset?: number; format?: GPUIndexFormat };

const WIDTHS = { positions: 3, normals: 3, uv0: 2, colors: 4 } as const;

/** Where a GPU mesh's data comes from. All of it can change from one frame to the next. */
export interface GpuMeshInputs extends ShaderInputs, Partial<Record<keyof typeof WIDTHS, GpuAttribute>> {
  indices?: GpuIndices;
  /** How many indices are drawn or, without indices, how many vertices. Default all. */
  countFrom?: GpuCount;
}

export interface GpuMeshOptions extends GpuMeshInputs {
  /** In place of `positions`: WGSL that defines `fn generate(index: u32, instance: u32)`, which sets the members of `vertex`. */
  compute?: string;
  /** Default 'triangles'. */
  topology?: (typeof MODES)[number]['name'];
  /** The most that there are. */
  vertexCount: number;
  /** The most that there are. Default as many as `indices` holds. */
  indexCount?: number;
  /** How many times `compute` makes the vertices. Default 1. */
  instanceCount?: number;
  /** Says that its triangles bound a solid, so that sections cap it. Default false. */
  closed?: boolean;
  /** For `bounds()` and framing alone. Culling measures the mesh. */
  bounds?: Bounds;
}

export type Shape = ReturnType<typeof checkShape>;

/** What cannot change. */
export function checkShape(gpu: Gpu, options: GpuMeshOptions) {
  const { topology = 'triangles', compute, positions, indices, indexCount, instanceCount = 1, bounds } = options;
  if ((compute === undefined) === (positions === undefined))
    throw invalid('A GPU mesh needs either positions or compute');
  const names = MODES.map(({ name }) => name);
  const mode = names.indexOf(checkChoice('topology', topology, names));
  const vertexCount = checkInteger('vertexCount', options.vertexCount, 1);
  const capacity = indices
    ? checkInteger('indexCount', indexCount ?? checkIndices(gpu, indices, 0).room, 1)
    : vertexCount;
  const primitives = MODES[mode].count(capacity);
  if (primitives < 1) throw invalid(`${capacity} ${indices ? 'indices' : 'vertices'} are too few for ${topology}`);
  checkInteger('instanceCount', instanceCount, 1, compute === undefined ? 1 : Infinity);
  for (const end of bounds ? (['min', 'max'] as const) : []) checkNumbers(`bounds.${end}`, (bounds as Bounds)[end], 3);
  return {
    mode,
    vertexCount,
    instanceCount,
    capacity,
    primitives,
    closed: checkChoice('closed', options.closed ?? false, [true, false]),
    bounds,
    isIndexed: !!indices,
    hasCode: compute !== undefined,
  };
}

function checkIndices(gpu: Gpu, given: GpuIndices, count: number) {
  const { buffer, offset = 0, format = 'uint32' } = isBuffer(given) ? { buffer: given } : given;
  const bytes = checkChoice('indices.format', format, ['uint32', 'uint16']) === 'uint32' ? 4 : 2;
  checkInteger(`indices.offset / ${bytes}`, offset / bytes, 0);
  checkBuffer(gpu, 'indices', buffer, 'STORAGE', offset + count * bytes);
  return { buffer, offset, bytes, room: Math.floor((buffer.size - offset) / bytes) };
}

/** The buffers to bind, and the fields of the job that say how to read them. */
export function checkInputs(gpu: Gpu, shape: Shape, inputs: GpuMeshInputs) {
  if (!!inputs.indices !== shape.isIndexed) throw invalid('A GPU mesh that was made without indices cannot take any');
  const indices = inputs.indices && checkIndices(gpu, inputs.indices, shape.capacity);
  const buffers: Record<string, GPUBuffer> = indices ? { indices: indices.buffer } : {};
  const [offsets, strides] = [
    [0, 0, 0, 0],
    [0, 0, 0, 0],
  ];
  for (const [i, [name, width]] of Object.entries(WIDTHS).entries()) {
    const given = inputs[name as keyof typeof WIDTHS];
    if (!given) continue;
    if (shape.hasCode) throw invalid(`A GPU mesh with compute takes no ${name}: set them in its code`);
    const { buffer, offset = 0, stride = width * 4 } = isBuffer(given) ? { buffer: given } : given;
    offsets[i] = checkInteger(`${name}.offset / 4`, offset / 4, 0);
    strides[i] = checkInteger(`${name}.stride / 4`, stride / 4, width);
    buffers[name] = checkBuffer(gpu, name, buffer, 'STORAGE', offset + (shape.vertexCount - 1) * stride + width * 4);
  }
  if (!shape.hasCode && (inputs.params || inputs.buffers))
    throw invalid('params and buffers are for a GPU mesh with compute');
  // A binding that is not read still needs a buffer.
  for (const name of shape.hasCode ? [] : Object.keys(WIDTHS)) buffers[name] ??= buffers.positions;
  const fields = { offsets, strides, indexBytes: indices?.bytes ?? 0, indexOffset: indices?.offset ?? 0 };
  return { buffers, fields, countFrom: checkCount(gpu, inputs.countFrom) };
}
