import { invalid } from '../check.js';
import type { Vec3 } from '../geometry/bounds.js';
import { Level, treeHeight } from '../geometry/layout.js';
import { addCounts, type Counts } from '../geometry/lod/summary.js';
import type { MeshData } from '../geometry/mesh-data.js';
import { type FirstMesh, type MeshSummary, type PackedMesh, packMesh } from '../geometry/pack.js';
import { Mesh as MeshRecord, State } from './layout.js';
import type { ModelPages } from './paging/model-pages.js';
import { Shared } from './shared.js';
import type { SceneStore } from './store.js';

/** With its levels a mesh is about this many times as large, and in a new place. Room costs nothing until it is written. */
const ROOM_FOR_LEVELS = 2.25;
/** 512 MiB, since browsers refuse arrays of a few times that. */
const MAX_ROOM_FOR_LEVELS = 2 ** 25;

const TOO_FAR_FOR_SETS =
  'Instances cannot draw a mesh that lies far from its own origin: move its positions near that, and the offset into the transforms';

/** Where a packed mesh's two parts are: its levels in `tables`, and the rest in `geometry`. */
export interface Placement {
  summary: MeshSummary;
  levels: number;
  address: number;
  quads: number;
  /** Whether better levels of detail are on their way. */
  isRough: boolean;
}

/** Geometry on the GPU, in clusters at several levels of detail. Made by `scene.createMesh`. */
export class Mesh extends Shared {
  /** @internal */
  readonly address: number;
  /** @internal */
  placement: Placement;
  /** @internal It follows the mesh's record in the tables. */
  readonly deformation: { address: number; jointCount: number; targetCount: number } | undefined;
  /** @internal What its stored positions are relative to, if they were far out. Only nodes and crowds allow for it. */
  origin: Vec3 | undefined;
  /** @internal Of its model, if it is paged. */
  pages: ModelPages | undefined;
  private readonly recordQuads: number;

  /** @internal */
  constructor(store: SceneStore, { packed, base, deformation, origin }: FirstMesh) {
    super(store, 'mesh');
    this.origin = origin;
    this.recordQuads = MeshRecord.quads + (deformation?.words.length ?? 0) / 4;
    this.address = store.tables.allocate(this.recordQuads);
    if (deformation) {
      const { words, ...counts } = deformation;
      this.deformation = { address: this.address + MeshRecord.quads, ...counts };
      store.tables.u32.set(words, this.deformation.address * 4);
    }
    try {
      this.placement = this.upload(packed, base !== undefined);
    } catch (error) {
      store.tables.free(this.address, this.recordQuads);
      throw error;
    }
    store.meshes.set(this.address, this);
    this.enter();
    if (base) store.lodQueue.add(this, base);
  }

  /** @internal Makes one mesh in each step. The heap grows once for these and their levels, since that copies it. */
  static *makeAll(store: SceneStore, meshes: readonly FirstMesh[], made: Mesh[]): Generator<void> {
    const quadsOf = (list: readonly FirstMesh[]) => list.reduce((sum, { packed }) => sum + geometryQuads(packed), 0);
    const quads = quadsOf(meshes);
    const forLevels = Math.min(quadsOf(meshes.filter(({ base }) => base)) * ROOM_FOR_LEVELS, MAX_ROOM_FOR_LEVELS);
    const release = store.geometry.reserve(quads + forLevels);
    try {
      // If they do not fit, the error then says how much all of them need.
      if (quads > 0) store.geometry.free(store.allocateGeometry(quads, 0), quads);
      for (const mesh of meshes) {
        made.push(new Mesh(store, mesh));
        yield;
      }
    } finally {
      release();
    }
  }

  /** At full detail. */
  get triangleCount(): number {
    return this.summary.full.triangles;
  }

  /** Replaces the geometry, for every object that uses this mesh. */
  update(data: MeshData): void {
    this.check();
    if (this.deformation) throw invalid('A mesh with a skin or animated morph targets cannot be updated');
    const { nodes, lodQueue } = this.store;
    const { packed, base, origin } = packMesh(data);
    const moved = String(origin) === String(this.origin) ? [] : nodes.usersOf(this);
    if (moved.some((node) => nodes.isSet(node))) throw invalid(TOO_FAR_FOR_SETS);
    this.takeLevels(packed, base !== undefined);
    this.origin = origin;
    for (const node of moved) nodes.placeParts(node);
    if (base) lodQueue.add(this, base);
  }

