// A paged mesh with more than its top is drawn from a head: a directory, a header for every cluster down to the finest
// level in use, and a tree. A resident cluster's header points into its piece, wherever that is, and the rest are zeros.
import { Cluster, Directory, Level, MAX_CLUSTER_TRIANGLES, RUN_TRIANGLES } from '../../geometry/layout.js';
import { fitTree, placeTree, treeQuads } from '../../geometry/tree.js';
import { ceilPowerOfTwo } from '../../gpu/sizes.js';
import type { Mesh, Placement } from '../mesh.js';
import type { Tenant } from './geometry-memory.js';

/** `offset` is in quads, within its block. */
export interface ResidentPiece {
  block: { address: number };
  offset: number;
  first: number;
  clusters: number;
}

/** The first of a level's clusters, and the one past its last. */
export function rangeOf(levels: Uint32Array, level: number): [number, number] {
  return [levels[level * Level.words + Level.at.firstCluster], levels[level * Level.words + Level.at.endCluster]];
}

export class OpenMesh implements Tenant {
  /** The top's, which is a piece like the others while the mesh has a head. */
  readonly placement: Placement;
  private readonly pieces = new Set<ResidentPiece>();
  /** Those that have come, gone or moved since the last `link`. */
  private readonly changed = new Set<ResidentPiece>();
  /** For each level: how many of its clusters are resident, and whether its headers are kept without any. */
  private readonly counts: number[];
  private readonly holds: boolean[] = [];
  private empty = 0;

  /** `levels` has all of the mesh's. */
  constructor(
    private readonly mesh: Mesh,
    private readonly levels: Uint32Array,
  ) {
    this.placement = mesh.placement;
    this.counts = new Array(levels.length / Level.words).fill(0);
    mesh.store.pages.open.set(mesh, this);
    this.add({ block: this.placement, offset: 0, first: 0, clusters: mesh.summary.all.clusters });
  }

  add(piece: ResidentPiece): void {
    this.pieces.add(piece);
    this.count(piece, 1);
  }

  remove(piece: ResidentPiece): void {
    if (this.pieces.delete(piece)) this.count(piece, -1);
  }

  hold(level: number, isHeld: boolean): void {
    this.holds[level] = isHeld;
    this.mesh.store.pages.unlinked.add(this);
  }

  /** Also for a piece that has moved, or without one for the head. A page can outlast the mesh, which then has no pieces. */
  follow(piece?: ResidentPiece): void {
    for (const each of piece ? [piece] : this.pieces) if (this.pieces.has(each)) this.noteChanged(each);
  }

  /** Brings the head up to date. */
  link(): void {
    const { mesh, counts, holds } = this;
    const levelCount = counts.findLastIndex((count, level) => count > 0 || holds[level]) + 1;
    if (levelCount === this.placement.summary.levelCount) {
      this.close();
      return;
    }
    if (levelCount !== mesh.summary.levelCount) this.replaceHead(levelCount);
    this.recount();
    const { geometry } = mesh.store;
    const { address, summary } = mesh.placement;
    const changed = [...this.changed].filter(({ first }) => first < summary.all.clusters);
    this.changed.clear();
    // One that has gone can have come back as another.
    for (const piece of changed) geometry.clear(headerOf(address, piece.first), piece.clusters * Cluster.quads);
    for (const piece of changed) if (this.pieces.has(piece)) this.copyHeaders(piece);
    const touch = (at: number, quads: number) => geometry.touch(at, quads);
    for (const { first, clusters } of changed)
      fitTree(geometry, address, summary.all.clusters, [first, first + clusters], touch);
    this.writeLevels();
  }

  /** Leaves the mesh with its top alone. */
  close(): void {
    const { pages } = this.mesh.store;
    if (this.mesh.placement !== this.placement) this.mesh.replace(this.placement);
    this.setEmpty(0);
    pages.tenants.delete(this);
    pages.unlinked.delete(this);
    pages.open.delete(this.mesh);
    this.pieces.clear();
  }

