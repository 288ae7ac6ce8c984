// Enough of a browser for the peers to run on Dawn: the WebGPU globals, a canvas, and animation frames.
import { create, globals } from 'webgpu';
import { hasGpuDevice, softwareDrivers } from '../../src/platform/node/drivers.ts';

// The peers get the driver that Drawless finds.
const [software] = hasGpuDevice() ? [] : softwareDrivers();
if (software) process.env.VK_ICD_FILENAMES ??= software;

const callbacks = [];
Object.assign(globalThis, globals, {
  self: globalThis,
  requestAnimationFrame: (callback) => callbacks.push(callback),
  cancelAnimationFrame() {},
});
Object.defineProperty(globalThis, 'navigator', { value: { gpu: create([]), userAgent: '' }, configurable: true });
// Dawn's set of features lacks this, and Babylon.js calls it.
globals.GPUSupportedFeatures.prototype.forEach ??= function (visit) {
  for (const feature of this) visit(feature);
};

const sizes = new Map();
const TEXEL_BYTES = { rgba16float: 8, rgba32float: 16, rg32uint: 8, rg32float: 8 };

function countBytes(method, type, bytesOf) {
  const make = globals.GPUDevice.prototype[method];
  const { destroy } = type.prototype;
  globals.GPUDevice.prototype[method] = function (descriptor) {
    const made = make.call(this, descriptor);
    sizes.set(made, bytesOf(made));
    return made;
  };
  type.prototype.destroy = function () {
    sizes.delete(this);
    destroy.call(this);
  };
}
countBytes('createBuffer', globals.GPUBuffer, (buffer) => buffer.size);
countBytes('createTexture', globals.GPUTexture, ({ width, height, depthOrArrayLayers, format, mipLevelCount }) =>
  Math.round(width * height * depthOrArrayLayers * (TEXEL_BYTES[format] ?? 4) * (mipLevelCount > 1 ? 4 / 3 : 1)),
);

/** A canvas, and `engine`, which completes a peer's functions to what the benchmark calls. */
export function headless(size) {
  let configuration;
  let texture;
  const context = {
    configure(given) {
      configuration = given;
      texture = undefined;
    },
    unconfigure() {},
    getConfiguration: () => configuration,
    getCurrentTexture() {
      const { device, format, viewFormats = [], usage = 0 } = configuration;
      const needed = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
      texture ??= device.createTexture({ size, format, viewFormats, usage: usage | needed });
      return texture;
    },
  };
  const ignore = () => {};
  const element = {
    id: 'canvas',
    style: {},
    addEventListener: ignore,
    removeEventListener: ignore,
    setAttribute: ignore,
  };
  const engine = ({ render, ...rest }) => ({
    // A peer configures its canvas as late as its first frame.
    get device() {
      return configuration.device;
    },
    picture: () => texture,
    gpuBytes: () => [...sizes.values()].reduce((sum, bytes) => sum + bytes, 0),
    render() {
      for (const callback of callbacks.splice(0)) callback(performance.now());
      render();
    },
    ...rest,
  });
  return { canvas: { ...size, ...element, getContext: (kind) => (kind === 'webgpu' ? context : null) }, engine };
}
