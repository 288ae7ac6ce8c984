import { DrawlessError } from '../errors.js';
import { MAX_TREE_HEIGHT } from '../geometry/layout.js';
import type { Gpu } from '../gpu/gpu.js';
import type { Heap } from '../gpu/heap.js';
import type { Recorder } from '../gpu/recorder.js';
import { Compiler } from './code/compiler.js';
import type { Compiled } from './code/user-program.js';
import type { EnvironmentMaps } from './environment/maps.js';
import { SceneHeaps } from './heaps.js';
import { InstanceTable } from './instance-table.js';
import { LightTable } from './lights/light-table.js';
import type { Loader } from './loader.js';
import { LodQueue } from './lod-queue.js';
import type { Material } from './material.js';
import type { MaterialShader } from './material-shader.js';
import type { Mesh } from './mesh.js';
import { NodeTable } from './node-table.js';
import { GeometryMemory, type Tenant } from './paging/geometry-memory.js';
import { Streaming } from './paging/streaming.js';
import { Past } from './past.js';
import { Spaces } from './spaces.js';
import { StateTable } from './state-table.js';
import { Atlas } from './textures/atlas.js';
import type { Texture } from './textures/texture.js';
import type { SceneBindings, Updater } from './updater.js';

/** Geometry is moved together, and so uploaded again, when holes take more than this share of it and 256 KiB. */
const MAX_WASTE = 1 / 16;
const MIN_WASTE_QUADS = 2 ** 14;
/** A frame that someone may be watching moves about 6 MiB of it. */
const MOVED_QUADS_PER_FRAME = 3 * 2 ** 17;

/** All that a scene keeps on the GPU, and the counts that size a frame's work. */
export class SceneStore {
  readonly heaps: SceneHeaps;
  readonly tables: Heap;
  readonly geometry: Heap;
  readonly atlas: Atlas;
  readonly spaces: Spaces;
  readonly instances: InstanceTable;
  readonly nodes: NodeTable;
  readonly states: StateTable;
  readonly lights: LightTable;
  readonly lodQueue: LodQueue;
  readonly compiler: Compiler;
  readonly past: Past;
  readonly streaming: Streaming;
  readonly pages: GeometryMemory;
  readonly updaters = new Set<Updater>();
  readonly environments = new Set<EnvironmentMaps>();
  /** While it is above 0, updaters that would run in every frame run only as the time moves. */
  holds = 0;
  /** In seconds. */
  time = 0;
  /** The handle behind each address that an instance can hold. */
  readonly meshes = new Map<number, Mesh>();
  readonly materials = new Map<number, Material>();
  readonly textures = new Set<Texture>();
  /** The code of its materials, by what makes two alike. */
  readonly shaders = new Map<string, MaterialShader>();
  /** The same for the code of instances and meshes. */
  readonly programs = new Map<string, Compiled>();
  /** No line or point has been wider, in pixels. */
  widest = 1;
  /** Summed over all instances, at full detail and over all levels. */
  readonly totals = {
    instances: 0,
    full: { clusters: 0, runs: 0, triangles: 0 },
    all: { clusters: 0, runs: 0, triangles: 0 },
    /** Of meshes that still wait for their levels of detail. */
    roughClusters: 0,
  };
  /** How many meshes or materials need each optional part of the shaders. */
  readonly needs = {
    textures: 0,
    normalMaps: 0,
    masks: 0,
    widening: 0,
    poses: 0,
    raw: 0,
    layers: 0,
    specular: 0,
    clearcoat: 0,
    sheen: 0,
    transmission: 0,
    iridescence: 0,
    anisotropy: 0,
  };
  /** How many meshes have a tree of each height. */
  readonly treeHeights: number[] = new Array(MAX_TREE_HEIGHT + 1).fill(0);
  /** Changes whenever a list of one draw for each object would. */
  drawVersion = 0;
  private pagedIn: Recorder | undefined;
  /** Whether all that waits for the next flush is pages. */
  private isOnlyPaged = false;
  private readonly lifetime = new AbortController();

  constructor(
    readonly gpu: Gpu,
    loader: Loader,
    onError: (error: DrawlessError) => void,
  ) {
    this.heaps = new SceneHeaps(gpu);
    this.tables = this.heaps.tables;
    this.geometry = this.heaps.geometry;
    this.streaming = new Streaming(gpu, onError);
    this.pages = new GeometryMemory(gpu, this.geometry, this.streaming.onFailure);
    this.streaming.memories.push(this.pages);
    this.atlas = new Atlas(this);
    this.spaces = new Spaces(this.tables);
    this.instances = new InstanceTable(this, this.heaps.instances);
    this.states = new StateTable(this.tables);
    this.nodes = new NodeTable(this.instances, this.spaces, this.states);
    this.lights = new LightTable(gpu);
    this.past = new Past(gpu, this.heaps);
    this.lodQueue = new LodQueue(loader, this.signal);
    this.compiler = new Compiler(gpu.pipelines, this.signal, onError);
  }