  private count(piece: ResidentPiece, sign: number): void {
    for (let level = 0; level < this.counts.length; level++) {
      const [first, end] = rangeOf(this.levels, level);
      this.counts[level] +=
        sign * Math.max(Math.min(end, piece.first + piece.clusters) - Math.max(first, piece.first), 0);
    }
    this.noteChanged(piece);
  }

  private noteChanged(piece: ResidentPiece): void {
    this.changed.add(piece);
    this.mesh.store.pages.unlinked.add(this);
  }

  /** Views size their lists by what can be drawn, and allow for the slots of what is missing. */
  private recount(): void {
    const { mesh } = this;
    const { clusters } = mesh.summary.all;
    // Rounded up, so that the lists seldom change.
    const drawable = Math.min(ceilPowerOfTwo(this.counts.reduce((sum, count) => sum + count)), clusters);
    const triangles = drawable * MAX_CLUSTER_TRIANGLES;
    this.setEmpty(clusters - drawable);
    if (triangles !== mesh.summary.all.triangles)
      mesh.recount({ clusters, triangles, runs: triangles / RUN_TRIANGLES });
  }

  private setEmpty(clusters: number): void {
    this.mesh.store.pages.emptyClusters += clusters - this.empty;
    this.empty = clusters;
  }

  private replaceHead(levelCount: number): void {
    const { mesh } = this;
    const { store } = mesh;
    const clusters = rangeOf(this.levels, levelCount - 1)[1];
    const treeAt = headerOf(0, clusters);
    const quads = treeAt + treeQuads(clusters);
    const summary = { ...mesh.summary, levelCount, all: { ...mesh.summary.all, clusters } };
    // The old head goes first, so that the new one can take its place.
    if (mesh.placement !== this.placement) mesh.replace(this.placement);
    store.pages.tenants.delete(this);
    const address = store.allocateGeometry(quads);
    const levels = store.tables.allocate(levelCount * Level.quads);
    mesh.replace({ summary, levels, address, quads, isRough: false }, this.placement);
    store.pages.tenants.add(this);
    store.geometry.u32[address * 4 + Directory.at.isPaged] = 1;
    placeTree(store.geometry, address, clusters, treeAt);
    for (const piece of this.pieces) this.changed.add(piece);
  }

  /** Offsets are from the head, and wrap around to reach a piece below it. */
  private copyHeaders({ block, offset, first, clusters }: ResidentPiece): void {
    const { u32 } = this.mesh.store.geometry;
    const { address } = this.mesh.placement;
    const shift = block.address + offset - address;
    const [from, to] = [headerOf(block.address + offset, 0) * 4, headerOf(address, first) * 4];
    u32.copyWithin(to, from, from + clusters * Cluster.words);
    for (let at = to; at < to + clusters * Cluster.words; at += Cluster.words) {
      u32[at + Cluster.at.dataOffset] += shift * 4;
      if (u32[at + Cluster.at.source] !== 0) u32[at + Cluster.at.source] += shift;
      if (u32[at + Cluster.at.parent] !== 0) u32[at + Cluster.at.parent] += shift;
    }
  }

  /** The finest level that is whole can stand in for any below it, so from there on none counts as too coarse. */
  private writeLevels(): void {
    const { tables } = this.mesh.store;
    const { levels: address, summary } = this.mesh.placement;
    tables.u32.set(this.levels.subarray(0, summary.levelCount * Level.words), address * 4);
    for (let level = summary.levelCount - 1; level >= 0; level--) {
      const [first, end] = rangeOf(this.levels, level);
      tables.f32[(address + level * Level.quads) * 4 + Level.at.leastError] = 0;
      if (this.counts[level] === end - first) break;
    }
    tables.touch(address, summary.levelCount * Level.quads);
  }
}

function headerOf(address: number, cluster: number): number {
  return address + Directory.quads + cluster * Cluster.quads;
}
