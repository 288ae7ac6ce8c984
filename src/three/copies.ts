// The copies of an InstancedMesh or a BatchedMesh, which become Drawless's sets of instances.
import type { Instances, Mesh } from 'drawless';
import type { BatchedMesh, DataTexture, InstancedBufferAttribute, InstancedMesh } from 'three/webgpu';
import { isDynamic, isWrittenByGpu } from './geometry.js';
import { floatsOf, type Range } from './mesh-data.js';
import { refuse } from './notice.js';

/** A set has room for every copy that there could be, and the unused ones are hidden by a matrix of zeros. */
export interface Copies {
  readonly capacity: number;
  readonly hasColors: boolean;
  /** Whether the object has swapped its arrays for others, and so needs new sets. */
  readonly isOutdated: boolean;
  /** Brings the sets up to date. They must be the same ones each time. If it throws, the next call tries again. */
  follow(sets: Instances[]): void;
}

/** An array of three.js's, and the version of it that the sets hold. */
interface Followed<T> {
  readonly of: T;
  version?: number;
}

export class InstancedCopies implements Copies {
  readonly capacity: number;
  readonly hasColors: boolean;
  private readonly matrices: Followed<InstancedBufferAttribute>;
  private readonly colors: Followed<InstancedBufferAttribute | null>;
  private shown: number;

  constructor(private readonly source: InstancedMesh) {
    const { instanceMatrix, instanceColor } = source;
    if (isWrittenByGpu(instanceMatrix) || isWrittenByGpu(instanceColor)) refuse('its instances come from the GPU');
    this.matrices = { of: instanceMatrix };
    this.colors = { of: instanceColor };
    this.capacity = this.shown = instanceMatrix.count;
    this.hasColors = instanceColor !== null;
  }

  get isOutdated(): boolean {
    return this.source.instanceMatrix !== this.matrices.of || this.source.instanceColor !== this.colors.of;
  }

  follow(sets: Instances[]): void {
    const { matrices, colors, shown } = this;
    const count = Math.min(this.source.count, this.capacity);
    if (count !== shown || matrices.version !== matrices.of.version || isDynamic(matrices.of)) {
      for (const set of sets) {
        set.setTransforms(matrices.of.array.subarray(0, count * 16));
        if (count < shown) set.setTransforms(new Float32Array((shown - count) * 16), count);
      }
      matrices.version = matrices.of.version;
      this.shown = count;
    }
    if (colors.of && (colors.version !== colors.of.version || isDynamic(colors.of))) {
      const floats = floatsOf(colors.of, 3, { start: 0, count: Math.min(colors.of.count, this.capacity) });
      for (const set of sets) set.setColors(floats);
      colors.version = colors.of.version;
    }
    for (const attribute of [matrices.of, colors.of]) {
      // three.js empties this list only when it uploads, which it now may never do.
      if (!attribute || attribute.updateRanges.length < 2) continue;
      attribute.clearUpdateRanges();
      attribute.addUpdateRange(0, attribute.array.length);
    }
  }
}

/** three.js has no public way to list a batch's instances, or to tell that they changed. */
interface BatchInternals {
  _instanceInfo: { active: boolean; visible: boolean; geometryIndex: number }[];
  _matricesTexture: DataTexture;
  _colorsTexture: DataTexture | null;
}

const HIDDEN = -1;

export class BatchedCopies implements Copies {
  readonly capacity: number;
  readonly hasColors: boolean;
  private readonly source: BatchedMesh & BatchInternals;
  private readonly matrices: Followed<DataTexture>;
  private readonly colors: Followed<DataTexture | null>;
  /** The geometry that each copy shows. */
  private readonly shown: Int32Array;

  constructor(
    source: BatchedMesh,
    private readonly meshOf: (range: Range) => Mesh | undefined,
  ) {
    this.source = source as BatchedMesh & BatchInternals;
    this.matrices = { of: this.source._matricesTexture };
    this.colors = { of: this.source._colorsTexture };
    this.capacity = source.maxInstanceCount;
    this.hasColors = this.colors.of !== null;
    this.shown = new Int32Array(this.capacity).fill(HIDDEN);
  }

  get isOutdated(): boolean {
    return this.source._matricesTexture !== this.matrices.of || this.source._colorsTexture !== this.colors.of;
  }

  follow([set]: Instances[]): void {
    const { source, shown, matrices, colors } = this;
    const infos = source._instanceInfo;
    for (let i = 0; i < shown.length; i++) {
      const wanted = infos[i]?.active && infos[i].visible ? infos[i].geometryIndex : HIDDEN;
      if (wanted === shown[i]) continue;
      const range = wanted === HIDDEN ? null : source.getGeometryRangeAt(wanted);
      if (range)
        set.setMesh(this.meshOf(range) ?? refuse('it has an empty geometry'), undefined, { first: i, count: 1 });
      shown[i] = wanted;
      matrices.version = undefined;
    }
    if (matrices.version !== matrices.of.version) {
      const transforms = (matrices.of.image.data as Float32Array).slice(0, shown.length * 16);
      for (let i = 0; i < shown.length; i++) if (shown[i] === HIDDEN) transforms.fill(0, i * 16, i * 16 + 16);
      set.setTransforms(transforms);
      matrices.version = matrices.of.version;
    }
    if (colors.of && colors.version !== colors.of.version) {
      const rgba = (colors.of.image.data as Float32Array).subarray(0, shown.length * 4);
      set.setColors(rgba.filter((_, i) => i % 4 < 3));
      colors.version = colors.of.version;
    }
  }
}
