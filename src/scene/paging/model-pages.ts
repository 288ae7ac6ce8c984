import { Cluster, Directory, Level, Link, LodBounds } from '../../geometry/layout.js';
import type { FirstMesh } from '../../geometry/pack.js';
import { type PageEntry, Piece, quadsOf } from '../../geometry/paged/pages.js';
import { treeQuads } from '../../geometry/tree.js';
import { QUAD_BYTES } from '../../gpu/mirrors.js';
import type { Mesh } from '../mesh.js';
import type { SceneStore } from '../store.js';
import type { Tenant } from './geometry-memory.js';
import { OpenMesh, type ResidentPiece, rangeOf } from './open-mesh.js';
import { Page } from './page.js';

/** The pages of a model's meshes, and where to get them. */
export interface PageSource {
  entries: PageEntry[];
  /** Gives the words of the page with this index. */
  read(index: number, signal: AbortSignal): Promise<Uint32Array>;
  /** The same at once, for pages that are in memory. */
  words?: Uint32Array[];
}

const PAGES_PER_STEP = 64;

/** Pieces in one block of the geometry heap. */
class GeometryPage extends Page<Uint32Array> implements Tenant {
  readonly placement: Tenant['placement'];
  bytes: number;
  private resident: [OpenMesh, ResidentPiece][] = [];

  constructor(
    private readonly owner: ModelPages,
    private readonly index: number,
    readonly pieces: Uint32Array,
  ) {
    super();
    this.placement = { address: 0, quads: quadsOf(pieces) };
    this.bytes = this.placement.quads * QUAD_BYTES;
  }

  load(signal: AbortSignal): Promise<Uint32Array> {
    return this.owner.source.read(this.index, signal);
  }

  install(words: Uint32Array, isLastTry: boolean): boolean {
    const { owner, pieces, placement: block } = this;
    const { geometry, pages } = owner.store;
    block.address = owner.store.allocateGeometry(block.quads, 0);
    if (block.address + block.quads > geometry.ceiling && !isLastTry) {
      geometry.free(block.address, block.quads);
      return false;
    }
    geometry.u32.set(words, block.address * 4);
    geometry.touch(block.address, block.quads);
    for (let row = 0, offset = 0; row < pieces.length; offset += pieces[row + Piece.quads], row += Piece.words) {
      const piece = { block, offset, first: pieces[row + Piece.first], clusters: pieces[row + Piece.clusters] };
      owner.numberLinks(geometry.u32, (block.address + offset) * 4, piece.clusters);
      const mesh = owner.open(pieces[row + Piece.mesh]);
      mesh?.add(piece);
      if (mesh) this.resident.push([mesh, piece]);
    }
    pages.tenants.add(this);
    pages.invalidate();
    return true;
  }

  evict(): void {
    const { geometry, pages } = this.owner.store;
    for (const [mesh, piece] of this.resident.splice(0)) mesh.remove(piece);
    geometry.free(this.placement.address, this.placement.quads);
    pages.tenants.delete(this);
    pages.invalidate();
  }

  follow(): void {
    for (const [mesh, piece] of this.resident) mesh.follow(piece);
  }
}

/** The headers of a level that is in several pieces. The first piece needs them all, so they are a page in the budget. */
class LevelPage extends Page<void> {
  constructor(
    private readonly owner: ModelPages,
    private readonly mesh: number,
    private readonly level: number,
    readonly bytes: number,
  ) {
    super();
  }

  async load(): Promise<void> {}

  install(): boolean {
    this.owner.open(this.mesh)?.hold(this.level, true);
    return true;
  }

  evict(): void {
    this.owner.open(this.mesh)?.hold(this.level, false);
  }
}

/** The pages of a model in a scene. They last as long as any of its paged meshes, which can outlive it. */
export class ModelPages {
  private readonly pages: GeometryPage[] = [];
  private readonly byName = new Map<number, GeometryPage>();
  private readonly levelPages = new Map<string, LevelPage>();
  private levels: (Uint32Array | undefined)[] = [];
  private added: Page[] = [];
  /** The model, and its paged meshes. */
  private users = 1;

