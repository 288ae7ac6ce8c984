import { checkInteger, checkMatrices } from '../check.js';

import type { Image, TextureOptions } from '../formats/model-data.js';
import type { Bounds } from '../geometry/bounds.js';
import type { MeshData } from '../geometry/mesh-data.js';
import { packMesh } from '../geometry/pack.js';
import { type Transform, toMatrix } from '../geometry/transform.js';
import type { Gpu } from '../gpu/gpu.js';
import { QUAD_BYTES } from '../gpu/mirrors.js';
import { changeLighting, DEFAULT_LIGHTING, type Lighting } from './lighting.js';
import type { Loader, LoadOptions, Source } from './loader.js';
import { Material, type MaterialOptions } from './material.js';
import { Mesh } from './mesh.js';
import { Model } from './model.js';
import { checkMaterial, handleOf, type Instances, SceneNode } from './node.js';
import { ROOT } from './node-table.js';
import { checkHandle } from './shared.js';
import { SceneStore } from './store.js';
import { checkSampling, Texture } from './textures/texture.js';

export interface NodeOptions extends Transform {
  /** Without a mesh the node is a group. */
  mesh?: Mesh;
  /** Default plain white. */
  material?: Material;
  parent?: SceneNode;
  name?: string;
  extras?: unknown;
}

export interface InstancesOptions extends NodeOptions {
  mesh: Mesh;
  count: number;
  /** Sixteen numbers for each copy. Without them, all start at the node's origin. */
  transforms?: ArrayLike<number>;
}

export interface SceneStats {
  instances: number;
  /** Over all instances. */
  triangles: number;
  meshes: number;
  materials: number;
  /** Meshes whose levels of detail are still being built. */
  pendingMeshes: number;
  /** GPU memory of all meshes, at all levels. */
  geometryBytes: number;
}

/** What a scene needs of its renderer. */
export interface SceneHost {
  readonly gpu: Gpu;
  readonly loader: Loader;
  /** Compiles the pipelines that the scene's views will use. */
  compile(scene: Scene): Promise<void>;
  forget(scene: Scene): void;
}

const scratch = new Float64Array(16);

/** Objects on the GPU. Changes are kept until a frame shows the scene, which then uploads only them. */
export class Scene {
  /** @internal */
  readonly store: SceneStore;
  private light = changeLighting(DEFAULT_LIGHTING, {});

  /** @internal */
  constructor(private readonly host: SceneHost) {
    this.store = new SceneStore(host.gpu, host.loader);
  }

  get lighting(): Readonly<Lighting> {
    return this.light;
  }

  get stats(): SceneStats {
    const { totals, meshes, materials, lodQueue, geometry } = this.store;
    return {
      instances: totals.instances,
      triangles: totals.full.triangles,
      meshes: meshes.size,
      materials: materials.size,
      pendingMeshes: lodQueue.pending,
      geometryBytes: (geometry.end - geometry.allocator.wasted) * QUAD_BYTES,
    };
  }

  /** The nodes at the top of the hierarchy. */
  get children(): SceneNode[] {
    return this.store.nodes.childrenOf(ROOT).map((node) => handleOf(this.store, node));
  }

  /** Changes the parts of the lighting that are given. */
  setLighting(changes: Partial<Lighting>): void {
    this.light = changeLighting(this.light, changes);
  }

  /** Resolves when every mesh has its levels of detail. Until then those that lack them are drawn in full. */
  async ready(): Promise<void> {
    await this.store.lodQueue.settled();
    this.store.check();
  }

  /** Cuts the mesh into clusters on the calling thread; workers then build its levels. The arrays are copied. */
  createMesh(data: MeshData): Mesh {
    this.store.check();
    return new Mesh(this.store, packMesh(data));
  }

  createMaterial(options: MaterialOptions = {}): Material {
    this.store.check();
    return new Material(this.store, options);
  }

  /** The pixels are copied. */
  createTexture(image: Image, options: TextureOptions = {}): Texture {
    this.store.check();
    return new Texture(this.store, image, options);
  }

  /** Reads a PNG, JPEG, WebP or KTX2 file. */
  async loadTexture(source: Source, options: TextureOptions & Pick<LoadOptions, 'signal'> = {}): Promise<Texture> {
    const signal = this.signalFor(options);
    checkSampling(options);
    return this.host.loader.loadImage(source, signal, (image) => this.createTexture(image, options));
  }

  /** Reads a glTF or GLB file in workers, and adds it whole. If that fails or is cancelled, nothing is added. */
  async load(source: Source, options: LoadOptions = {}): Promise<Model> {
    const signal = this.signalFor(options);
    SceneNode.indexIn(this.store, options.parent);
    const model = await this.host.loader.loadModel(
      source,
      { ...options, signal },
      (data) => new Model(this.store, SceneNode.indexIn(this.store, options.parent), data),
    );
    try {
      await this.host.compile(this);
      signal.throwIfAborted();
    } catch (error) {
      model.dispose();
      throw error;
    }
    return model;
  }

  /** Adds an object or, without a mesh, a group. */
  add(options: NodeOptions = {}): SceneNode {
    const parts = options.mesh ? [this.partOf(options)] : [];
    return this.addNode(options, (node) => this.store.nodes.setParts(node, parts));
  }

  /** Adds `count` copies of a mesh, which are then placed in bulk. */
  addInstances(options: InstancesOptions): Instances {
    const { count, transforms } = options;
    const part = this.partOf(options);
    checkInteger('count', count, 0);
    if (transforms) checkMatrices('transforms', transforms, count * 16);
    return this.addNode(options, (node) => this.store.nodes.makeSet(node, part, count, transforms)) as Instances;
  }

  /** A world-space box around everything. */
  bounds(): Bounds {
    this.store.check();
    return this.store.nodes.bounds(ROOT);
  }

  /** Frees all that the scene holds, cancels its loads and disposes of its views. */
  dispose(): void {
    if (this.store.disposed) return;
    this.store.dispose();

    this.host.forget(this);
  }

  private signalFor({ signal }: LoadOptions): AbortSignal {
    this.store.check();
    return AbortSignal.any(signal ? [signal, this.store.signal] : [this.store.signal]);
  }

  private partOf({ mesh, material }: NodeOptions) {
    return { mesh: checkHandle('mesh', mesh, Mesh, this.store), material: checkMaterial(this.store, material) };
  }

  private addNode(options: NodeOptions, fill: (node: number) => void): SceneNode {
    const { store } = this;
    store.check();
    const { name, extras, parent } = options;
    const node = store.nodes.create(SceneNode.indexIn(store, parent), toMatrix(options, scratch), { name, extras });
    try {
      fill(node);
    } catch (error) {
      store.nodes.remove(node);
      throw error;
    }
    return handleOf(store, node);
  }
}
