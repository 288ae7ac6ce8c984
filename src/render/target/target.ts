import { checkInteger, invalid } from '../../check.js';
import { DrawlessError } from '../../errors.js';
import type { Gpu } from '../../gpu/gpu.js';
import { Lasting } from '../../gpu/lasting.js';
import type { Size } from '../../gpu/sizes.js';
import { TextureUsage } from '../../gpu/usage.js';

/** A rectangle of a target in pixels, from its top left corner. */
export interface Viewport extends Size {
  x: number;
  y: number;
}

/** A host's attachments. The view is drawn over their colour, and tests and writes their depth. */
export interface Attachments {
  color: GPUTexture;
  /** The camera's `projection` says what its values mean. */
  depth?: GPUTexture;
  /** Where multisampled colour is resolved to afterwards. */
  resolve?: GPUTexture;
}

export interface Composite extends Attachments {
  /** Whether to blend over the colour, or replace it. */
  isOver: boolean;
}

/** Where a view draws. A size makes a picture of the view's own, for `readPixels`. */
export type Target = HTMLCanvasElement | OffscreenCanvas | GPUTexture | Attachments | Size;

/** All kinds of target behind one face. */
export interface Surface {
  /** What it draws into, which other views may share. */
  readonly target: HTMLCanvasElement | OffscreenCanvas | GPUTexture;
  /** Read each frame: a canvas can change its size at any time. */
  readonly size: Size;
  /** Whether colours are stored without their alpha multiplied in. */
  readonly straightAlpha: boolean;
  /** Whether nothing else can have drawn in it since the view did. */
  readonly isPrivate?: boolean;
  /** What to composite into, if shading cannot write the target itself. */
  readonly composite?: Composite;
  texture(): GPUTexture;
  /** The texture to copy pixels from; throws if there is none. */
  readable(): GPUTexture;
  dispose?(): void;
}

/** The rasteriser's integers reach this far. */
const MAX_SIDE = 8192;
const PIXEL_BYTES = 8;
const FORMAT = 'rgba8unorm';
const BLENDED_FORMATS = /^((rgba8|bgra8)unorm(-srgb)?|rgb10a2unorm|rg11b10ufloat|rgba16float)$/;

export function checkViewSize({ maxBindingBytes }: Gpu, { width, height }: Size): void {
  const maxPixels = maxBindingBytes / PIXEL_BYTES;
  if (Math.max(width, height) <= MAX_SIDE && width * height <= maxPixels) return;
  throw new DrawlessError(
    'limit',
    `A view of ${width}x${height} is too large: this device draws at most ${MAX_SIDE} pixels a side and ${maxPixels} in all`,
  );
}

/** Whether it can hold colours above 1. */
export function isUnbounded({ composite }: Surface): boolean {
  return composite?.color.format.endsWith('float') ?? false;
}

export function surfaceOf(gpu: Gpu, target: Target): Surface {
  if (typeof target !== 'object' || !target)
    throw invalid('target must be a canvas, a GPUTexture, { color, depth } or { width, height }');
  if ('getContext' in target) return canvasSurface(gpu, target);
  if (!('color' in target || 'createView' in target)) return ownSurface(gpu, target);
  const surface = 'color' in target ? hostSurface(target) : textureSurface(target);
  gpu.adopt('target', surface.target);
  return surface;
}

const canvasDevices = new WeakMap<GPUCanvasContext, GPUDevice>();

