import { mat4d } from 'wgpu-matrix';
import { type Bounds, includeBox } from '../geometry/bounds.js';
import type { Heap } from '../gpu/heap.js';
import { Instance } from './layout.js';
import type { Material } from './material.js';
import type { Mesh } from './mesh.js';
import { type Anchor, holds, type Space } from './spaces.js';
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
    const { f32, u32 } = this.heap;
    const { spaces } = this.store;
    let anchor: Anchor | undefined;
    for (let i = 0, from = 0, at = first * STRIDE; i < count; i++, from += step, at += STRIDE) {
      const x = matrices[from + 12];
      const y = matrices[from + 13];
      const z = matrices[from + 14];
      if (!anchor || !holds(anchor, x, y, z)) anchor = spaces.anchorFor(space, x, y, z);
      if (u32[at + ANCHOR] !== anchor.address) {
        anchor.users++;
        spaces.release(u32[at + ANCHOR]);
        u32[at + ANCHOR] = anchor.address;
      }
      for (let row = 0; row < 3; row++) {
        f32[at + row * 4] = matrices[from + row];
        f32[at + row * 4 + 1] = matrices[from + 4 + row];
        f32[at + row * 4 + 2] = matrices[from + 8 + row];
        f32[at + row * 4 + 3] = matrices[from + 12 + row] - anchor.pivot[row];
      }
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

  private releaseParts(index: number): void {
    this.meshOf(index)?.addUsers(-1);
    this.materialOf(index)?.addUsers(-1);
  }
}

const local = mat4d.identity();
const world = mat4d.identity();
