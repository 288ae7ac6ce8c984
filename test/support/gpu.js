import { afterAll, afterEach, beforeAll, describe, expect } from 'vitest';
import { createRenderer, NO_EFFECTS } from '../../dist/node/index.js';

/** Small enough that test scenes give both rasterisers work under 'auto'. */
export const SPLIT_PIXELS = 6;

const GRADIENT = { sky: [0.42, 0.46, 0.54], ground: [0.2, 0.18, 0.16] };

export const IS_SWIFTSHADER = /swiftshader/.test(process.env.VK_ICD_FILENAMES);
/** SwiftShader takes many minutes over the largest tests, so those run on the other drivers alone. */
export const TOO_SLOW = IS_SWIFTSHADER;

/** Watches the device itself, so that a leak cannot hide behind the renderer's own counts. */
export function watchObjects(device) {
  const alive = new Set();
  for (const method of ['createBuffer', 'createTexture', 'createQuerySet']) {
    const create = device[method].bind(device);
    device[method] = (descriptor) => {
      const object = create(descriptor);
      const destroy = object.destroy.bind(object);
      object.destroy = () => {
        alive.delete(object);
        destroy();
      };
      alive.add(object);
      return object;
    };
  }
  return alive;
}

/** A renderer for the tests around it. A validation error fails the test, and so does an object left after dispose. */
export function useRenderer(options = {}) {
  const context = {};
  let cleanUp = [];
  let alive;
  beforeAll(async () => {
    context.renderer = await createRenderer({ splitPixels: SPLIT_PIXELS, ...options });
    alive = watchObjects(context.renderer.device);
  });
  afterEach(async () => {
    try {
      await context.renderer.finished();
    } finally {
      for (const dispose of cleanUp) dispose();
      cleanUp = [];
    }
  });
  afterAll(() => {
    context.renderer.dispose();
    expect([...alive].map((object) => object.label)).toEqual([]);
  });

  /** A new scene under a plain gradient, and a view of it with no effect but those that are asked for. */
  context.stage = ({ width = 96, height = 64, ...settings } = {}) => {
    const scene = context.renderer.createScene();
    const view = context.renderer.createView({ scene, target: { width, height }, ...NO_EFFECTS, ...settings });
    scene.setLighting({ environment: GRADIENT });
    cleanUp.push(() => scene.dispose());
    return { scene, view };
  };
  context.shoot = async (view, settings = {}) => {
    view.configure(settings);
    await view.scene.ready();
    await context.renderer.render(view);
    return view.readPixels();
  };
  /** A buffer that holds `array`, for storage and for copying. */
  context.buffer = (array, usage = 0x80 | 0x4 | 0x8) => {
    const buffer = context.renderer.device.createBuffer({ size: array.byteLength, usage });
    context.renderer.device.queue.writeBuffer(buffer, 0, array);
    cleanUp.push(() => buffer.destroy());
    return buffer;
  };
  context.write = (buffer, array, offset = 0) => context.renderer.device.queue.writeBuffer(buffer, offset, array);
  context.texture = (descriptor) => {
    const texture = context.renderer.device.createTexture(descriptor);
    cleanUp.push(() => texture.destroy());
    return texture;
  };
  return context;
}

/** Runs a suite with all that the adapter offers, and again with no optional feature and default limits. */
export function onBothDevices(suite) {
  // SwiftShader has no 64-bit atomics, so both of its devices would draw in the same way.
  if (!IS_SWIFTSHADER) describe('with all features', () => suite(useRenderer()));
  describe('with none', () => suite(useRenderer({ portable: true })));
}

export const MODES = {
  hardware: { encode: 'gpu', raster: 'hardware' },
  compute: { encode: 'gpu', raster: 'compute' },
  both: { encode: 'gpu', raster: 'auto' },
  cpu: { encode: 'cpu' },
  direct: { encode: 'direct' },
};

export const RASTERS = ['hardware', 'compute', 'auto'];

/** For tests that compile shaders of their own each time. SwiftShader gets only the mode that has both rasterisers. */
export const COMPILING_MODES = TOO_SLOW ? ['both'] : Object.keys(MODES);
export const COMPILING_RASTERS = TOO_SLOW ? ['auto'] : RASTERS;
