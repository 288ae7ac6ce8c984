import { Piece, quadsOf } from '../../geometry/paged/pages.js';
import { QUAD_BYTES } from '../../gpu/mirrors.js';
import type { Tenant } from './geometry-memory.js';
import type { ModelPages } from './model-pages.js';
import type { OpenMesh, ResidentPiece } from './open-mesh.js';
import { Page } from './page.js';

/** Pieces in one block of the geometry heap. */
export class GeometryPage extends Page<Uint32Array> implements Tenant {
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

  async load(signal: AbortSignal): Promise<Uint32Array> {
    await this.owner.isBuilt;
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
export class LevelPage extends Page<void> {
  constructor(
    private readonly owner: ModelPages,
    private readonly mesh: number,
    private readonly level: number,
    readonly bytes: number,
  ) {
    super();
  }

  load(): Promise<void> {
    return this.owner.isBuilt;
  }

  install(): boolean {
    this.owner.open(this.mesh)?.hold(this.level, true);
    return true;
  }

  evict(): void {
    this.owner.open(this.mesh)?.hold(this.level, false);
  }
}