  /** @internal */
  checkForSet(): this {
    if (this.origin) throw invalid(TOO_FAR_FOR_SETS);
    return this;
  }

  /** @internal */
  takeLevels(packed: PackedMesh, isRough = false): void {
    const placement = this.upload(packed, isRough);
    this.pages?.release(this);
    this.replace(placement);
  }

  /** @internal For a paged mesh, with as many clusters as before. */
  recount(all: Counts): void {
    this.tally(-this.users);
    this.summary.all = all;
    this.tally(this.users);
  }

  /** @internal Frees the placement that it had, unless that is `kept`. */
  replace(placement: Placement, kept?: Placement): void {
    this.leave(this.placement !== kept);
    this.placement = placement;
    this.enter();
  }

  /** @internal */
  get summary(): MeshSummary {
    return this.placement.summary;
  }

  /** @internal */
  get state(): number {
    const { topology, closed } = this.summary;
    if (topology !== 'triangles') return State.WIDENED | State.TWO_SIDED;
    return closed ? State.CLOSED : 0;
  }

  /** @internal */
  override addUsers(count: number): void {
    this.tally(count);
    super.addUsers(count);
  }

  /** @internal See `Tenant`. */
  follow(): void {
    const { tables, pages } = this.store;
    tables.u32[this.address * 4 + MeshRecord.at.geometry] = this.placement.address;
    tables.touch(this.address, MeshRecord.quads);
    pages.open.get(this)?.follow();
    this.store.drawVersion++;
  }

  /** @internal */
  protected free(): void {
    this.pages?.release(this);
    this.leave(true);
    this.store.meshes.delete(this.address);
    // It counts as an edit, after which the budget is shared anew.
    if (this.store.pages.hasPages) this.store.tables.touch(this.address, MeshRecord.quads);
    this.store.tables.free(this.address, this.recordQuads);
  }

  /** If either heap is full, it throws and holds nothing. */
  private upload(packed: PackedMesh, isRough: boolean): Placement {
    const { geometry, tables } = this.store;
    const { words, summary } = packed;
    const levelQuads = summary.levelCount * Level.quads;
    const quads = geometryQuads(packed);
    const levels = tables.allocate(levelQuads);
    try {
      const address = this.store.allocateGeometry(quads, quads - (packed.unwrittenQuads ?? 0));
      geometry.u32.set(words.subarray(levelQuads * 4), address * 4);
      tables.u32.set(words.subarray(0, levelQuads * 4), levels * 4);
      return { summary, levels, address, quads, isRough };
    } catch (error) {
      tables.free(levels, levelQuads);
      throw error;
    }
  }

  private enter(): void {
    const { tables } = this.store;
    const { summary, levels, address } = this.placement;
    const at = this.address * 4;
    tables.f32.set(summary.center, at + MeshRecord.at.center);
    tables.f32.set(summary.extent, at + MeshRecord.at.extent);
    tables.f32.set(summary.lodSphere, at + MeshRecord.at.lodSphere);
    tables.u32[at + MeshRecord.at.geometry] = address;
    tables.f32[at + MeshRecord.at.radius] = summary.radius;
    tables.f32[at + MeshRecord.at.stretch] = 1;
    tables.u32[at + MeshRecord.at.levels] = levels;
    tables.u32[at + MeshRecord.at.levelCount] = summary.levelCount;
    tables.u32[at + MeshRecord.at.state] = this.state;
    tables.touch(this.address, MeshRecord.quads);
    this.register(1);
  }

  private leave(frees: boolean): void {
    const { geometry, tables, lodQueue } = this.store;
    const { summary, levels, address, quads } = this.placement;
    lodQueue.cancel(this);
    this.register(-1);
    if (!frees) return;
    geometry.free(address, quads);
    tables.free(levels, summary.levelCount * Level.quads);
  }

  private register(sign: number): void {
    if (this.state & State.WIDENED) this.store.needs.widening += sign;
    this.store.treeHeights[treeHeight(this.summary.all.clusters)] += sign;
    this.tally(this.users * sign);
  }

  private tally(instances: number): void {
    const { totals } = this.store;
    totals.instances += instances;
    if (this.placement.isRough) totals.roughClusters += instances * this.summary.all.clusters;
    addCounts(totals.full, this.summary.full, instances);
    addCounts(totals.all, this.summary.all, instances);
    this.store.drawVersion++;
  }
}

function geometryQuads({ words, summary, unwrittenQuads = 0 }: PackedMesh): number {
  return unwrittenQuads + words.length / 4 - summary.levelCount * Level.quads;
}
