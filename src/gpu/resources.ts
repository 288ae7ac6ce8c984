export type Resource = GPUBuffer | GPUTexture | GPUQuerySet;
type Labelled<Descriptor> = Descriptor & { label: string };

/** The other formats that Drawless allocates take four. */
const TEXEL_BYTES: Partial<Record<GPUTextureFormat, number>> = { rgba32uint: 16, rgba16float: 8 };
const QUERY_BYTES = 8;

/** Creates, labels and counts every GPU object that holds memory. */
export class Resources {
  private readonly sizes = new Map<Resource, number>();
  private readonly targets = new Set<Resource>();
  bytes = 0;

  /** Hears, some time after, of an object that got no memory. */
  onShortage: ((label: string, bytes: number) => void) | undefined;
  private readonly checks = new Set<Promise<unknown>>();

  constructor(private device: GPUDevice) {}

  get isChecking(): boolean {
    return this.checks.size > 0;
  }

  /** Resolves when it is known of each object so far whether it got its memory. */
  checked(): Promise<unknown> {
    return Promise.all(this.checks);
  }

  renew(device: GPUDevice): void {
    this.dispose();
    this.device = device;
  }

  get count(): number {
    return this.sizes.size;
  }

  /** The share of `bytes` that holds something for each pixel of a view or of a shadow map. */
  get targetBytes(): number {
    return [...this.targets].reduce((sum, target) => sum + (this.sizes.get(target) ?? 0), 0);
  }

  /** Counts a resource in `targetBytes`. */
  target<T extends Resource>(resource: T): T {
    this.targets.add(resource);
    return resource;
  }

  buffer(descriptor: Labelled<GPUBufferDescriptor>): GPUBuffer {
    return this.track(
      () => this.device.createBuffer(descriptor),
      () => descriptor.size,
    );
  }

  texture(descriptor: Labelled<GPUTextureDescriptor>): GPUTexture {
    return this.track(() => this.device.createTexture(descriptor), bytesOf);
  }

  querySet(descriptor: Labelled<GPUQuerySetDescriptor>): GPUQuerySet {
    return this.track(
      () => this.device.createQuerySet(descriptor),
      () => descriptor.count * QUERY_BYTES,
    );
  }

  /** Destroys at once. What a recorded frame may use goes through `Frames.retire`. */
  destroy(resource: Resource): void {
    this.bytes -= this.sizes.get(resource) ?? 0;
    this.targets.delete(resource);
    if (this.sizes.delete(resource)) resource.destroy();
  }

  dispose(): void {
    for (const resource of this.sizes.keys()) this.destroy(resource);
  }

  private track<T extends Resource>(create: () => T, sizeOf: (resource: T) => number): T {
    const { device } = this;
    let resource: T;
    device.pushErrorScope('out-of-memory');
    try {
      resource = create();
    } finally {
      const check: Promise<unknown> = device
        .popErrorScope()
        .then((error) => error && resource && this.onShortage?.(`its ${resource.label}`, sizeOf(resource)))
        // The device is gone.
        .catch(() => {})
        .finally(() => this.checks.delete(check));
      this.checks.add(check);
    }
    this.sizes.set(resource, sizeOf(resource));
    this.bytes += sizeOf(resource);
    return resource;
  }
}

function bytesOf({ width, height, depthOrArrayLayers, mipLevelCount, format }: GPUTexture): number {
  let texels = 0;
  for (let level = 0; level < mipLevelCount; level++)
    texels += Math.max(width >> level, 1) * Math.max(height >> level, 1);
  return texels * depthOrArrayLayers * (TEXEL_BYTES[format] ?? 4);
}
