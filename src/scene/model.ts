import { within } from '../errors.js';
import { type CameraData, type MaterialData, type ModelData, TEXTURE_SLOTS } from '../formats/model-data.js';
import { type Bounds, type Box, boxAround, emptyBounds, includeBox } from '../geometry/bounds.js';
import { fromOrigin } from '../geometry/origin.js';
import type { FirstMesh } from '../geometry/pack.js';
import { Animated } from './animation/animated.js';
import type { Animation } from './animation/clips.js';
import { type DrawnPosedPart, ModelPose } from './animation/model-pose.js';
import type { Players, PlayOptions } from './animation/players.js';
import { AT_ROOT, Rig } from './animation/rig.js';
import { Crowd, type CrowdOptions } from './crowd.js';
import { Light } from './lights/light.js';
import type { DecodedImages } from './loader.js';
import { Material, type MaterialOptions } from './material.js';
import { Mesh } from './mesh.js';
import { type ModelCamera, placeCamera } from './model-cameras.js';
import { ModelNodes } from './model-nodes.js';
import { drawnParts, restBoxes } from './model-parts.js';
import { ModelVariants } from './model-variants.js';
import { handleOf, SceneNode } from './node.js';
import type { HeldNode } from './node-table.js';
import { changeStates, stateFrom } from './object-state.js';
import { ModelPages, type PageSource } from './paging/model-pages.js';
import type { SceneStore } from './store.js';
import { Texture } from './textures/texture.js';

const MATERIALS_PER_STEP = 256;

/** A model with all its decoding done. */
export interface DecodedModel extends Omit<ModelData, 'meshCount' | keyof DecodedImages>, DecodedImages {
  meshes: FirstMesh[];
  /** Of those meshes that are only tops. */
  pages: PageSource;
}

/** A loaded file in a scene. Made by `scene.load`. */
export class Model extends Animated {
  /** The node above all of the file's: move it to move the model. */
  readonly root: SceneNode;
  readonly meshes: Mesh[] = [];
  readonly materials: Material[] = [];
  readonly textures: Texture[] = [];
  /** Each is a child of the file's node that has it. */
  readonly lights: Light[] = [];
  /** What the file holds that is not drawn as its author meant. */
  readonly warnings: readonly string[];
  private readonly data: Pick<ModelData, 'nodes' | 'shapes' | 'animations'>;
  private readonly boxes: Box[];
  private readonly nodes: ModelNodes;
  private readonly variantSet: ModelVariants;
  private readonly heldCameras: [HeldNode, CameraData][] = [];
  private madeRig: Rig | undefined;
  private pose: ModelPose | undefined;
  private pages: ModelPages | undefined;

  /** @internal It is empty, and no part of the scene, until `build` has ended. */
  constructor(
    private readonly store: SceneStore,
    data: DecodedModel,
  ) {
    super();
    const { nodes, shapes, animations } = data;
    this.data = { nodes, shapes, animations };
    this.boxes = restBoxes(data, data.meshes);
    this.nodes = new ModelNodes(store, this.data, this.meshes);
    this.warnings = data.warnings;
    this.variantSet = new ModelVariants(store, data.variants, this.meshes, this.materials);
    this.root = handleOf(store, store.nodes.createLoose());
  }

  /** @internal Frames can come between its steps, and one step shows it all. If they end early, dispose of it. */
  *build({ textures, meshes, pages, materials, animations }: DecodedModel, parent?: SceneNode): Generator<void> {
    const { store } = this;
    for (const { image, options } of textures) {
      this.textures.push(new Texture(store, image, options));
      yield;
    }
    this.pages = pages.entries.length > 0 ? new ModelPages(store, pages, this.meshes) : undefined;
    yield* this.pages?.start(meshes) ?? [];
    yield* Mesh.makeAll(store, meshes, this.meshes);
    yield* this.pages?.finish() ?? [];
    yield* this.nodes.place(SceneNode.indexIn(store, this.root));
    if (animations.length > 0) {
      this.madeRig = new Rig(store, this.data);
      yield;
    }
    // Materials decide what the shaders hold, and each frame between them could compile others.
    for (const material of materials)
      if (this.materials.push(this.makeMaterial(material)) % MATERIALS_PER_STEP === 0) yield;
    this.show(SceneNode.indexIn(store, parent));
    yield;
  }

  get animations(): readonly Animation[] {
    return this.madeRig?.clips.animations ?? [];
  }

  /** The names of the file's other sets of materials. */
  get variants(): readonly string[] {
    return this.variantSet.names;
  }

