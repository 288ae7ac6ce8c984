import { DrawlessError } from '../errors.js';
import { geometryReady } from '../geometry/base-mesh.js';
import { requestDevice } from '../gpu/device.js';
import { type FrameOptions, Gpu } from '../gpu/gpu.js';
import { LEAST_SUBPIXEL_BITS } from '../gpu/subpixel.js';
import { DEFAULT_SPLIT_PIXELS } from '../render/calibrate.js';
import { Renderer } from '../render/renderer.js';
import { FileLoader } from './file-loader.js';
import type { OpenAdapter, Platform } from './platform.js';

export interface RendererOptions extends FrameOptions {
  /** The host's device, which Drawless then neither destroys nor submits to unasked. */
  device?: GPUDevice;
  /** Asks for no optional feature and default limits: the device that every browser can give. */
  portable?: boolean;
  /** See `Renderer.splitPixels`. By default it is found by timing both rasterisers, on a device of Drawless's own. */
  splitPixels?: number;
  /** Hears of mistakes in your WGSL, which frames go on without. Default `console.error`. */
  onError?(error: DrawlessError): void;
}

export async function createRendererOn(platform: Platform, options: RendererOptions): Promise<Renderer> {
  const { splitPixels } = options;
  const [opened] = await Promise.all([options.device ? undefined : platform.openAdapter(), geometryReady]);
  let device = options.device;
  let renderer: Renderer | undefined;
  try {
    device ??= await requestDevice((opened as OpenAdapter).adapter, options.portable ?? false);
    renderer = assemble(platform, options, device, opened);
    if (opened) await renderer.probe();
    if (splitPixels !== undefined) renderer.splitPixels = splitPixels;
    else if (opened) renderer.calibrate();
    return renderer;
  } catch (error) {
    renderer?.dispose();
    if (opened) device?.destroy();
    opened?.release();
    throw error;
  }
}

function assemble(platform: Platform, options: RendererOptions, device: GPUDevice, opened?: OpenAdapter): Renderer {
  let failure: DrawlessError | undefined;
  device.lost.then(({ message }) => {
    failure ??= new DrawlessError('device-lost', `The GPU device was lost: ${message}`);
  });
  // On a host's device, errors can be the host's, and are the host's to hear.
  if (opened) {
    device.addEventListener('uncapturederror', ({ error }) => {
      failure ??= new DrawlessError('gpu-error', `The GPU reported an error: ${error.message}`);
    });
  }
  const info = device.adapterInfo;
  const name = [info.vendor, info.device || info.architecture].filter(Boolean).join(' ') || 'unknown';
  const loader = new FileLoader(platform);
  return new Renderer({
    gpu: new Gpu(device, options),
    loader,
    adapter: { name, software: info.isFallbackAdapter, driver: opened?.driver },
    tuning: {
      splitPixels: DEFAULT_SPLIT_PIXELS,
      subpixelBits: LEAST_SUBPIXEL_BITS,
      software: info.isFallbackAdapter,
    },
    onError: options.onError ?? ((error) => console.error(`Drawless: ${error.message}`)),
    failure: () => failure,
    release() {
      loader.dispose();
      if (opened) device.destroy();
      opened?.release();
    },
  });
}
