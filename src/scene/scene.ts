import { checkNumber, invalid } from '../check.js';
import type { DrawlessError } from '../errors.js';
import type { Image, TextureOptions } from '../formats/model-data.js';
import type { TiledImage } from '../formats/tiles.js';
import type { Bounds } from '../geometry/bounds.js';
import type { MeshData } from '../geometry/mesh-data.js';
import { packMesh } from '../geometry/pack.js';

import type { Gpu } from '../gpu/gpu.js';
import { QUAD_BYTES } from '../gpu/mirrors.js';

import { Environment, type EnvironmentImage, panoramaOf } from './environment/environment.js';
import { GpuMesh, ProceduralNode, type ProceduralOptions } from './generated/gpu-mesh.js';
import type { GpuMeshOptions } from './generated/options.js';
import { ROOT } from './hierarchy.js';
import { addInstances, type Instances, type InstancesOptions } from './instances.js';
import { changeLighting, DEFAULT_LIGHTING, type Lighting } from './lighting.js';
import { Light, type LightOptions, Lights, type LightsOptions } from './lights/light.js';
import type { Loader, LoadOptions, Reserve, Source } from './loader.js';
import { Material, type MaterialOptions } from './material.js';
import { Mesh } from './mesh.js';
import { Model } from './model.js';
import { addNode, handleOf, type NodeOptions, type ObjectRef, partOf, SceneNode } from './node.js';
import { changeStates, type StateChanges } from './object-state.js';

import { SceneStore } from './store.js';
import { checkSampling, Texture } from './textures/texture.js';

/** Less is surely a number of megabytes. */
const MIN_MEMORY_BUDGET = 2 ** 20;

export interface SceneOptions {
  /** See `Scene.memoryBudget`. Default 512 MiB. */
  memoryBudget?: number;
}

export interface SceneStats {
  instances: number;
  /** Over all instances. */
  triangles: number;
  meshes: number;
  materials: number;
  /** Meshes whose levels of detail are still being built. */
  pendingMeshes: number;
  /** Pages of meshes and textures that views have asked for, and that are on their way. */
  pendingPages: number;
  /** GPU memory of all meshes, at all the levels that are resident. */
  geometryBytes: number;
}

/** What a scene needs of its renderer. */
export interface SceneHost {
  readonly gpu: Gpu;
  readonly loader: Loader;
  /** Compiles the pipelines that the scene's views will use. */
  compile(scene: Scene): Promise<void>;
  onError(error: DrawlessError): void;
  forget(scene: Scene): void;
}

/** Objects on the GPU. Changes are kept until a frame shows the scene, which then uploads only them. */
export class Scene {
  /** @internal */
  readonly store: SceneStore;
  private light: Lighting;
  private readonly reserve: Reserve = (textures) => this.store.atlas.reserve(textures);

  /** @internal */
  constructor(private readonly host: SceneHost) {
    this.store = new SceneStore(host.gpu, host.loader, host.onError);
    this.light = changeLighting(this.store, DEFAULT_LIGHTING, {});
  }

  get lighting(): Readonly<Lighting> {
    return this.light;
  }

  /** In seconds. It moves animations, and is `time` in your WGSL. It starts at 0, and only you change it. */
  get time(): number {
    return this.store.time;
  }

  set time(seconds: number) {
    this.store.check();
    this.store.time = checkNumber('time', seconds);
  }

  /** The bytes of GPU memory that meshes and textures may take together. What came from files loses detail to fit. */
  get memoryBudget(): number {
    return this.store.streaming.budget;
  }

  set memoryBudget(bytes: number) {
    this.store.check();
    const { streaming } = this.store;
    streaming.budget = bytes === Infinity ? bytes : checkNumber('memoryBudget', bytes, MIN_MEMORY_BUDGET);
    streaming.share();
  }

  get stats(): SceneStats {
    const { totals, meshes, materials, lodQueue, streaming, geometry } = this.store;
    return {
      instances: totals.instances,
      triangles: totals.full.triangles,
      meshes: meshes.size,
      materials: materials.size,
      pendingMeshes: lodQueue.pending,
      pendingPages: streaming.pending,
      geometryBytes: (geometry.end - geometry.allocator.wasted) * QUAD_BYTES,
    };
  }

  /** The nodes at the top of the hierarchy. */
  get children(): SceneNode[] {
    this.store.check();
    return this.store.nodes.childrenOf(ROOT).map((node) => handleOf(this.store, node));
  }

