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

  constructor(private readonly device: GPUDevice) {}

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
    return this.track(this.device.createBuffer(descriptor), descriptor.size);
  }

  texture(descriptor: Labelled<GPUTextureDescriptor>): GPUTexture {
    const texture = this.device.createTexture(descriptor);
    let texels = 0;
    for (let level = 0; level < texture.mipLevelCount; level++) {
      texels += Math.max(texture.width >> level, 1) * Math.max(texture.height >> level, 1);
    }
    return this.track(texture, texels * texture.depthOrArrayLayers * (TEXEL_BYTES[texture.format] ?? 4));
  }

  querySet(descriptor: Labelled<GPUQuerySetDescriptor>): GPUQuerySet {
    return this.track(this.device.createQuerySet(descriptor), descriptor.count * QUERY_BYTES);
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

  private track<T extends Resource>(resource: T, bytes: number): T {
    this.sizes.set(resource, bytes);
    this.bytes += bytes;
    return resource;
  }
}
