import type { Renderer, Scene } from 'drawless';
import type { WebGPURenderer } from 'three/webgpu';
import { Layer } from './layer.js';
import type { Pass } from './pipeline.js';

/**
 * Each render of three.js is a frame of Drawless, and an app can render many times before any is reported complete.
 * Only frames that really are in flight take memory.
 */
export const FRAMES_IN_FLIGHT = 256;
/** The layers of cameras that are no longer used are freed once there are this many, or after this many paints. */
const MAX_LAYERS = 16;
const MAX_IDLE_PAINTS = 240;

/** Keeps a layer for each camera, and paints it at once: `render` could put a frame off, and show an old picture. */
export class Painter {
  /** In order of last use. */
  private readonly layers = new Map<string, { layer: Layer; usedAt: number }>();
  private paints = 0;

  constructor(
    private readonly host: WebGPURenderer,
    private readonly drawless: Renderer,
    private readonly scene: Scene,
  ) {}

  get isFull(): boolean {
    return this.drawless.stats.framesInFlight >= FRAMES_IN_FLIGHT;
  }

  layerFor({ camera, context }: Pass): Layer {
    const { layers } = this;
    // One camera can serve targets of several kinds in each frame, whose sizes would keep replacing each other.
    const key = `${camera.id} ${context.id}`;
    const layer = layers.get(key)?.layer ?? new Layer(this.host, this.drawless, this.scene, camera);
    layers.delete(key);
    for (const [other, old] of layers) {
      if (layers.size < MAX_LAYERS && this.paints - old.usedAt < MAX_IDLE_PAINTS) break;
      old.layer.dispose();
      layers.delete(other);
    }
    layers.set(key, { layer, usedAt: this.paints });
    return layer;
  }

  paint(layer: Layer): void {
    const { drawless } = this;
    const { device } = drawless;
    const encoder = device.createCommandEncoder({ label: 'drawless/three' });
    this.paints++;
    layer.clear(encoder);
    drawless.beginFrame(encoder);
    try {
      drawless.paint(layer.view);
    } catch (error) {
      drawless.abortFrame();
      throw error;
    }
    const fence = drawless.endFrame();
    device.queue.submit([encoder.finish()]);
    const complete = () => drawless.frameComplete(fence);
    device.queue.onSubmittedWorkDone().then(complete, complete);
  }

  dispose(): void {
    for (const { layer } of this.layers.values()) layer.dispose();
    this.layers.clear();
  }
}