function canvasSurface(gpu: Gpu, canvas: HTMLCanvasElement | OffscreenCanvas): Surface {
  const context = canvas.getContext('webgpu') as GPUCanvasContext | null;
  if (!context) throw invalid('The canvas already has a context that is not WebGPU');
  const usage = TextureUsage.STORAGE_BINDING | TextureUsage.RENDER_ATTACHMENT;

  return {
    target: canvas,
    size: canvas,
    straightAlpha: false,
    texture() {
      const { device } = gpu;
      // Not sooner, since a canvas of size zero cannot be configured; and once, since that clears other views' work.
      if (canvasDevices.get(context) !== device)
        context.configure({ device, format: FORMAT, usage, alphaMode: 'premultiplied' });
      canvasDevices.set(context, device);
      return context.getCurrentTexture();
    },
    readable() {
      throw invalid("readPixels cannot read a canvas: use the canvas's toBlob, or a view with a size as its target");
    },
  };
}

function textureSurface(texture: GPUTexture): Surface {
  const { format, usage, sampleCount } = texture;
  const direct = format === FORMAT && usage & TextureUsage.STORAGE_BINDING;
  const isColor = BLENDED_FORMATS.test(format) || format === 'rgba32float';
  if (!direct && !(usage & TextureUsage.RENDER_ATTACHMENT && sampleCount === 1 && isColor)) {
    throw invalid(
      `A target texture must be ${FORMAT} with STORAGE_BINDING, or a single-sampled RGBA or BGRA RENDER_ATTACHMENT; ` +
        `this one is ${format} with usage ${usage} and ${sampleCount} samples`,
    );
  }
  return surfaceOver(texture, direct ? undefined : { color: texture, isOver: false });
}

function hostSurface({ color, depth, resolve, ...others }: Attachments): Surface {
  for (const name of Object.keys(others)) throw invalid(`target.${name} is not one of color, depth and resolve`);
  const check = (name: string, texture: GPUTexture, formats: RegExp, samples: number) => {
    if (!texture?.createView) throw invalid(`target.${name} must be a GPUTexture, and not a view of one`);
    const { format, usage, sampleCount, width, height } = texture;
    const fits = sampleCount === samples && width === color.width && height === color.height;
    if (formats.test(format) && usage & TextureUsage.RENDER_ATTACHMENT && fits) return;
    throw invalid(
      `target.${name} must be a RENDER_ATTACHMENT of a ${name === 'depth' ? 'depth' : 'blendable colour'} format, ` +
        `${color.width}x${color.height}, with ${samples} samples; this one is ${format}, ${width}x${height}, with usage ${usage} and ${sampleCount} samples`,
    );
  };
  check('color', color, BLENDED_FORMATS, color?.sampleCount);
  if (depth) check('depth', depth, /^depth/, color.sampleCount);
  if (resolve && color.sampleCount === 1) throw invalid('target.resolve is for a multisampled target.color');
  if (resolve) check('resolve', resolve, new RegExp(`^${color.format}$`), 1);
  return surfaceOver(resolve ?? color, { color, depth, resolve, isOver: true });
}

function surfaceOver(texture: GPUTexture, composite: Composite | undefined): Surface {
  const { format, usage } = texture;
  return {
    target: texture,
    size: { width: texture.width, height: texture.height },
    straightAlpha: false,
    composite,
    texture: () => texture,
    readable() {
      if (format.startsWith(FORMAT) && usage & TextureUsage.COPY_SRC && texture.sampleCount === 1) return texture;
      throw invalid(`readPixels needs a target texture that is ${FORMAT} with COPY_SRC`);
    },
  };
}

function ownSurface(gpu: Gpu, { width, height }: Size): Surface {
  checkViewSize(gpu, { width: checkInteger('width', width, 1), height: checkInteger('height', height, 1) });
  const usage = TextureUsage.STORAGE_BINDING | TextureUsage.COPY_SRC;
  const picture = new Lasting(
    gpu,
    () => gpu.resources.texture({ label: 'picture', size: [width, height], format: FORMAT, usage }),
    (texture) => gpu.frames.retire(texture),
  );
  return {
    get target() {
      return picture.value;
    },
    size: { width, height },
    straightAlpha: true,
    isPrivate: true,
    texture: () => picture.value,
    readable: () => picture.value,
    dispose: () => picture.dispose(),
  };
}
