import { viewOf } from '../gpu/bind-groups.js';
import type { Gpu } from '../gpu/gpu.js';
import { Heap } from '../gpu/heap.js';
import { BufferMirror, MAX_TEXTURE_QUADS, QUAD_BYTES, TEXTURE_ROW_QUADS, TextureMirror } from '../gpu/mirrors.js';
import { BufferUsage } from '../gpu/usage.js';
import { CELL_INSTANCES, CHUNK_INSTANCES, Instance, InstanceCell } from './layout.js';

/** As many instances as one binding holds. A view takes one chunk at a time. */
export interface Chunk {
  instances: GPUBuffer;
  /** The GPU's own record of where each run of instances is. */
  cells: GPUBuffer;
  count: number;
}

/** Those in use. An empty chunk has one. */
export function cellCountOf({ count }: Chunk): number {
  return Math.max(Math.ceil(count / CELL_INSTANCES), 1);
}

export interface SceneBuffers {
  tables: GPUBuffer;
  geometry: GPUBuffer;
  /** The geometry that one binding has no room for. */
  spilledGeometry: GPUTextureView;
  chunks: Chunk[];
}

/** The CPU's copy of the instances is one array, which this keeps under 2 GiB. */
const MAX_INSTANCES = 15 * CHUNK_INSTANCES;

/** A scene's three heaps, and their copies on the GPU. */
export class SceneHeaps {
  readonly tables: Heap;
  readonly geometry: Heap;
  readonly instances = new Heap('instances', MAX_INSTANCES * Instance.quads);
  /** The geometry from this address on is in a texture. */
  readonly spillStart: number;
  /** Changes whenever an instance may have moved. It is never 0, which marks a new cell. */
  version = 1;
  /** The last version that came of more than pages. */
  poseVersion = 1;
  private readonly mirrors;
  private readonly chunks: { mirror: BufferMirror; cells?: GPUBuffer }[] = [];
  /** As of the last flush. */
  current: SceneBuffers | undefined;

  constructor(private readonly gpu: Gpu) {
    const bindingQuads = gpu.maxBindingBytes / QUAD_BYTES;
    this.spillStart = bindingQuads - (bindingQuads % TEXTURE_ROW_QUADS);
    this.tables = new Heap('tables', bindingQuads);
    this.tables.allocate(1);
    this.geometry = new Heap('geometry', this.spillStart + MAX_TEXTURE_QUADS);
    this.mirrors = {
      tables: new BufferMirror(gpu, 'tables'),
      geometry: new BufferMirror(gpu, 'geometry'),
      spill: new TextureMirror(gpu, 'spilled geometry'),
    };
  }

  get changed(): boolean {
    return this.tables.changed || this.geometry.changed || this.instances.changed;
  }

  /** Records the upload of what has changed, in the open frame. */
  flush(isOnlyPaged: boolean): SceneBuffers {
    const { tables, geometry, mirrors } = this;

    if (this.current && !this.changed) return this.current;

    this.moved(isOnlyPaged);
    const syncGeometry = geometry.flush();
    this.current = {
      tables: tables.flush()(mirrors.tables),
      geometry: syncGeometry(mirrors.geometry, 0, this.spillStart),
      spilledGeometry: viewOf(syncGeometry(mirrors.spill, this.spillStart)),
      chunks: this.flushChunks(),
    };
    return this.current;
  }

  /** Marks the boxes of all cells as out of date. */
  moved(isOnlyPaged = false): void {
    this.version = (this.version % 0xffffffff) + 1;
    if (!isOnlyPaged) this.poseVersion = this.version;
  }

  renew(): void {
    this.dispose();
    this.current = undefined;
    for (const heap of [this.tables, this.geometry, this.instances]) heap.touchAll();
  }

  dispose(): void {
    for (const mirror of Object.values(this.mirrors)) mirror.dispose();
    this.dropChunks(0);
  }

  private flushChunks(): Chunk[] {
    const sync = this.instances.flush();
    const total = this.instances.end / Instance.quads;
    const length = Math.max(Math.ceil(total / CHUNK_INSTANCES), 1);
    this.dropChunks(length);
    return Array.from({ length }, (_, i) => {
      this.chunks[i] ??= { mirror: new BufferMirror(this.gpu, 'instances') };
      const chunk = this.chunks[i];
      const instances = sync(
        chunk.mirror,
        i * CHUNK_INSTANCES * Instance.quads,
        (i + 1) * CHUNK_INSTANCES * Instance.quads,
      );
      const size = Math.ceil(instances.size / (Instance.words * 4 * CELL_INSTANCES)) * InstanceCell.words * 4;
      if (chunk.cells?.size !== size) {
        this.gpu.frames.retire(chunk.cells);
        chunk.cells = this.gpu.resources.buffer({
          label: 'instance cells',
          size,
          usage: BufferUsage.STORAGE | BufferUsage.COPY_SRC,
        });
      }
      return { instances, cells: chunk.cells, count: Math.min(total - i * CHUNK_INSTANCES, CHUNK_INSTANCES) };
    });
  }

  private dropChunks(kept: number): void {
    for (const { mirror, cells } of this.chunks.splice(kept)) {
      mirror.dispose();
      this.gpu.frames.retire(cells);
    }
  }
}
