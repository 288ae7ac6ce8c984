import type { Bounds } from '../geometry/bounds.js';
import type { Heap } from '../gpu/heap.js';
import { includeInstance } from './instance-bounds.js';
import { Instance, Mesh as MeshRecord, packTint } from './layout.js';
import type { Material } from './material.js';
import type { Mesh } from './mesh.js';
import { type Anchor, REGION_REACH, type Space } from './spaces.js';
import type { SceneStore } from './store.js';

const { words: STRIDE, quads: QUADS } = Instance;
/** Each is the last word of the quad with this index. */
const [ANCHOR, MESH, MATERIAL, TINT] = (['anchor', 'mesh', 'material', 'tint'] as const).map(
  (name) => Instance.at[name] >> 2,
);

/** A list that names more than one record in this many is uploaded as one range. */
const DENSE_SHARE = 12;

/** The instance records: a mesh, a material and a transform each. They are known by their index. */
export class InstanceTable {
  /** The words of each record that are not its transform, once more, since placing overwrites whole records. */
  private kept = new Uint32Array(0);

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
    const first = count > 0 ? this.heap.allocate(count * QUADS) / QUADS : 0;
    if (this.end * QUADS > this.kept.length) {
      const grown = new Uint32Array(this.heap.u32.length / 4);
      grown.set(this.kept);
      this.kept = grown;
    }
    return first;
  }

  free(first: number, count: number): void {
    if (count === 0) return;
    this.releaseParts(first, count);
    this.store.states.release(first, count);
    for (let index = first; index < first + count; index++)
      this.store.spaces.release(this.kept[index * QUADS + ANCHOR]);
    this.kept.fill(0, first * QUADS, (first + count) * QUADS);
    this.heap.clear(first * QUADS, count * QUADS);
    this.heap.free(first * QUADS, count * QUADS);
  }

  meshOf(index: number): Mesh | undefined {
    const { meshes, tables } = this.store;
    const address = this.kept[index * QUADS + MESH];
    return address === 0
      ? undefined
      : (meshes.get(address) ?? meshes.get(tables.u32[address * 4 + MeshRecord.at.geometry]));
  }

  materialOf(index: number): Material | undefined {
    return this.store.materials.get(this.kept[index * QUADS + MATERIAL]);
  }

  assign(first: number, count: number, mesh: Mesh, material: Material): void {
    mesh.addUsers(count);
    material.addUsers(count);
    this.releaseParts(first, count);
    for (let index = first; index < first + count; index++) {
      // A posed instance stays posed while its mesh does.
      if (this.meshOf(index) !== mesh) this.keep(index, MESH, mesh.address);
      this.keep(index, MATERIAL, material.address);
    }
    this.heap.touch(first * QUADS, count * QUADS);
  }

  /** Points records at posed copies of their mesh, which are `stride` quads apart. */
  pose(first: number, count: number, address: number, stride: number): void {
    for (let i = 0; i < count; i++) this.keep(first + i, MESH, address + i * stride);
    this.heap.touch(first * QUADS, count * QUADS);
  }

  hasPosed(first: number, count: number): boolean {
    for (let index = first; index < first + count; index++)
      if (!this.store.meshes.has(this.kept[index * QUADS + MESH])) return true;
    return false;
  }

  tint(index: number, colors: ArrayLike<number>, at: number): void {
    this.keep(index, TINT, packTint(colors[at], colors[at + 1], colors[at + 2]));
    this.heap.touch(index * QUADS, QUADS);
  }

  /**
   * Sets the transforms within `space` of records in a row. The matrices are copied in whole,
   * which is several times as fast as a loop, and the few words that are not theirs are then written again.
   */
  place(first: number, space: Space, matrices: ArrayLike<number>): void {
    const count = matrices.length / 16;
    this.heap.f32.set(matrices, first * STRIDE);
    for (let i = 0; i < count; ) {
      const anchor = this.store.spaces.anchorFor(
        space,
        matrices[i * 16 + 12],
        matrices[i * 16 + 13],
        matrices[i * 16 + 14],
      );
      i = this.attach(anchor, first, i, matrices);
    }
    this.heap.touch(first * QUADS, count * QUADS);
  }

  /** The same for a list of the `count` records from `first` on. */
  placeListed(first: number, count: number, list: ArrayLike<number>, space: Space, matrices: ArrayLike<number>): void {
    const { heap, kept } = this;
    const { spaces } = this.store;
    // A range for each record costs more than sending those between them along.
    const isDense = list.length * DENSE_SHARE > count;
    for (let i = 0; i < list.length; i++) {
      const index = first + list[i];
      const anchor = spaces.anchorFor(space, matrices[i * 16 + 12], matrices[i * 16 + 13], matrices[i * 16 + 14]);
      if (kept[index * QUADS + ANCHOR] !== anchor.address) this.reanchor(index, anchor);
      for (let row = 0; row < 3; row++) {
        for (let at = row; at < 12; at += 4) heap.f32[index * STRIDE + at] = matrices[i * 16 + at];
        heap.f32[index * STRIDE + 12 + row] = matrices[i * 16 + 12 + row] - anchor.pivot[row];
      }
      if (!isDense) heap.touch(index * QUADS, QUADS);
    }
    if (isDense) heap.touch(first * QUADS, count * QUADS);
  }

  /** Grows `bounds` to hold the instances, in world space. Spaces must be up to date. */
  includeIn(bounds: Bounds, first: number, count: number, given?: Float32Array): void {
    const m = given ?? this.heap.f32;
    const { tables, spaces } = this.store;
    for (let index = first, at = given ? 0 : first * STRIDE; index < first + count; index++, at += STRIDE) {
      const anchor = spaces.anchor(this.kept[index * QUADS + ANCHOR]);
      const mesh = this.kept[index * QUADS + MESH] * 4;
      includeInstance(bounds, anchor, m, at, tables.f32, mesh);
    }
  }

  /** The inner loop of bulk updates, from matrix `start`. Returns the first that needs another anchor, or the end. */
  private attach(anchor: Anchor, first: number, start: number, m: ArrayLike<number>): number {
    const { f32, u32 } = this.heap;
    const { kept } = this;
    const { address, region, pivot } = anchor;
    const { 0: regionX, 1: regionY, 2: regionZ } = region;
    const hasPivot = pivot[0] !== 0 || pivot[1] !== 0 || pivot[2] !== 0;
    // A bundler turns a module's constants into variables, which the loop would load again and again.
    const [stride, anchorAt, reach] = [STRIDE, ANCHOR, REGION_REACH];
    const count = m.length / 16;
    for (let i = start, at = (first + start) * stride; i < count; i++, at += stride) {
      const x = m[i * 16 + 12];
      const y = m[i * 16 + 13];
      const z = m[i * 16 + 14];
      const isOutside = Math.abs(x - regionX) > reach || Math.abs(y - regionY) > reach || Math.abs(z - regionZ) > reach;
      if (isOutside && i > start) return i;
      const quad = at >> 2;
      if (kept[quad + anchorAt] !== address) this.reanchor(first + i, anchor);
      u32[at + 3] = kept[quad];
      u32[at + 7] = kept[quad + 1];
      u32[at + 11] = kept[quad + 2];
      u32[at + 15] = kept[quad + 3];
      if (!hasPivot) continue;
      f32[at + 12] = x - pivot[0];
      f32[at + 13] = y - pivot[1];
      f32[at + 14] = z - pivot[2];
    }
    return count;
  }

  private reanchor(index: number, anchor: Anchor): void {
    anchor.users++;
    this.store.spaces.release(this.kept[index * QUADS + ANCHOR]);
    this.keep(index, ANCHOR, anchor.address);
  }

  private keep(index: number, quad: number, word: number): void {
    this.kept[index * QUADS + quad] = word;
    this.heap.u32[(index * QUADS + quad) * 4 + 3] = word;
  }

  private releaseParts(first: number, count: number): void {
    const { kept } = this;
    const isLike = (a: number, b: number) =>
      kept[a * QUADS + MESH] === kept[b * QUADS + MESH] && kept[a * QUADS + MATERIAL] === kept[b * QUADS + MATERIAL];
    for (let start = first, end = first; start < first + count; start = end) {
      while (end < first + count && isLike(start, end)) end++;
      this.meshOf(start)?.addUsers(start - end);
      this.materialOf(start)?.addUsers(start - end);
    }
  }
}