  /** `meshes` is where the model's are put as they are made. */
  constructor(
    readonly store: SceneStore,
    readonly source: PageSource,
    private readonly meshes: readonly Mesh[],
  ) {}

  /** Call before the meshes are made, since it writes to their tops. */
  *start(tops: readonly FirstMesh[]): Generator<void> {
    const { source, pages, byName, store } = this;
    this.levels = tops.map(({ pagedLevels }) => pagedLevels);
    for (const [index, { name, pieces }] of source.entries.entries()) {
      const page = new GeometryPage(this, index, pieces);
      byName.set(name, page);
      for (let row = 0; row < pieces.length; row += Piece.words) this.chargeHeaders(page, row);
      if (pages.push(page) % PAGES_PER_STEP === 0) yield;
    }
    for (const [index, { below }] of source.entries.entries())
      for (const name of below) byName.get(name)?.needs.push(pages[index]);
    this.added = [...pages, ...this.levelPages.values()];
    store.pages.pager.add(this.added);
    store.pages.invalidate();
    for (const { packed, pagedLevels } of tops) {
      const { words, summary } = packed;
      if (pagedLevels) this.numberLinks(words, summary.levelCount * Level.words, summary.all.clusters);
    }
  }

  /** Call once they are made. Pages that are in memory are then installed, the coarsest first, as far as there is room. */
  *finish(): Generator<void> {
    const { store, source } = this;
    for (const [index, mesh] of this.meshes.entries()) {
      if (!this.levels[index]) continue;
      mesh.pages = this;
      this.users++;
    }
    store.streaming.share();
    if (!source.words) return;
    const depths = new Map<Page, number>();
    const depthOf = (page: Page): number => {
      if (!depths.has(page)) depths.set(page, 1 + Math.max(0, ...page.needs.map(depthOf)));
      return depths.get(page) as number;
    };
    const order = [...this.added.entries()].sort(([, a], [, b]) => depthOf(a) - depthOf(b));
    for (const [index, page] of order) {
      store.pages.pager.offer(page, source.words[index]);
      store.pages.link();
      yield;
    }
  }

  /** For the model, or for a mesh that is freed or given other geometry. */
  release(mesh?: Mesh): void {
    const { pages, streaming } = this.store;
    if (mesh) {
      pages.open.get(mesh)?.close();
      mesh.pages = undefined;
    }
    if (--this.users > 0 || this.store.disposed) return;
    pages.pager.remove(this.added);
    pages.link();
    pages.invalidate();
    streaming.share();
  }

  /** Undefined for a mesh that is released. */
  open(index: number): OpenMesh | undefined {
    const mesh = this.meshes[index];
    if (mesh?.pages !== this) return undefined;
    return this.store.pages.open.get(mesh) ?? new OpenMesh(mesh, this.levels[index] as Uint32Array);
  }

  /** Turns the names in the links of the piece at word `at` into the pager's numbers. */
  numberLinks(words: Uint32Array, at: number, clusters: number): void {
    const end = at + words[at + Directory.words + Cluster.at.dataOffset];
    const first = at + Directory.words + clusters * Cluster.words + LodBounds.words + Link.at.page;
    for (let link = first; link < end; link += LodBounds.words + Link.words)
      words[link] = this.byName.get(words[link])?.number ?? 0;
  }

  private chargeHeaders(page: GeometryPage, row: number): void {
    const mesh = page.pieces[row + Piece.mesh];
    const first = page.pieces[row + Piece.first];
    const clusters = page.pieces[row + Piece.clusters];
    const levels = this.levels[mesh] as Uint32Array;
    let level = 0;
    while (levels[level * Level.words + Level.at.endCluster] <= first) level++;
    const [start, end] = rangeOf(levels, level);
    const bytesFor = (from: number, to: number) =>
      ((to - from) * Cluster.quads + treeQuads(to) - treeQuads(from)) * QUAD_BYTES;
    if (first === start && first + clusters >= end) {
      page.bytes += bytesFor(first, first + clusters);
      return;
    }
    const key = `${mesh} ${level}`;
    const headers = this.levelPages.get(key) ?? new LevelPage(this, mesh, level, bytesFor(start, end));
    this.levelPages.set(key, headers);
    if (!page.needs.includes(headers)) page.needs.push(headers);
  }
}
