import type { MeshData } from '../geometry/mesh-data.js';
import { type MeshSummary, type PackedMesh, packMesh } from '../geometry/pack.js';
import { BATCH_CLUSTERS, Mesh as MeshRecord, State } from './layout.js';
import { Shared } from './shared.js';
import type { SceneStore } from './store.js';

/** Geometry on the GPU, cut into clusters. Made by `scene.createMesh`. */
export class Mesh extends Shared {
  /** @internal */
  readonly address: number;
  /** @internal */
  summary: MeshSummary;
  /** @internal The packed mesh's place in the geometry heap. */
  block: { address: number; quads: number };

  /** @internal */
  constructor(store: SceneStore, { words, ...summary }: PackedMesh) {
    super(store, 'mesh');
    this.block = this.upload(words);
    this.summary = summary;
    this.address = store.tables.allocate(MeshRecord.quads);
    store.meshes.set(this.address, this);
    this.enter();
  }

  get triangleCount(): number {
    return this.summary.triangleCount;
  }

  /** Replaces the geometry, for every object that uses this mesh. */
  update(data: MeshData): void {
    this.check();
    const { words, ...summary } = packMesh(data);
    const block = this.upload(words);
    this.leave();
    this.block = block;
    this.summary = summary;
    this.enter();
  }

  /** @internal */
  get state(): number {
    return this.summary.topology === 'triangles' ? 0 : State.WIDENED | State.TWO_SIDED;
  }

  /** @internal */
  override addUsers(count: number): void {
    this.tally(count);
    super.addUsers(count);
  }

  /** @internal */
  protected free(): void {
    this.leave();
    this.store.meshes.delete(this.address);
    this.store.tables.free(this.address, MeshRecord.quads);
  }

  private upload(words: Uint32Array): Mesh['block'] {
    const quads = words.length / 4;
    const address = this.store.geometry.allocate(quads);
    this.store.geometry.u32.set(words, address * 4);
    return { address, quads };
  }

  private enter(): void {
    const { tables, needs } = this.store;
    const at = this.address * 4;
    tables.f32.set(this.summary.center, at + MeshRecord.at.center);
    tables.f32.set(this.summary.extent, at + MeshRecord.at.extent);
    tables.u32[at + MeshRecord.at.clusterCount] = this.summary.clusterCount;
    tables.u32[at + MeshRecord.at.clusters] = this.block.address;
    tables.u32[at + MeshRecord.at.state] = this.state;
    tables.touch(this.address, MeshRecord.quads);
    if (this.state & State.WIDENED) needs.widening++;
    this.tally(this.users);
  }

  private leave(): void {
    this.store.geometry.free(this.block.address, this.block.quads);
    if (this.state & State.WIDENED) this.store.needs.widening--;
    this.tally(-this.users);
  }

  private tally(instances: number): void {
    const { totals } = this.store;
    const { triangleCount, clusterCount, runCount } = this.summary;
    totals.instances += instances;
    totals.triangles += instances * triangleCount;
    totals.clusters += instances * clusterCount;
    totals.batches += instances * Math.ceil(clusterCount / BATCH_CLUSTERS);
    totals.runs += instances * runCount;
    this.store.drawVersion++;
  }
}