  /** One for each node with a camera, placed by that node's `worldMatrix` as it is now. */
  get cameras(): ModelCamera[] {
    const { nodes } = this.store;
    const living = this.heldCameras.filter(([held]) => nodes.lives(held));
    if (living.length === 0) return [];
    const bounds = this.bounds();
    return living.map(([{ node }, camera]) => placeCamera(camera, nodes.worldMatrixOf(node), bounds));
  }

  /** Puts on a variant's materials, by name or index. Null goes back to the default ones. Crowds keep what they have. */
  setVariant(variant: string | number | null): void {
    SceneNode.indexIn(this.store, this.root);
    this.variantSet.choose(variant);
  }

  /** The first node with this name. */
  find(name: string): SceneNode | undefined {
    return this.root.find(name);
  }

  /** Of the rest pose. */
  bounds(): Bounds {
    return this.root.bounds();
  }

  override play(animation?: string | number, options?: PlayOptions): void {
    super.play(animation, options);
    this.pose?.drive(true);
  }

  override stop(): void {
    super.stop();
    this.pose?.drive(false);
  }

  /** Adds copies of the file's meshes, in the current variant. They share the meshes and play their own animations. */
  addInstances(options: CrowdOptions): Crowd {
    const rig = this.rig.check();
    const parts = [...drawnParts(this.data)].map((part) => {
      const { node, mesh, matrix, modelFromPart } = part;
      const bounds = emptyBounds();
      includeBox(bounds, this.boxes[mesh], modelFromPart);
      const box = bounds.min[0] < Infinity ? boxAround(bounds) : this.boxes[mesh];
      const fixture = rig.fixtureOf(
        this.data.nodes.skins.has(node) ? -1 : node,
        fromOrigin(matrix, this.meshes[mesh].origin),
      );
      return { ...this.posedPart(node, mesh), material: this.variantSet.materialOf(part), fixture, box };
    });
    return new Crowd(rig, parts, options);
  }

  /** Removes the model's nodes, and disposes of its meshes, materials and textures. Its crowds stay. */
  dispose(): void {
    this.root.remove();
    this.madeRig?.dispose();
    for (const list of [this.meshes, this.materials, this.textures]) for (const item of list) item.dispose();
    this.pages?.release();
    this.pages = undefined;
  }

  /** @internal */
  protected get players(): Players {
    const root = SceneNode.indexIn(this.store, this.root);
    this.pose ??= new ModelPose(this.rig, root, this.nodes.created, []);
    return this.pose.troupe.players;
  }

  private get rig(): Rig {
    this.madeRig ??= new Rig(this.store, this.data);
    return this.madeRig;
  }

  private posedPart(node: number, mesh: number) {
    const { skins, rests } = this.data.nodes;
    const restWeights = rests.get(node)?.weights ?? [];
    return {
      node,
      mesh: this.meshes[mesh],
      skin: skins.get(node),
      restWeights,
      fixture: AT_ROOT,
      box: this.boxes[mesh],
    };
  }

  private makeMaterial({ label, ...material }: MaterialData): Material {
    const options = { ...material } as MaterialOptions;
    for (const slot of TEXTURE_SLOTS) {
      const use = material[slot];
      options[slot] = use && { ...use, texture: this.textures[use.texture] };
    }
    return within(label, () => new Material(this.store, options));
  }

  private show(parent: number): void {
    const { store, meshes } = this;
    const { nodes, animations } = this.data;
    const { created } = this.nodes;
    const root = SceneNode.indexIn(store, this.root);
    store.nodes.attach(root, parent);
    const inherited = store.nodes.stateOf(parent);
    if (String(inherited) !== String(store.nodes.stateOf(root)))
      changeStates(store, stateFrom(inherited), Int32Array.of(root));
    this.nodes.show(this.materials);
    const deformed: DrawnPosedPart[] = [];
    this.nodes.forEachPart((part, node, drawnBy, offset, count) => {
      this.variantSet.add(part, drawnBy, offset, count);
      if (meshes[part.mesh].deformation) deformed.push({ ...this.posedPart(node, part.mesh), drawnBy, offset, count });
    });
    for (const [node, light] of nodes.lights)
      this.lights.push(Light.add(store, { ...light, parent: handleOf(store, created[node]) }));
    for (const [node, camera] of nodes.cameras) this.heldCameras.push([store.nodes.hold(created[node]), camera]);
    if (deformed.length > 0 || animations.length > 0) this.pose = new ModelPose(this.rig, root, created, deformed);
  }
}
