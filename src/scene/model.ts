import { mat4d } from 'wgpu-matrix';
import { within } from '../errors.js';
import { type Image, type ModelData, TEXTURE_SLOTS } from '../formats/model-data.js';
import type { Bounds } from '../geometry/bounds.js';
import type { FirstMesh } from '../geometry/pack.js';
import { Material, type MaterialOptions } from './material.js';
import { Mesh } from './mesh.js';
import { handleOf, type SceneNode } from './node.js';
import type { SceneStore } from './store.js';
import { Texture } from './textures/texture.js';

/** A model with all its decoding done. */
export interface DecodedModel extends Omit<ModelData, 'meshCount' | 'images'> {
  meshes: FirstMesh[];
  images: Image[];
}

/** A loaded file in a scene. Made by `scene.load`. */
export class Model {
  /** The node above all of the file's: move it to move the model. */
  readonly root: SceneNode;
  readonly meshes: Mesh[] = [];
  readonly materials: Material[] = [];
  readonly textures: Texture[] = [];
  /** What the file holds that is not drawn as its author meant. */
  readonly warnings: readonly string[];

  /** @internal Adds the whole model, or throws and adds nothing. */
  constructor(store: SceneStore, parent: number, data: DecodedModel) {
    const root = store.nodes.create(parent, mat4d.identity(), {});
    this.root = handleOf(store, root);
    this.warnings = data.warnings;
    try {
      this.addResources(store, data);
      this.addNodes(store, root, data);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** The first node with this name. */
  find(name: string): SceneNode | undefined {
    return this.root.find(name);
  }

  bounds(): Bounds {
    return this.root.bounds();
  }

  /** Removes the model's nodes, and disposes of its meshes, materials and textures. */
  dispose(): void {
    this.root.remove();
    for (const list of [this.meshes, this.materials, this.textures]) for (const item of list) item.dispose();
  }

  private addResources(store: SceneStore, { textures, images, materials, meshes }: DecodedModel): void {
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

  private addNodes({ nodes: table }: SceneStore, root: number, { nodes, shapes }: DecodedModel): void {
    const parts = shapes.map((shape) =>
      shape.map(({ mesh, material }) => ({ mesh: this.meshes[mesh], material: this.materials[material] })),
    );
    const created = new Int32Array(nodes.parents.length);
    nodes.parents.forEach((parent, i) => {
      const matrix = nodes.matrices.subarray(i * 16, i * 16 + 16);
      const info = { name: nodes.names[i], extras: nodes.extras.get(i) };
      const node = table.create(parent < 0 ? root : created[parent], matrix, info);
      created[i] = node;
      const drawn = parts[nodes.shapeIndices[i]] ?? [];
      const copies = nodes.copies.get(i);
      if (copies) {
        for (const part of drawn) {
          table.makeSet(table.create(node, mat4d.identity(), {}), part, copies.length / 16, copies);
        }
      } else {
        table.setParts(node, drawn);
      }
    });
  }
}
