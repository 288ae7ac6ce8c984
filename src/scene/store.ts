import { DrawlessError } from '../errors.js';
import type { Gpu } from '../gpu/gpu.js';
import { Heap } from '../gpu/heap.js';
import { InstanceTable } from './instance-table.js';
import type { Material } from './material.js';
import type { Mesh } from './mesh.js';
import { NodeTable } from './node-table.js';
import { Spaces } from './spaces.js';
import { Atlas, type AtlasBindings } from './textures/atlas.js';

export interface SceneBindings extends AtlasBindings {
  tables: GPUBuffer;
  geometry: GPUBuffer;
  instances: GPUBuffer;
}

/** All that a scene keeps on the GPU, and the counts that size a frame's work. */
export class SceneStore {
  readonly tables: Heap;
  readonly geometry: Heap;
  readonly atlas: Atlas;
  readonly spaces: Spaces;
  readonly instances: InstanceTable;
  readonly nodes: NodeTable;
  /** The handle behind each address that an instance can hold. */
  readonly meshes = new Map<number, Mesh>();
  readonly materials = new Map<number, Material>();
  /** Summed over all instances. */
  readonly totals = { instances: 0, triangles: 0, clusters: 0, batches: 0, runs: 0 };
  /** How many meshes or materials need each optional part of the shaders. */
  readonly needs = { textures: 0, masks: 0, widening: 0 };
  /** Changes whenever a list of one draw for each object would. */
  drawVersion = 0;
  disposed = false;

  constructor(readonly gpu: Gpu) {
    this.tables = new Heap(gpu, 'tables');
    this.tables.allocate(1);
    this.geometry = new Heap(gpu, 'geometry');
    this.atlas = new Atlas(gpu);
    this.spaces = new Spaces(this.tables);
    this.instances = new InstanceTable(this, new Heap(gpu, 'instances'));
    this.nodes = new NodeTable(this.instances, this.spaces);
  }

  check(): void {
    if (this.disposed) throw new DrawlessError('disposed', 'The scene was disposed');
  }

  /** Records the upload of what has changed, in the open frame. */
  flush(): SceneBindings {
    this.spaces.update();
    const tables = this.tables.flush();
    return {
      tables,
      geometry: this.geometry.flush(),
      instances: this.instances.heap.flush(),
      ...this.atlas.flush(tables),
    };
  }

  dispose(): void {
    this.disposed = true;
    for (const part of [this.tables, this.geometry, this.instances.heap, this.atlas]) part.dispose();
  }
}
