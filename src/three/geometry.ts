import type { Mesh } from 'drawless';
import { type BufferAttribute, type BufferGeometry, DynamicDrawUsage } from 'three/webgpu';
import type { Library } from './library.js';
import { type Attribute, meshDataOf, type Primitive, type Range, type Style } from './mesh-data.js';
import { Watch } from './watch.js';

const ATTRIBUTES = ['position', 'normal', 'tangent', 'uv', 'uv1', 'color'];
/** Clustering is too slow for every frame, so geometry that changed stays with three.js for this many renders. */
const SETTLING_WALKS = 60;

/** A BufferGeometry's meshes: one for each range and style in which it is drawn. */
export class GeometryCopy {
  /** Grows whenever objects must ask for their meshes again. */
  revision = 0;
  reason: string | undefined;
  private readonly meshes = new Map<string, Mesh | undefined>();
  private readonly watch = new Watch();
  private checkedAt = -1;
  private settlesAt = 0;

  constructor(
    private readonly library: Library,
    readonly source: BufferGeometry,
  ) {}

  check(): void {
    const { walks } = this.library;
    if (this.checkedAt === walks) return;
    this.checkedAt = walks;
    if (this.hasChanged()) {
      this.dispose();
      if (this.revision++ > 0) this.settlesAt = walks + SETTLING_WALKS;
      this.reason = reasonAgainst(this.source) ?? (this.settlesAt > 0 ? 'its geometry is changing' : undefined);
    } else if (this.settlesAt > 0 && walks >= this.settlesAt) {
      this.settlesAt = 0;
      this.reason = reasonAgainst(this.source);
      this.revision++;
    }
  }

  /** Undefined if there is nothing to draw in the range. */
  mesh(primitive: Primitive, range: Range, style: Style): Mesh | undefined {
    const key = [primitive, range.start, range.count, style.hasNormals, style.hasColors, style.isBackSide].join();
    if (!this.meshes.has(key)) {
      const data = meshDataOf(this.source, primitive, range, style);
      this.meshes.set(key, data && this.library.scene.createMesh(data));
    }
    return this.meshes.get(key);
  }

  dispose(): void {
    for (const mesh of this.meshes.values()) mesh?.dispose();
    this.meshes.clear();
  }

  private hasChanged(): boolean {
    const { watch } = this;
    const { index, attributes, morphAttributes, drawRange, groups, indirect } = this.source;
    seeAttribute(watch, index);
    for (const name of ATTRIBUTES) seeAttribute(watch, attributes[name]);
    watch.see(morphAttributes.position);
    watch.see(indirect);
    watch.see(drawRange.start);
    watch.see(drawRange.count);
    for (const { start, count, materialIndex } of groups) {
      watch.see(start);
      watch.see(count);
      watch.see(materialIndex);
    }
    return watch.changed();
  }
}

function seeAttribute(watch: Watch, attribute: Attribute | null | undefined): void {
  watch.see(attribute);
  if (attribute) watch.see(bufferOf(attribute).version);
}

/** three.js uploads these in every frame, whether or not they are marked as changed. */
export function isDynamic(attribute: Attribute | null | undefined): boolean {
  return !!attribute && bufferOf(attribute).usage === DynamicDrawUsage;
}

export function isWrittenByGpu(attribute: Attribute | null | undefined): boolean {
  return !!attribute && ('isStorageBufferAttribute' in attribute || 'isStorageInstancedBufferAttribute' in attribute);
}

function bufferOf(attribute: Attribute): Pick<BufferAttribute, 'version' | 'usage'> {
  return 'data' in attribute ? attribute.data : attribute;
}

function reasonAgainst(geometry: BufferGeometry): string | undefined {
  const used = [geometry.index, ...ATTRIBUTES.map((name) => geometry.attributes[name])];
  if (Object.values(geometry.morphAttributes).some((targets) => targets?.length)) return 'it has morph targets';
  if ('isInstancedBufferGeometry' in geometry || used.some((each) => each && 'isInstancedBufferAttribute' in each))
    return 'its geometry is instanced';
  if (geometry.indirect || used.some(isWrittenByGpu)) return 'its geometry comes from the GPU';
  return used.some(isDynamic) ? 'its geometry has DynamicDrawUsage' : undefined;
}
