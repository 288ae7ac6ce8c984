import { locate } from '../../errors.js';
import { createRenderer } from '../../node.js';
import type { Renderer } from '../../render/renderer.js';
import type { Environment } from '../../scene/environment/environment.js';
import type { Scene } from '../../scene/scene.js';
import { startNapping } from '../nap.js';
import { notify } from '../output.js';
import type { RenderOptions } from './options.js';

/** What all pictures of a command share: the device, and the environment. */
export class Studio {
  private environment: Environment | undefined;
  private readonly wake: (() => void) | undefined;

  private constructor(readonly renderer: Renderer) {
    this.wake = renderer.adapter.software ? startNapping() : undefined;
  }

  /** A failure to get a device is told as one of `file`. */
  static async open(file: string, { raster, encode, environment }: RenderOptions): Promise<Studio> {
    // Timing the rasterisers is of use only where there is a choice.
    const splitPixels = raster === 'auto' && encode === 'gpu' ? undefined : 0;
    // What `onError` would hear makes the picture fail too, and is told then.
    const studio = new Studio(
      await createRenderer({ splitPixels, onError() {} }).catch((error) =>
        Promise.reject(locate(file, error, 'gpu-error')),
      ),
    );
    try {
      if (environment !== undefined)
        studio.environment = await studio.renderer.createScene().loadEnvironment(environment);
      return studio;
    } catch (error) {
      studio.close();
      throw error;
    }
  }

  get facts() {
    const { name: adapter, software } = this.renderer.adapter;
    return { adapter, software };
  }

  light(scene: Scene): void {
    if (this.environment) scene.setLighting({ environment: this.environment.lendTo(scene.store), sunColor: [0, 0, 0] });
  }

  /** A device that was lost, or has reported an error, draws no more. */
  isBroken(): Promise<boolean> {
    return this.renderer.finished().then(
      () => false,
      () => true,
    );
  }

  noteSoftware(): void {
    const { software, driver } = this.renderer.adapter;
    if (software)
      notify(
        `no GPU was ${driver ? `found, so the software driver ${driver} drew this` : 'used: the adapter is a software driver'}`,
      );
  }

  close(): void {
    this.wake?.();
    this.renderer.dispose();
  }
}
