import { geometryReady } from '../geometry/base-mesh.js';
import { requestDevice } from '../gpu/device.js';
import { type FrameOptions, Gpu } from '../gpu/gpu.js';
import { LEAST_SUBPIXEL_BITS } from '../gpu/subpixel.js';
import { DEFAULT_SPLIT_PIXELS } from '../render/calibrate.js';
import { type DeviceEvents, DeviceKeeper } from '../render/device-keeper.js';
import { Renderer } from '../render/renderer.js';
import { studioPanorama } from '../scene/environment/studio.js';
import { FileLoader } from './file-loader.js';
import type { Platform } from './platform.js';

export interface RendererOptions extends FrameOptions, Partial<DeviceEvents> {
  /** The host's device, which Drawless then neither destroys nor submits to unasked. */
  device?: GPUDevice;
  /** Asks for no optional feature and default limits: the device that every browser can give. */
  portable?: boolean;
  /** See `Renderer.splitPixels`. By default it is found by timing both rasterisers, on a device of Drawless's own. */
  splitPixels?: number;
}

export async function createRendererOn(platform: Platform, options: RendererOptions): Promise<Renderer> {
  const { splitPixels, onError = (error) => console.error(`Drawless: ${error.message}`) } = options;
  // First, so that its worker starts while the device does.
  const loader = new FileLoader(platform);
  const own = options.device ? undefined : new OwnDevices(platform, options.portable ?? false);
  let keeper: DeviceKeeper | undefined;
  let renderer: Renderer | undefined;
  const release = () => {
    if (keeper) keeper.kept = undefined;
    loader.dispose();
    own?.close();
  };
  try {
    const opening = own?.open();
    // While the adapter is found, and not in the first frame, which has a whole model to upload.
    studioPanorama();
    const device = (options.device ?? (await opening)) as GPUDevice;
    await geometryReady;
    const gpu = new Gpu(device, options);
    const software = device.adapterInfo.isFallbackAdapter;
    const tuning = { splitPixels: DEFAULT_SPLIT_PIXELS, subpixelBits: LEAST_SUBPIXEL_BITS, software };
    keeper = new DeviceKeeper(gpu, { ...options, onError }, own && (() => own.open()));
    renderer = new Renderer({ gpu, keeper, loader, tuning, driver: own?.driver, onError, release });
    if (own) await renderer.probe();
    if (splitPixels !== undefined) renderer.splitPixels = splitPixels;
    else if (own) renderer.calibrate();
    return renderer;
  } catch (error) {
    if (renderer) renderer.dispose();
    else release();
    throw error;
  }
}

/** The devices that Drawless opens for a renderer, each after the last was lost. */
class OwnDevices {
  driver: string | undefined;
  private readonly releases: (() => void)[] = [];
  private isClosed = false;

  constructor(
    private readonly platform: Platform,
    private readonly portable: boolean,
  ) {}

  /** An adapter gives only one device. */
  async open(): Promise<GPUDevice> {
    const { adapter, driver, release } = await this.platform.openAdapter();
    this.driver = driver;
    this.releases.unshift(release);
    try {
      const device = await requestDevice(adapter, this.portable);
      this.releases.unshift(() => device.destroy());
      return device;
    } finally {
      if (this.isClosed) this.close();
    }
  }

  close(): void {
    this.isClosed = true;
    for (const release of this.releases.splice(0)) release();
  }
}
