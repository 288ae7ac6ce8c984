import { damaged } from '../../formats/baked/container.js';
import { Cluster, Directory, Level, Link, LodBounds, MAX_LEVELS } from '../../geometry/layout.js';
import type { FirstMesh } from '../../geometry/pack.js';
import { type PageEntry, Piece } from '../../geometry/paged/pages.js';
import { treeQuads } from '../../geometry/tree.js';
import { QUAD_BYTES } from '../../gpu/mirrors.js';
import type { Mesh } from '../mesh.js';
import type { SceneStore } from '../store.js';
import { GeometryPage, LevelPage } from './geometry-page.js';
import { OpenMesh, rangeOf } from './open-mesh.js';
import type { Page } from './page.js';

/** The pages of a model's meshes, and where to get them. */
export interface PageSource {
  entries: PageEntry[];
  /** Gives the words of the page with this index. */
  read(index: number, signal: AbortSignal): Promise<Uint32Array>;
  /** The same at once, for pages that are in memory. */
  words?: Uint32Array[];
}

const PAGES_PER_STEP = 64;

/** The pages of a model in a scene. They last as long as any of its paged meshes, which can outlive it. */
export class ModelPages {
  private markBuilt = () => {};
  /** A page can be asked for sooner, by a want that was meant for the last one with its number. */
  readonly isBuilt = new Promise<void>((resolve) => (this.markBuilt = resolve));
  private readonly depths = new Map<Page, number>();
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
    for (const page of pages) this.depthOf(page);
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
    this.markBuilt();
    store.streaming.share();
    if (!source.words) return;
    const order = [...this.added.entries()].sort(([, a], [, b]) => this.depthOf(a) - this.depthOf(b));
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

  /** The length of the longest chain of pages that it needs. */
  private depthOf(page: Page, below = 0): number {
    if (below > MAX_LEVELS) throw damaged('its pages need each other');
    const depth =
      this.depths.get(page) ?? page.needs.reduce((most, need) => Math.max(most, this.depthOf(need, below + 1) + 1), 0);
    this.depths.set(page, depth);
    return depth;
  }

  private chargeHeaders(page: GeometryPage, row: number): void {
    const mesh = page.pieces[row + Piece.mesh];
    const first = page.pieces[row + Piece.first];
    const clusters = page.pieces[row + Piece.clusters];
    const levels = this.levels[mesh];
    if (!levels || first + clusters > rangeOf(levels, levels.length / Level.words - 1)[1])
      throw damaged('a piece is not of its mesh');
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
