/** The optional feature behind `atomicStoreMax` on 64 bits. */
export const ATOMICS_64 = 'atomic-vec2u-min-max' as GPUFeatureName;

const WANTED_FEATURES: GPUFeatureName[] = [ATOMICS_64, 'timestamp-query'];
const WANTED_LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxTextureDimension2D',
  'maxStorageBuffersPerShaderStage',
] as const;

/** Asks for all that the adapter offers and Drawless can use, or, if `portable`, for what every browser has. */
export function requestDevice(adapter: GPUAdapter, portable: boolean): Promise<GPUDevice> {
  if (portable) return adapter.requestDevice({ label: 'drawless' });
  return adapter.requestDevice({
    label: 'drawless',
    requiredFeatures: WANTED_FEATURES.filter((feature) => adapter.features.has(feature)),
    requiredLimits: Object.fromEntries(WANTED_LIMITS.map((name) => [name, adapter.limits[name]])),
  });
}

/** The most bytes that one storage binding may hold. Below 2 GiB, so that word offsets are small integers. */
export function maxBindingBytes({ limits }: GPUDevice): number {
  return Math.floor(Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize, 2 ** 31 - 1) / 256) * 256;
}
