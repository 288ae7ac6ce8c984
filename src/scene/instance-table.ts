import { mat4d } from 'wgpu-matrix';
import { type Bounds, includeBox } from '../geometry/bounds.js';
import type { Heap } from '../gpu/heap.js';
import { Instance } from './layout.js';
import type { Material } from './material.js';
import type { Mesh } from './mesh.js';
import { type Anchor, REGION_REACH, type Space } from './spaces.js';
import type { SceneStore } from './store.js';

const { words: STRIDE, quads: QUADS } = Instance;
const { anchor: ANCHOR, mesh: MESH, material: MATERIAL } = Instance.at;

/** The instance records: a mesh, a material and a transform each. They are known by their index. */
export class InstanceTable {
  constructor(
    private readonly store: SceneStore,
    readonly heap: Heap,
  ) {}

  /** One past the last index in use. Records below it can be free. */
  get end(): number {
    return this.heap.end / QUADS;
  }

  /** The first of `count` new records, which must then be assigned and placed. */
  allocate(count: number): number {
    return count > 0 ? this.heap.allocate(count * QUADS) / QUADS : 0;
  }

  free(first: number, count: number): void {
    if (count === 0) return;
    for (let index = first; index < first + count; index++) {
      this.releaseParts(index);
      this.store.spaces.release(this.heap.u32[index * STRIDE + ANCHOR]);
    }
    this.heap.clear(first * QUADS, count * QUADS);
    this.heap.free(first * QUADS, count * QUADS);
  }

  meshOf(index: number): Mesh | undefined {
    return this.store.meshes.get(this.heap.u32[index * STRIDE + MESH]);
  }

  materialOf(index: number): Material | undefined {
    return this.store.materials.get(this.heap.u32[index * STRIDE + MATERIAL]);
  }

  assign(first: number, count: number, mesh: Mesh, material: Material): void {
    mesh.addUsers(count);
    material.addUsers(count);
    for (let index = first; index < first + count; index++) {
      this.releaseParts(index);
      this.heap.u32[index * STRIDE + MESH] = mesh.address;
      this.heap.u32[index * STRIDE + MATERIAL] = material.address;
    }
    this.heap.touch(first * QUADS, count * QUADS);
  }

  /** Sets transforms within `space` from column-major 4x4 matrices. With a `step` of 0 all get the first. */
  place(first: number, count: number, space: Space, matrices: ArrayLike<number>, step: 0 | 16): void {
    for (let i = 0; i < count; ) {
      const from = i * step;
      const anchor = this.store.spaces.anchorFor(space, matrices[from + 12], matrices[from + 13], matrices[from + 14]);
      i += this.placeAround(anchor, first + i, count - i, matrices, from, step);
    }
    this.heap.touch(first * QUADS, count * QUADS);
  }

  /** Grows `bounds` to hold the instances, in world space. Spaces must be up to date. */
  includeIn(bounds: Bounds, first: number, count: number): void {
    const { f32, u32 } = this.heap;
    for (let index = first; index < first + count; index++) {
      const { space, pivot } = this.store.spaces.anchor(u32[index * STRIDE + ANCHOR]);
      for (let row = 0; row < 3; row++) {
        for (let column = 0; column < 4; column++) local[column * 4 + row] = f32[index * STRIDE + row * 4 + column];
        local[12 + row] += pivot[row];
      }
      includeBox(bounds, (this.meshOf(index) as Mesh).summary, mat4d.multiply(space.worldFromLocal, local, world));
    }
  }

  /** The inner loop of bulk updates. It stops at a translation that needs another anchor, and says how far it came. */
  private placeAround(
    anchor: Anchor,
    first: number,
    count: number,
    m: ArrayLike<number>,
    start: number,
    step: number,
  ): number {
    const { f32, u32 } = this.heap;
    const { address, region, pivot } = anchor;
    const { 0: pivotX, 1: pivotY, 2: pivotZ } = pivot;
    const { 0: regionX, 1: regionY, 2: regionZ } = region;
    // A bundler turns a module's constants into variables, which the loop would load again and again.
    const [stride, anchorAt, reach] = [STRIDE, ANCHOR, REGION_REACH];
    for (let i = 0, from = start, at = first * stride; i < count; i++, from += step, at += stride) {
      const x = m[from + 12];
      const y = m[from + 13];
      const z = m[from + 14];
      const isOutside = Math.abs(x - regionX) > reach || Math.abs(y - regionY) > reach || Math.abs(z - regionZ) > reach;
      if (isOutside && i > 0) return i;
      if (u32[at + anchorAt] !== address) {
        anchor.users++;
        this.store.spaces.release(u32[at + anchorAt]);
        u32[at + anchorAt] = address;
      }
      f32[at] = m[from];
      f32[at + 1] = m[from + 4];
      f32[at + 2] = m[from + 8];
      f32[at + 3] = x - pivotX;
      f32[at + 4] = m[from + 1];
      f32[at + 5] = m[from + 5];
      f32[at + 6] = m[from + 9];
      f32[at + 7] = y - pivotY;
      f32[at + 8] = m[from + 2];
      f32[at + 9] = m[from + 6];
      f32[at + 10] = m[from + 10];
      f32[at + 11] = z - pivotZ;
    }
    return count;
  }

  private releaseParts(index: number): void {
    this.meshOf(index)?.addUsers(-1);
    this.materialOf(index)?.addUsers(-1);
  }
}

const local = mat4d.identity();
const world = mat4d.identity();