  /** Aborted when the scene is disposed. */
  get signal(): AbortSignal {
    return this.lifetime.signal;
  }

  get disposed(): boolean {
    return this.signal.aborted;
  }

  check(): void {
    this.signal.throwIfAborted();
  }

  /** Whether the next flush will change anything. */
  get isChanging(): boolean {
    return this.isEdited || this.heaps.changed || this.streaming.isDue;
  }

  /** The same, apart from pages. */
  get isEdited(): boolean {
    this.spaces.update();
    this.states.update();
    // Poses are then due too, since they copy their meshes' records.
    if (this.isOnlyPaged) return false;
    for (const updater of this.updaters) if (updater.isDue) return true;
    return this.heaps.changed || this.isWasteful;
  }

  /** Lets what runs in every frame run once more, and then not until the function that it returns is called. */
  hold(): () => void {
    for (const updater of this.updaters) if (updater.isDue) updater.invalidate();
    this.holds++;
    return () => this.holds--;
  }

  /** Closes the holes first if the heap has no room at its end. */
  allocateGeometry(quads: number, cleared = quads): number {
    if (this.geometry.end + quads > this.geometry.maxQuads) this.compactGeometry();
    return this.geometry.allocate(quads, cleared);
  }

  /** Installs the pages that have arrived, once in a frame. Call before a view is planned, since they change the totals. */
  takePages(): void {
    const { streaming, gpu } = this;
    if (this.pagedIn === gpu.recorder) return;
    this.pagedIn = gpu.recorder;
    const { isEdited } = this;
    if (isEdited) {
      streaming.age();
      streaming.share();
    }
    streaming.flush(this.holds === 0);
    this.pages.link();
    this.isOnlyPaged = !isEdited && this.heaps.changed;
  }

  /** Records the upload of what has changed, and the passes that write the scene, in the open frame. */
  flush(): SceneBindings {
    this.spaces.update();
    // Between the frames of a slow compaction, evictions would make new holes below it.
    if (this.isWasteful) this.compactGeometry(this.holds > 0 || this.pages.hasPages ? Infinity : MOVED_QUADS_PER_FRAME);
    this.pages.link();
    this.past.update(this.isEdited);
    this.atlas.arrange();
    const { isOnlyPaged } = this;
    const buffers = this.heaps.flush(isOnlyPaged);
    this.isOnlyPaged = false;
    const scene = { ...buffers, textures: this.atlas.flush(buffers.tables), pages: this.pages.flush() };
    for (const updater of this.updaters) {
      if (!updater.isDue) continue;
      updater.update(scene);
      this.heaps.moved(isOnlyPaged);
    }
    return scene;
  }

  /** Has the next flush make the GPU's copy anew. Resolves when the textures from files are back too. */
  renew(): Promise<unknown> {
    for (const holder of [this.atlas, this.pages, this.past]) holder.dispose();
    for (const updater of this.updaters) updater.invalidate();
    this.heaps.renew();
    this.lights.renew();
    this.pages.invalidate();
    this.isOnlyPaged = false;
    return Promise.all([...this.textures].map((texture) => texture.renew()));
  }

  dispose(): void {
    this.lifetime.abort(new DrawlessError('disposed', 'The scene was disposed'));
    for (const updater of this.updaters) updater.dispose();
    this.streaming.dispose();
    this.pages.dispose();
    this.heaps.dispose();
    this.atlas.dispose();
    this.lights.dispose();
    this.past.dispose();
    for (const maps of this.environments) maps.dispose();
  }

  /** Meshes move when their levels of detail arrive, and leave holes that the next, larger ones seldom fit. */
  private get isWasteful(): boolean {
    const { wasted, end } = this.geometry.allocator;
    // Pages fill holes by themselves, for as long as they stay under the ceiling.
    if (end <= this.geometry.ceiling) return false;
    return this.lodQueue.pending === 0 && wasted > Math.max(end * MAX_WASTE, MIN_WASTE_QUADS);
  }

  /** Moves meshes and pages down, the lowest first, until it has moved `budget` quads. */
  private compactGeometry(budget = Infinity): void {
    const { allocator } = this.geometry;
    allocator.reset(allocator.end);
    let end = 0;
    let moved = 0;
    const tenants: Tenant[] = [...this.meshes.values(), ...this.pages.tenants];
    for (const tenant of tenants.sort((a, b) => a.placement.address - b.placement.address)) {
      const { address, quads } = tenant.placement;
      if (address > end && moved < budget) {
        this.geometry.move(tenant.placement, end);
        tenant.follow();
        moved += quads;
      } else if (address > end) allocator.free(end, address - end);
      end = tenant.placement.address + quads;
    }
    if (end < allocator.end) allocator.free(end, allocator.end - end);
  }
}
