import type { Gpu } from '../gpu/gpu.js';
import type { Binding } from '../gpu/program.js';
import { BufferUsage, TextureUsage } from '../gpu/usage.js';
import { smoothSampler } from '../scene/environment/maps.js';
import { type Bindings, OTHERS } from './pass.js';
import { albedos } from './shade/albedos.js';

const FORMATS = { float: 'rgba8unorm', uint: 'r32uint', depth: 'depth32float' } as const;
/** The most that every device lets a uniform binding hold. */
const UNIFORM_BYTES = 16384;

/** What is bound where a view has nothing of its own: the same for all views, or a stand-in for a feature that is off. */
export function placeholders(gpu: Gpu): Bindings {
  const { resources, device } = gpu;
  const uniform = resources.buffer({ label: 'no uniform', size: UNIFORM_BYTES, usage: BufferUsage.UNIFORM });
  const bindings: Record<string, GPUBindingResource> = {};
  for (const [name, { layout }] of Object.entries(OTHERS) as [string, Binding][]) {
    const { texture, storageTexture, buffer } = layout;
    const dimension = (texture ?? storageTexture)?.viewDimension;
    if (buffer) bindings[name] = uniform;
    if (!dimension) continue;
    const format = storageTexture?.format ?? FORMATS[texture?.sampleType as keyof typeof FORMATS];
    const usage = texture ? TextureUsage.TEXTURE_BINDING : TextureUsage.STORAGE_BINDING;
    const size = [1, 1, dimension === 'cube' ? 6 : 1];
    bindings[name] = resources.texture({ label: `no ${name}`, size, format, usage }).createView({ dimension });
  }
  const filters = { magFilter: 'linear', minFilter: 'linear', mipmapFilter: 'linear' } as const;
  return {
    ...bindings,
    gathered: resources.buffer({ label: 'no gathered', size: 16, usage: BufferUsage.STORAGE }),
    pages: resources.buffer({ label: 'no pages', size: 16, usage: BufferUsage.STORAGE }),
    albedos: albedos(gpu),
    smoothSampler: gpu.once(smoothSampler),
    backdropSampler: device.createSampler({ label: 'backdrop', ...filters }),
  };
}