  /** Changes the parts of the lighting that are given. */
  setLighting(changes: Partial<Lighting>): void {
    this.store.check();
    this.light = changeLighting(this.store, this.light, changes);
  }

  /** Changes the parts of the state that are given, for each of the objects and all below them. Default everything. */
  setState(changes: StateChanges, objects?: Iterable<ObjectRef>): void {
    const { store } = this;
    store.check();
    if (objects !== undefined && !(Symbol.iterator in Object(objects)))
      throw invalid('objects must be an array of nodes');
    const list = Array.isArray(objects) ? objects : objects && [...objects];
    changeStates(store, changes, list ? SceneNode.targetsOf(store, list) : Int32Array.of(ROOT));
  }

  /**
   * Resolves when every mesh has its levels of detail and your WGSL has compiled; frames until then do without. Rejects,
   * once, with a mistake in that WGSL.
   */
  async ready(): Promise<void> {
    const { lodQueue, compiler, shaders, updaters } = this.store;
    await lodQueue.settled();
    this.store.check();
    if (shaders.size + updaters.size > 0) await this.host.compile(this);
    compiler.check();
  }

  /** Cuts the mesh into clusters on the calling thread; workers then build its levels. The arrays are copied. */
  createMesh(data: MeshData): Mesh {
    this.store.check();
    return new Mesh(this.store, packMesh(data));
  }

  /** A mesh from your buffers or your WGSL, which is read again in every frame. */
  createGpuMesh(options: GpuMeshOptions): GpuMesh {
    this.store.check();
    return new GpuMesh(this.store, options);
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
    const { store, reserve } = this;
    const use = (image: Image | TiledImage) => new Texture(store, image, options);
    return this.host.loader.loadImage(source, { ...options, reserve }, signal, use);
  }

  /** Light from all around, for `setLighting`. The texels are copied. */
  createEnvironment(image: EnvironmentImage): Environment {
    this.store.check();
    return new Environment(this.store, panoramaOf(image));
  }

  /** The same from an equirectangular .hdr or .exr file. */
  async loadEnvironment(source: Source, options: Pick<LoadOptions, 'signal'> = {}): Promise<Environment> {
    return this.host.loader.loadPanorama(
      source,
      this.signalFor(options),
      (panorama) => new Environment(this.store, panorama),
    );
  }

  /** Reads a glTF, GLB, OBJ, PLY or STL file in workers, and adds it whole. If that fails or is cancelled, nothing is added. */
  async load(source: Source, options: LoadOptions = {}): Promise<Model> {
    const signal = this.signalFor(options);
    SceneNode.indexIn(this.store, options.parent);
    const { loader } = this.host;
    let started: Model | undefined;
    try {
      const model = await loader.loadModel(source, { ...options, signal, reserve: this.reserve }, async (data) => {
        started = new Model(this.store, data);
        await this.store.lodQueue.waitFor(loader.inSlices(started.build(data, options.parent), signal));
        return started;
      });
      await this.host.compile(this);
      // What the caller does with a large model takes time too.
      await loader.nextTask();
      signal.throwIfAborted();
      return model;
    } catch (error) {
      started?.dispose();
      throw error;
    }
  }

  /** Adds an object or, without a mesh, a group. */
  add(options: NodeOptions = {}): SceneNode {
    const { store } = this;
    const parts = options.mesh ? [partOf(store, options)] : [];
    return addNode(store, options, (node) => {
      store.nodes.setParts(node, parts);
      return handleOf(store, node);
    });
  }

  /** Adds `count` copies of a mesh, which are then placed in bulk. */
  addInstances(options: InstancesOptions): Instances {
    if (options?.mesh instanceof Mesh) options.mesh.checkForSet();
    return addInstances(this.store, options);
  }

  /** Adds points, lines or triangles whose vertices your WGSL makes in every frame. */
  addProcedural(options: ProceduralOptions): ProceduralNode {
    return ProceduralNode.add(this.store, options);
  }

  /** Adds a point, spot or directional light. */
  addLight(options: LightOptions = {}): Light {
    return Light.add(this.store, options);
  }

  /** Adds `count` lights of one type, which are then placed and coloured in bulk. */
  addLights(options: LightsOptions): Lights {
    return Lights.add(this.store, options);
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
}
