// A paged mesh is a top, which is an ordinary packed mesh of its coarsest levels, and pieces that hold the rest. A piece is
// whole groups of clusters, so that a cut can use it or do without. A page is pieces, of one mesh or of several.
import type { BaseMesh } from '../base-mesh.js';
import { concatenate } from '../clusters.js';
import { clustersUnder, Level } from '../layout.js';
import type { LodCluster } from '../lod/spheres.js';
import { type LevelSummary, sumCounts, summariseLevel, writeLevels } from '../lod/summary.js';
import { type FirstMesh, packClusters, packLevels } from '../pack.js';

/** A row of `PageEntry.pieces`. `first` is the index in the mesh of its first cluster. */
export const Piece = { mesh: 0, first: 1, clusters: 2, quads: 3, words: 4 } as const;

export interface PageEntry {
  /** What links in pieces call it. Never 0. */
  name: number;
  /** The names of the pages that refine it, and so need it. */
  below: number[];
  pieces: Uint32Array;
}

export interface BuiltPage extends PageEntry {
  /** Its pieces, one after another. */
  words: Uint32Array;
  tier: number;
}

export function quadsOf(pieces: Uint32Array): number {
  return pieces.reduce((sum, value, i) => sum + (i % Piece.words === Piece.quads ? value : 0), 0);
}

/** Worth a request, and little enough that a view uses most of what it asks for. */
const PAGE_WORDS = 16_000;
const PIECE_CLUSTERS = 128;
/** A top has this power of the mesh's triangles: 60 of a thousand, and 1,000 of a hundred thousand. */
const TOP_EXPONENT = 0.6;
/** Pieces of a smaller mesh would cost more to keep track of than to keep. */
const MAX_WHOLE_TRIANGLES = 64;
/** Each piece of whole levels has about this many times the triangles of all above it. */
const TIER_GROWTH = 3;
const NAMES_PER_JOB = 2 ** 14;

/** Gathers pieces into pages. A page holds one tier, and needs only pages of coarser ones, so no two need each other. */
export class PageBuilder {
  private readonly pages: { name: number; tier: number; below: Set<number>; rows: number[]; parts: Uint32Array[] }[] =
    [];
  private readonly open: ({ page: PageBuilder['pages'][number]; words: number } | undefined)[] = [];

  /** Each job that builds a model's pages has a number of its own, which keeps their names apart. */
  constructor(private readonly job: number) {}

  /**
   * Takes a mesh's levels, from the root, and returns its top. `finer` are those below them, which are in pages already.
   */
  addMesh(index: number, mesh: BaseMesh, levels: LodCluster[][], finer: LevelSummary[] = []): FirstMesh {
    const summaries = [...levels.map(summariseLevel), ...finer];
    const [top, ...tiers] = tierEnds(summaries, levels.length);
    for (let tier = tiers.length - 1; tier >= 0; tier--) {
      const start = tiers[tier - 1] ?? top;
      const first = sumCounts(summaries.slice(0, start)).clusters;
      this.addTier(index, mesh, levels.slice(start, tiers[tier]), { tier, first, level: summaries.length - 1 - start });
    }
    if (top === summaries.length) return { packed: packLevels(mesh, levels) };
    const all = new Uint32Array(summaries.length * Level.words);
    writeLevels(summaries, all);
    const packed = packLevels(mesh, levels.slice(0, top), summaries.slice(top));
    return { packed, pagedLevels: all };
  }

  /** Takes levels that go in one piece, or one level that may take several. Finer tiers must come first. */
  addTier(
    index: number,
    mesh: BaseMesh,
    levels: LodCluster[][],
    { tier, first, level }: Record<'tier' | 'first' | 'level', number>,
  ): void {
    let next = first;
    for (const piece of levels.length > 1 ? [levels] : cutByGroups(levels[0]).map((clusters) => [clusters])) {
      this.open[tier] ??= this.startPage(tier);
      const open = this.open[tier];
      const { page } = open;
      const clusters = piece.flat();
      for (const { parent } of clusters) if (parent) parent.page = page.name;
      for (const { source } of clusters) if (source && source.page !== page.name) page.below.add(source.page);
      const words = packClusters(mesh, piece, { level, isPaged: true, leadWords: 0 });
      page.parts.push(words);
      page.rows.push(index, next, clusters.length, words.length / 4);
      next += clusters.length;
      open.words += words.length;
      if (open.words >= PAGE_WORDS) this.open[tier] = undefined;
    }
  }

  finish(): BuiltPage[] {
    return this.pages.map(({ name, tier, below, rows, parts }) => ({
      name,
      tier,
      below: [...below],
      pieces: Uint32Array.from(rows),
      words: concatenate(parts),
    }));
  }

  private startPage(tier: number) {
    const name = this.job * NAMES_PER_JOB + this.pages.length + 1;
    const page = { name, tier, below: new Set<number>(), rows: [], parts: [] };
    this.pages.push(page);
    return { page, words: 0 };
  }
}

/** Where the top's levels end, and then those of each tier, among the first `count`. */
function tierEnds(levels: readonly LevelSummary[], count: number): number[] {
  const { triangles } = levels[levels.length - 1];
  if (triangles <= MAX_WHOLE_TRIANGLES) return [count];
  const ends: number[] = [];
  for (let start = 0; start < count; start = ends[ends.length - 1]) {
    const above = sumCounts(levels.slice(0, start)).triangles;
    const takesNext = (end: number) => {
      const [now, then] = [end, end + 1].map((to) => sumCounts(levels.slice(start, to)));
      // A top has no tree.
      if (start === 0) return then.triangles <= triangles ** TOP_EXPONENT && then.clusters <= clustersUnder(2);
      return now.triangles < above * TIER_GROWTH && then.clusters <= PIECE_CLUSTERS;
    };
    let end = start + 1;
    while (end < count && takesNext(end)) end++;
    ends.push(end);
  }
  return ends;
}

/** A level lists its clusters by their parents. */
function cutByGroups(level: LodCluster[]): LodCluster[][] {
  const pieces: LodCluster[][] = [[]];
  for (const [i, cluster] of level.entries()) {
    if (pieces[pieces.length - 1].length >= PIECE_CLUSTERS && cluster.parent !== level[i - 1].parent) pieces.push([]);
    pieces[pieces.length - 1].push(cluster);
  }
  return pieces;
}
