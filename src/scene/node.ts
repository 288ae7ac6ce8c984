import { invalid } from '../check.js';
import { DrawlessError } from '../errors.js';
import type { Bounds } from '../geometry/bounds.js';
import { type Transform, toMatrix } from '../geometry/transform.js';
import { Material } from './material.js';
import { Mesh } from './mesh.js';
import { type NodeTable, type Part, ROOT } from './node-table.js';

import { checkHandle } from './shared.js';
import type { SceneStore } from './store.js';

export interface NodeOptions extends Transform {
  /** Without a mesh the node is a group. */
  mesh?: Mesh;
  /** Default plain white. */
  material?: Material;
  parent?: SceneNode;
  name?: string;
  extras?: unknown;
}

const scratch = new Float64Array(16);

/** A place in the scene's hierarchy, and whatever is drawn there. Made by `scene.add`, or by loading a model. */
export class SceneNode {
  private removed = false;

  /** @internal */
  constructor(
    /** @internal */
    protected readonly store: SceneStore,
    /** @internal */
    protected readonly index: number,
  ) {
    store.nodes.info[index].handle = this;
  }

  get name(): string | undefined {
    return this.table.info[this.index].name;
  }

  /** The application's own data: a glTF node's `extras`. */
  get extras(): unknown {
    return this.table.info[this.index].extras;
  }

  /** Undefined at the top of the scene. */
  get parent(): SceneNode | undefined {
    const parent = this.table.parentOf(this.index);
    return parent === ROOT ? undefined : handleOf(this.store, parent);
  }

  get children(): SceneNode[] {
    return this.table.childrenOf(this.index).map((child) => handleOf(this.store, child));
  }

  /** A copy of the transform within the parent. */
  get matrix(): Float64Array {
    return this.table.matrixOf(this.index).slice();
  }

  get worldMatrix(): Float64Array {
    return this.table.worldMatrixOf(this.index);
  }

  /** The first node with this name, at or below this one. */
  find(name: string): SceneNode | undefined {
    const { table } = this;
    const found = table.subtree(this.index).find((node) => table.info[node].name === name);
    return found === undefined ? undefined : handleOf(this.store, found);
  }

  /** A world-space box around all that is drawn at or below this node. */
  bounds(): Bounds {
    return this.table.bounds(this.index);
  }

  /** Replaces the whole transform: a part that is left out goes back to its default. */
  setTransform(transform: Transform): void {
    this.table.setMatrix(this.index, toMatrix(transform, scratch));
  }

  /** Keeps the transform within the parent. Undefined is the top of the scene. */
  setParent(parent: SceneNode | undefined): void {
    const { table } = this;
    const target = SceneNode.indexIn(this.store, parent);
    for (let node = target; node !== ROOT; node = table.parentOf(node)) {
      if (node === this.index) throw invalid('A node cannot be put under itself');
    }
    table.setParent(this.index, target);
  }

  /** Draws `mesh` in place of what this node drew. Without a material it keeps the one it has. */
  setMesh(mesh: Mesh, material?: Material): void {
    const { table, store } = this;
    const [first, count] = table.instancesOf(this.index);
    const kept = count > 0 && !material ? store.instances.materialOf(first) : undefined;
    const part = { mesh: checkHandle('mesh', mesh, Mesh, store), material: kept ?? checkMaterial(store, material) };
    table.setParts(this.index, [part]);
  }

  /** Gives all that this node draws one material. Its children keep theirs. */
  setMaterial(material: Material): void {
    const [, count] = this.table.instancesOf(this.index);
    this.table.assign(this.index, 0, count, { material: checkHandle('material', material, Material, this.store) });
  }

  /** Removes this node and all below it. Removing it again does nothing. */
  remove(): void {
    if (!this.removed && !this.store.disposed) this.table.remove(this.index);
  }

  /** @internal */
  onRemove(run: () => void): void {
    this.table.onRemove(this.index, run);
  }

  /** @internal */
  invalidate(): void {
    this.removed = true;
  }

  /** @internal The index of a parent that the user named. */
  static indexIn(store: SceneStore, node: SceneNode | undefined): number {
    if (!node) return ROOT;
    if (!(node instanceof SceneNode) || node.table !== store.nodes)
      throw invalid('parent must be a node of this scene');
    return node.index;
  }

  /** @internal */
  protected check(): void {
    this.store.check();
    if (this.removed) throw new DrawlessError('disposed', 'The node was removed');
  }

  /** @internal */
  protected get table(): NodeTable {
    this.check();
    return this.store.nodes;
  }
}

/** The one handle of a node, made when it is first asked for. A set has its own from the start. */
export function handleOf(store: SceneStore, node: number): SceneNode {
  return (store.nodes.info[node].handle as SceneNode | undefined) ?? new SceneNode(store, node);
}

/** Makes a node. If `fill`, which gives its handle, throws, nothing is left of it. */
export function addNode<T>(store: SceneStore, options: NodeOptions, fill: (node: number) => T): T {
  store.check();
  const { name, extras, parent } = options;
  const node = store.nodes.create(SceneNode.indexIn(store, parent), toMatrix(options, scratch), { name, extras });
  try {
    return fill(node);
  } catch (error) {
    store.nodes.remove(node);
    throw error;
  }
}

export function partOf(store: SceneStore, { mesh, material }: NodeOptions): Part {
  return { mesh: checkHandle('mesh', mesh, Mesh, store), material: checkMaterial(store, material) };
}

const defaultMaterials = new WeakMap<SceneStore, Material>();

/** The material that the user named, or else the scene's plain white one. */
export function checkMaterial(store: SceneStore, material: Material | undefined): Material {
  if (material) return checkHandle('material', material, Material, store);
  const plain = defaultMaterials.get(store) ?? new Material(store, {});
  defaultMaterials.set(store, plain);
  return plain;
}
