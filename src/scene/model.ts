import { mat4d } from 'wgpu-matrix';
import { within } from '../errors.js';
import { type CameraData, type Image, type ModelData, TEXTURE_SLOTS } from '../formats/model-data.js';
import { type Bounds, type Box, boxAround, emptyBounds, includeBox } from '../geometry/bounds.js';
import type { FirstMesh } from '../geometry/pack.js';
import { Animated } from './animation/animated.js';
import type { Animation } from './animation/clips.js';
import { type DrawnPosedPart, ModelPose } from './animation/model-pose.js';
import type { Players, PlayOptions } from './animation/players.js';
import { AT_ROOT, Rig } from './animation/rig.js';
import { Crowd, type CrowdOptions } from './crowd.js';
import { Instances } from './instances.js';
import { Light } from './lights/light.js';
import { Material, type MaterialOptions } from './material.js';
import { Mesh } from './mesh.js';
import { type ModelCamera, placeCamera } from './model-cameras.js';
import { drawnParts, restBoxes } from './model-parts.js';
import { ModelVariants } from './model-variants.js';
import { handleOf, SceneNode } from './node.js';
import type { HeldNode } from './node-table.js';
import type { SceneStore } from './store.js';
import { Texture } from './textures/texture.js';

/** A model with all its decoding done. */
export interface DecodedModel extends Omit<ModelData, 'meshCount' | 'images'> {
  meshes: FirstMesh[];
  images: Image[];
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
  /** The scene's node for each of the file's. */
  private readonly created: Int32Array;
  private readonly variantSet: ModelVariants;
  private readonly heldCameras: [HeldNode, CameraData][] = [];
  private madeRig: Rig | undefined;
  private pose: ModelPose | undefined;

  /** @internal Adds the whole model, or throws and adds nothing. */
  constructor(
    private readonly store: SceneStore,
    parent: number,
    data: DecodedModel,
  ) {
    super();
    const { nodes, shapes, animations } = data;
    this.data = { nodes, shapes, animations };
    this.boxes = restBoxes(data, data.meshes);
    this.created = new Int32Array(nodes.parents.length);
    this.warnings = data.warnings;
    this.variantSet = new ModelVariants(store, data.variants, this.meshes, this.materials);
    const root = store.nodes.create(parent, mat4d.identity(), {});
    this.root = handleOf(store, root);
    try {
      this.addResources(data);
      const deformed = this.addNodes(root);
      for (const [node, light] of nodes.lights)
        this.lights.push(Light.add(store, { ...light, parent: handleOf(store, this.created[node]) }));
      for (const [node, camera] of nodes.cameras) this.heldCameras.push([store.nodes.hold(this.created[node]), camera]);
      if (deformed.length > 0 || animations.length > 0)
        this.pose = new ModelPose(this.rig, root, this.created, deformed);
    } catch (error) {
      this.dispose();
      throw error;
    }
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
      const fixture = rig.fixtureOf(this.data.nodes.skins.has(node) ? -1 : node, matrix);
      return { ...this.posedPart(node, mesh), material: this.variantSet.materialOf(part), fixture, box };
    });
    return new Crowd(rig, parts, options);
  }

  /** Removes the model's nodes, and disposes of its meshes, materials and textures. Its crowds stay. */
  dispose(): void {
    this.root.remove();
    this.madeRig?.dispose();
    for (const list of [this.meshes, this.materials, this.textures]) for (const item of list) item.dispose();
  }

  /** @internal */
  protected get players(): Players {
    const root = SceneNode.indexIn(this.store, this.root);
    this.pose ??= new ModelPose(this.rig, root, this.created, []);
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

  private addResources({ textures, images, materials, meshes }: DecodedModel): void {
    const { store } = this;
    for (const { image, options } of textures) this.textures.push(new Texture(store, images[image], options));
    Mesh.makeRoom(store, meshes);
    for (const mesh of meshes) this.meshes.push(new Mesh(store, mesh));
    for (const { label, ...material } of materials) {
      const options = { ...material } as MaterialOptions;
      for (const slot of TEXTURE_SLOTS) {
        const use = material[slot];
        options[slot] = use && { ...use, texture: this.textures[use.texture] };
      }
      this.materials.push(within(label, () => new Material(store, options)));
    }
  }

  /** Returns the parts that have a skin or morph targets. */
  private addNodes(root: number) {
    const { store, created } = this;
    const { nodes, shapes } = this.data;
    const table = store.nodes;
    const parts = shapes.map((shape) =>
      shape.map(({ mesh, material }) => ({ mesh: this.meshes[mesh], material: this.materials[material] })),
    );
    const deformed: DrawnPosedPart[] = [];
    nodes.parents.forEach((parent, i) => {
      const matrix = nodes.matrices.subarray(i * 16, i * 16 + 16);
      const node = table.create(parent < 0 ? root : created[parent], matrix, {
        name: nodes.names[i],
        extras: nodes.extras.get(i),
      });
      created[i] = node;
      const shape = nodes.shapeIndices[i];
      if (shape < 0) return;
      const copies = nodes.copies.get(i);
      // glTF places a skinned mesh by its joints alone.
      const isSkinned = nodes.skins.has(i);
      const space = isSkinned ? root : node;
      if (!copies) table.setParts(node, parts[shape], isSkinned ? root : undefined);
      for (let offset = 0; offset < parts[shape].length; offset++) {
        const part = parts[shape][offset];
        const drawnBy = copies ? table.create(space, mat4d.identity(), {}) : node;
        const count = copies ? copies.length / 16 : 1;
        if (copies) {
          table.makeSet(drawnBy, part, count, copies);
          new Instances(store, drawnBy);
        }
        this.variantSet.add(shapes[shape][offset], drawnBy, copies ? 0 : offset, count);
        if (part.mesh.deformation)
          deformed.push({
            ...this.posedPart(i, shapes[shape][offset].mesh),
            drawnBy,
            offset: copies ? 0 : offset,
            count,
          });
      }
    });
    return deformed;
  }
}
