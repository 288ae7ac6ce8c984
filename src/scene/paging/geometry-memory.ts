import type { Gpu } from '../../gpu/gpu.js';
import type { Heap } from '../../gpu/heap.js';
import { QUAD_BYTES } from '../../gpu/mirrors.js';
import { ceilPowerOfTwo } from '../../gpu/sizes.js';
import { BufferUsage } from '../../gpu/usage.js';
import type { Mesh } from '../mesh.js';
import type { OpenMesh } from './open-mesh.js';
import type { Page } from './page.js';
import { Pager } from './pager.js';
import type { PagedMemory } from './streaming.js';

/** What holds a block of the geometry heap, and can follow it when the heap's holes are closed. */
export interface Tenant {
  readonly placement: { address: number; readonly quads: number };
  /** Hears that its block has been moved. */
  follow(): void;
}

/** The geometry heap as a home for pages, and the buffer through which culling hears of them and asks for them. */
export class GeometryMemory implements PagedMemory {
  readonly pager: Pager;
  readonly density = 0.9;
  /** Those besides meshes. */
  readonly tenants = new Set<Tenant>();
  /** The meshes that have pieces besides their tops, and those of them that have yet to link some. */
  readonly open = new Map<Mesh, OpenMesh>();
  readonly unlinked = new Set<OpenMesh>();
  /** About how many headers in their heads have no cluster. */
  emptyClusters = 0;
  /** Two halves, by page number: how much each is wanted, and whether it is missing. */
  private buffer: GPUBuffer | undefined;
  private isStale = false;

  constructor(
    private readonly gpu: Gpu,
    private readonly heap: Heap,
    onFailure: (error: unknown) => void,
  ) {
    this.pager = new Pager(onFailure);
  }

  get fixedBytes(): number {
    return Math.max((this.heap.end - this.heap.allocator.wasted) * QUAD_BYTES - this.pager.bytes, 0);
  }

  get maxBytes(): number {
    return this.heap.maxQuads * QUAD_BYTES;
  }

  get wantsBytes(): number {
    return (this.buffer?.size ?? 0) / 2;
  }

  get hasPages(): boolean {
    return this.pager.pages.length > 1;
  }

  setCeiling(bytes: number): void {
    this.heap.setCeiling(Math.floor(bytes / QUAD_BYTES));
  }

  takeWants(into: GPUBuffer): void {
    const { encoder } = this.gpu.recorder;
    encoder.copyBufferToBuffer(this.buffer as GPUBuffer, 0, into, 0, this.wantsBytes);
    encoder.clearBuffer(this.buffer as GPUBuffer, 0, this.wantsBytes);
  }

  /** Call when a page comes, goes, or changes its state. */
  invalidate(): void {
    this.isStale = true;
  }

  link(): void {
    for (const mesh of this.unlinked) {
      this.unlinked.delete(mesh);
      mesh.link();
    }
  }

  /** Call in the open frame. */
  flush(): GPUBuffer | undefined {
    if (!this.isStale) return this.buffer;
    const { resources, recorder } = this.gpu;
    const { pages } = this.pager;
    const half = ceilPowerOfTwo(Math.max(pages.length, 64)) * 4;
    this.isStale = false;
    if (!this.hasPages || half !== this.wantsBytes) this.dispose();
    if (!this.hasPages) return undefined;
    const usage = BufferUsage.STORAGE | BufferUsage.COPY_SRC | BufferUsage.COPY_DST;
    this.buffer ??= resources.buffer({ label: 'pages', size: half * 2, usage });
    const missing = new Uint32Array(pages.length);
    for (let i = 1; i < pages.length; i++) missing[i] = Number((pages[i] as Page | undefined)?.state !== 'resident');
    recorder.upload(this.buffer, half, missing);
    return this.buffer;
  }

  dispose(): void {
    this.gpu.frames.retire(this.buffer);
    this.buffer = undefined;
  }
}
