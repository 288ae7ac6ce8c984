import { mat4d } from 'wgpu-matrix';
import type { ModelData, PartData } from '../formats/model-data.js';
import { Instances } from './instances.js';
import type { Material } from './material.js';
import type { Mesh } from './mesh.js';
import type { SceneStore } from './store.js';

/** So few take less time than asking for it. */
const NODES_PER_STEP = 64;

/** Hears that `count` instances from `offset` on, of the scene's node `drawnBy`, are a part of the file's `node`. */
type OnPart = (part: PartData, node: number, drawnBy: number, offset: number, count: number) => void;

/** A file's nodes in a scene. They are placed a few at a time, and draw nothing until `show`. */
export class ModelNodes {
  /** The scene's node for each of the file's. */
  readonly created: Int32Array;
  /** For each of the file's nodes that has copies, a set for each part. */
  private readonly sets = new Map<number, number[]>();

  constructor(
    private readonly store: SceneStore,
    private readonly data: Pick<ModelData, 'nodes' | 'shapes'>,
    private readonly meshes: readonly Mesh[],
  ) {
    this.created = new Int32Array(data.nodes.parents.length);
  }

  *place(root: number): Generator<void> {
    for (let node = 0; node < this.created.length; node++) {
      this.placeNode(root, node);
      if (node % NODES_PER_STEP > 0 && !this.sets.has(node)) continue;
      this.store.spaces.update();
      yield;
    }
  }

  show(materials: readonly Material[]): void {
    const { nodes, instances } = this.store;
    this.forEachPart(({ mesh, material }, _, drawnBy, offset, count) =>
      instances.assign(nodes.firstInstanceOf(drawnBy) + offset, count, this.meshes[mesh], materials[material]),
    );
  }

  forEachPart(visit: OnPart): void {
    const { nodes, shapes } = this.data;
    for (let node = 0; node < this.created.length; node++) {
      const shape = nodes.shapeIndices[node];
      if (shape < 0) continue;
      const sets = this.sets.get(node);
      for (let i = 0; i < shapes[shape].length; i++) {
        if (sets) visit(shapes[shape][i], node, sets[i], 0, this.store.nodes.instanceCountOf(sets[i]));
        else visit(shapes[shape][i], node, this.created[node], i, 1);
      }
    }
  }

  private placeNode(root: number, node: number): void {
    const { store, created } = this;
    const { nodes, shapes } = this.data;
    const table = store.nodes;
    const parent = nodes.parents[node] < 0 ? root : created[nodes.parents[node]];
    const matrix = nodes.matrices.subarray(node * 16, node * 16 + 16);
    created[node] = table.create(parent, matrix, { name: nodes.names[node], extras: nodes.extras[node] });
    if (nodes.shapeIndices[node] < 0) return;
    const parts = shapes[nodes.shapeIndices[node]];
    const copies = nodes.copies.get(node);
    // glTF places a skinned mesh by its joints alone.
    const pin = nodes.skins.has(node) ? root : undefined;
    if (!copies) {
      table.makeBlank(
        created[node],
        parts.map(({ mesh }) => this.meshes[mesh]),
        pin,
      );
      return;
    }
    const sets = parts.map(() => {
      const set = table.create(pin ?? created[node], mat4d.identity(), {});
      table.makeSet(set, undefined, copies.length / 16, copies);
      new Instances(store, set);
      return set;
    });
    this.sets.set(node, sets);
  }
}
