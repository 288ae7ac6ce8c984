// An image's way into the atlas: up to a texture of its own, down its mip chain, and out into pages.
import { checkInteger, invalid } from '../../check.js';
import { DrawlessError } from '../../errors.js';
import type { Image, Pixels } from '../../formats/model-data.js';
import { GUTTER, levelCountOf, levelSize, MAX_SIDE, PAGE_SIZE } from '../../formats/tiles.js';
import type { Gpu } from '../../gpu/gpu.js';
import { type ComputeProgram, reads, readsTexture, uniform, writesTexture } from '../../gpu/program.js';
import type { Recorder } from '../../gpu/recorder.js';
import srgb from '../../gpu/srgb.wgsl';
import { wgslConstants } from '../../gpu/struct.js';
import { BufferUsage, TextureUsage } from '../../gpu/usage.js';
import downsampleSource from './downsample.wgsl';
import fillPagesSource from './fill-pages.wgsl';
import { textureLayout } from './layout.js';
import pages from './pages.wgsl';

const UNIFORM_STRIDE = 256;

export interface Staged {
  texture: GPUTexture;
  /** How many levels came from the image. */
  givenLevels: number;
  bytes: number;
  isSrgb: boolean;
}

const downsample: ComputeProgram<'source' | 'destination'> = {
  label: 'make mips',
  bindings: { source: readsTexture('float'), destination: writesTexture() },
  code: (isSrgb) => wgslConstants({ SRGB: isSrgb === 1 }) + srgb + downsampleSource,
};

const fillPages: ComputeProgram<'address' | 'tables' | 'source' | 'atlas'> = {
  label: 'fill pages',
  bindings: {
    address: uniform('u32'),
    tables: reads('array<vec4u>'),
    source: readsTexture('float'),
    atlas: writesTexture('2d-array'),
  },
  code: () => textureLayout + pages + fillPagesSource,
};

export function prepareStaging({ pipelines }: Gpu): Promise<void>[] {
  return [pipelines.prepare(downsample, 0), pipelines.prepare(downsample, 1), pipelines.prepare(fillPages, 0)];
}

/** The longest side of an image that can be staged whole. */
export function maxStagedSide({ device }: Gpu): number {
  return Math.min(device.limits.maxTextureDimension2D, MAX_SIDE);
}

/** Checks an image, and returns the number of levels in its full mip chain. */
export function checkImage(gpu: Gpu, image: Image): number {
  const longest = Math.max(checkInteger('width', image?.width, 1), checkInteger('height', image.height, 1));
  const limit = maxStagedSide(gpu);
  if (longest > limit) {
    const size = `${image.width}x${image.height}`;
    throw new DrawlessError('limit', `An image is ${size}, and this device takes at most ${limit} texels a side`);
  }
  for (const [level, data] of givenLevels(image).entries()) {
    const [width, height] = levelSize(image, level);
    if (!ArrayBuffer.isView(data) || data.length !== width * height * 4 || data.byteLength !== data.length) {
      throw invalid(`data must be a Uint8Array of ${width}x${height} RGBA pixels, ${width * height * 4} bytes`);
    }
  }
  return levelCountOf(image);
}

function givenLevels(image: Image): (Uint8Array | Uint8ClampedArray)[] {
  return 'data' in image ? [image.data, ...(image.mips ?? [])] : [];
}

/** It can reuse the memory of the last copy, since a texture may be updated in every frame. */
export function copyOf(image: Image, last: object | undefined): Image {
  // A bitmap's clone shares its pixels, and outlives its `close`.
  if (!('data' in image)) return 'close' in image ? structuredClone(image) : image;
  const old = (last as Partial<Pixels> | undefined)?.data;
  const data = old?.length === image.data.length ? old : new Uint8Array(image.data.length);
  data.set(image.data);
  return { width: image.width, height: image.height, data, mips: image.mips?.map((level) => new Uint8Array(level)) };
}

/** Copies an image to the GPU now. The texture is new, so a queue write cannot overtake a frame that uses it. */
export function stage({ device, resources }: Gpu, image: Image, mipLevelCount: number, isSrgb: boolean): Staged {
  const { COPY_SRC, COPY_DST, TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT } = TextureUsage;
  const usage = COPY_SRC | COPY_DST | TEXTURE_BINDING | STORAGE_BINDING | ('data' in image ? 0 : RENDER_ATTACHMENT);
  const size = levelSize(image, 0);
  const texture = resources.texture({ label: 'staged image', size, mipLevelCount, format: 'rgba8unorm', usage });
  const levels = givenLevels(image).slice(0, mipLevelCount);
  levels.forEach((data, mipLevel) => {
    const extent = levelSize(image, mipLevel);
    device.queue.writeTexture(
      { texture, mipLevel },
      data as Uint8Array<ArrayBuffer>,
      { bytesPerRow: extent[0] * 4 },
      extent,
    );
  });
  if (!('data' in image)) device.queue.copyExternalImageToTexture({ source: image }, { texture }, size);
  return { texture, givenLevels: Math.max(levels.length, 1), bytes: size[0] * size[1] * 4, isSrgb };
}

/** Records the rest of the way, for images by their texture's address in `tables`. */
export function recordFilling(
  gpu: Gpu,
  images: Map<number, Staged>,
  bindings: Record<'tables' | 'atlas', GPUBindingResource>,
): void {
  const addresses = new Uint32Array((images.size * UNIFORM_STRIDE) / 4);
  const usage = BufferUsage.UNIFORM | BufferUsage.COPY_DST;
  const buffer = gpu.resources.buffer({ label: 'texture addresses', size: addresses.byteLength, usage });
  const jobs = [...images];
  for (const [i, [address]] of jobs.entries()) addresses[(i * UNIFORM_STRIDE) / 4] = address;
  gpu.recorder.upload(buffer, 0, addresses);
  for (const [i, [, staged]] of jobs.entries()) {
    const address = { buffer, offset: i * UNIFORM_STRIDE, size: 4 };
    gpu.recorder.transfer((recorder) => recordPaging(gpu, recorder, staged, { ...bindings, address }));
  }
  gpu.frames.retire(buffer);
}

function recordPaging(
  { pipelines }: Gpu,
  recorder: Recorder,
  { texture, givenLevels, isSrgb }: Staged,
  bindings: Record<'address' | 'tables' | 'atlas', GPUBindingResource>,
): void {
  let above: GPUTextureView | undefined;
  for (let level = 0; level < texture.mipLevelCount; level++) {
    const view = texture.createView({ baseMipLevel: level, mipLevelCount: 1 });
    const size = levelSize(texture, level);
    if (above && level >= givenLevels) {
      const [x, y] = size.map((texels) => Math.ceil(texels / 8));
      const group = pipelines.bindGroup(downsample, { source: above, destination: view });
      recorder.dispatch(downsample.label, pipelines.compute(downsample, Number(isSrgb)), group, x, y);
    }
    const [x, y] = size.map((texels) => Math.ceil((Math.min(texels, PAGE_SIZE) + 2 * GUTTER) / 8));
    const pageCount = Math.ceil(size[0] / PAGE_SIZE) * Math.ceil(size[1] / PAGE_SIZE);
    const group = pipelines.bindGroup(fillPages, { ...bindings, source: view });
    recorder.dispatch(fillPages.label, pipelines.compute(fillPages, 0), group, x, y, pageCount);
    above = view;
  }
}
