import type { Vec3 } from '../../geometry/bounds.js';
import { FAR_FOR_DOUBLES, originOf } from '../../geometry/origin.js';
import { Growing } from './growing.js';

/** Coordinates as floats and, only in a file that has far ones, what rounding took from those. */
export class Positions extends Growing<Float32Array> {
  private rests: Growing<Float32Array> | undefined;

  constructor(capacity?: number) {
    super(Float32Array, capacity);
  }

  /** `at` must be reserved. */
  set(at: number, value: number): void {
    this.array[at] = value;
    if (Math.abs(value) >= FAR_FOR_DOUBLES) this.keepRest(at, value - Math.fround(value));
  }

  /** Adds the three numbers at `from`. */
  add(values: Float64Array, from: number): void {
    const at = this.extend(3);
    for (let axis = 0; axis < 3; axis++) this.set(at + axis, values[from + axis]);
  }

  get(at: number): number {
    const { rests } = this;
    return rests && at < rests.length ? this.array[at] + rests.array[at] : this.array[at];
  }

  /** Those of the given vertices. */
  gather(vertices: Uint32Array): Positions {
    const gathered = new Positions(vertices.length * 3);
    for (let i = 0; i < vertices.length; i++)
      for (let axis = 0; axis < 3; axis++) gathered.set(i * 3 + axis, this.get(vertices[i] * 3 + axis));
    gathered.length = vertices.length * 3;
    return gathered;
  }

  /** The point to store some meshes around, if floats would lose their detail and all are far out. */
  static originOf(meshes: Positions[]): Vec3 | undefined {
    if (!meshes.some(({ rests }) => rests)) return undefined;
    const origins = meshes.map(({ filled }) => originOf(filled, FAR_FOR_DOUBLES));
    return origins.every(Boolean) ? origins[0] : undefined;
  }

  /** The floats, moved in place so that they are relative to `origin`. It is the last use of this object. */
  around(origin: Vec3 | undefined): Float32Array {
    for (let at = 0; origin && at < this.length; at++) this.array[at] = this.get(at) - origin[at % 3];
    return this.filled;
  }

  private keepRest(at: number, rest: number): void {
    if (rest === 0 || !Number.isFinite(rest)) return;
    this.rests ??= new Growing(Float32Array, this.array.length);
    if (at >= this.rests.length) this.rests.extend(at + 1 - this.rests.length);
    this.rests.array[at] = rest;
  }
}
