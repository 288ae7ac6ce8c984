import { DrawlessError } from '../errors.js';
import { geometryReady } from '../geometry/base-mesh.js';
import { requestDevice } from '../gpu/device.js';
import { type FrameOptions, Gpu } from '../gpu/gpu.js';
import { LEAST_SUBPIXEL_BITS } from '../gpu/subpixel.js';
import { DEFAULT_SPLIT_PIXELS } from '../render/calibrate.js';
import { Renderer, type RendererParts } from '../render/renderer.js';
import { studioPanorama } from '../scene/environment/studio.js';
import { FileLoader } from './file-loader.js';
import type { OpenAdapter, Platform } from './platform.js';

export interface RendererOptions extends FrameOptions {
  /** The host's device, which Drawless then neither destroys nor submits to unasked. */
  device?: GPUDevice;
  /** Asks for no optional feature and default limits: the device that every browser can give. */
  portable?: boolean;
  /** See `Renderer.splitPixels`. By default it is found by timing both rasterisers, on a device of Drawless's own. */
  splitPixels?: number;
  /** Hears of what frames go on without: WGSL of yours with a mistake, or a page that cannot be loaded. Default `console.error`. */
  onError?(error: DrawlessError): void;
}

export async function createRendererOn(platform: Platform, options: RendererOptions): Promise<Renderer> {
  const { splitPixels } = options;
  // First, so that its worker starts while the device does.
  const loader = new FileLoader(platform);
  let { device } = options;
  let opened: OpenAdapter | undefined;
  let renderer: Renderer | undefined;
  const release = () => {
    loader.dispose();
    if (opened) device?.destroy();
    opened?.release();
  };
  try {
    const opening = device ? undefined : platform.openAdapter();
    // While the adapter is found, and not in the first frame, which has a whole model to upload.
    studioPanorama();
    opened = await opening;
    device ??= await requestDevice((opened as OpenAdapter).adapter, options.portable ?? false);
    await geometryReady;
    renderer = new Renderer({ ...partsFor(device, options, opened), loader, release });
    if (opened) await renderer.probe();
    if (splitPixels !== undefined) renderer.splitPixels = splitPixels;
    else if (opened) renderer.calibrate();
    return renderer;
  } catch (error) {
    if (renderer) renderer.dispose();
    else release();
    throw error;
  }
}

function partsFor(
  device: GPUDevice,
  options: RendererOptions,
  opened?: OpenAdapter,
): Omit<RendererParts, 'loader' | 'release'> {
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
  return {
    gpu: new Gpu(device, options),
    adapter: { name, software: info.isFallbackAdapter, driver: opened?.driver },
    tuning: {
      splitPixels: DEFAULT_SPLIT_PIXELS,
      subpixelBits: LEAST_SUBPIXEL_BITS,
      software: info.isFallbackAdapter,
    },
    onError: options.onError ?? ((error) => console.error(`Drawless: ${error.message}`)),
    failure: () => failure,
  };
}
