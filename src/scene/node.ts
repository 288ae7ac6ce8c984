import { invalid } from '../check.js';
import { DrawlessError } from '../errors.js';
import type { Bounds } from '../geometry/bounds.js';
import { type Transform, toMatrix } from '../geometry/transform.js';
import { ROOT } from './hierarchy.js';
import { Material } from './material.js';
import { Mesh } from './mesh.js';
import type { NodeTable, ObjectId, Part } from './node-table.js';
import { changeStates, type ObjectState, roomForTargets, type StateChanges, stateFrom } from './object-state.js';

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
  id?: ObjectId;
}

/** A node with all below it, or one copy of a set. What picking gives is one. */
export type ObjectRef = SceneNode | { node: SceneNode; copy?: number };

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

  /** Whether it, a node above it or its scene is gone. All else that is asked of it then throws. */
  get isRemoved(): boolean {
    return this.removed || this.store.disposed;
  }

  get name(): string | undefined {
    return this.table.info[this.index].name;
  }

  /** The application's own data: a glTF node's `extras`. */
  get extras(): unknown {
    return this.table.info[this.index].extras;
  }

  /** Your own key for it, which picking gives back. */
  get id(): ObjectId | undefined {
    return this.table.info[this.index].id;
  }

  set id(id: ObjectId | undefined) {
    this.table.info[this.index].id = checkId('id', id);
  }

  /** What was last set on this node, or on one above it. */
  get state(): ObjectState {
    return stateFrom(this.table.stateOf(this.index));
  }

  /** Of all that is drawn at or below this node, at full detail. */
  get stats(): { instances: number; triangles: number } {
    const stats = { instances: 0, triangles: 0 };
    for (const node of this.table.subtree(this.index)) {
      const [first, count] = this.table.instancesOf(node);
      stats.instances += count;
      for (let i = first; i < first + count; i++)
        stats.triangles += this.store.instances.meshOf(i)?.summary.full.triangles ?? 0;
    }
    return stats;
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

  /** This node and those below it that pass the test, depth first. */
  findAll(test: (node: SceneNode) => unknown = () => true): SceneNode[] {
    const { table, index } = this;
    const all: SceneNode[] = [];
    for (let node = index; node !== ROOT; node = table.nextWithin(index, node)) all.push(handleOf(this.store, node));
    return all.filter((node) => test(node));
  }

  /** Changes the parts of the state that are given, for this node and all below it. */
  setState(changes: StateChanges): void {
    this.check();
    changeStates(this.store, changes, Int32Array.of(this.index));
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
    if (!this.isRemoved) this.table.remove(this.index);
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

  /** @internal Objects that the user named, as `changeStates` takes them. */
  static targetsOf(store: SceneStore, objects: ArrayLike<ObjectRef>): Int32Array {
    const count = objects.length;
    const targets = roomForTargets(count);
    for (let i = 0; i < count; i++) {
      const object = objects[i] as SceneNode;
      const isLiveNode = object?.store === store && object.removed === false;
      targets[i] = isLiveNode ? object.index : SceneNode.targetOf(store, object, i);
    }
    return targets;
  }

  private static targetOf(store: SceneStore, object: ObjectRef, i: number): number {
    const { node, copy } = object instanceof SceneNode || !object ? { node: object, copy: undefined } : object;
    if (!(node instanceof SceneNode) || node.store !== store)
      throw invalid(`objects[${i}] must be a node of this scene, or { node, copy }`);
    if (node.removed) throw new DrawlessError('disposed', `objects[${i}] was removed`);
    return copy === undefined ? node.index : ~(store.nodes.firstInstanceOf(node.index) + node.checkCopy(copy));
  }

  /** @internal */
  protected checkCopy(copy: number): number {
    const { nodes } = this.store;
    const count = nodes.isSet(this.index) ? nodes.instanceCountOf(this.index) : 0;
    if (copy >>> 0 === copy && copy < count) return copy;
    throw invalid(`There is no copy ${copy}: the node has ${count}`);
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
  const info = { name, extras, id: checkId('id', options.id) };
  const node = store.nodes.create(SceneNode.indexIn(store, parent), toMatrix(options, scratch), info);
  try {
    return fill(node);
  } catch (error) {
    store.nodes.remove(node);
    throw error;
  }
}

export function checkId<T extends ObjectId | undefined>(name: string, id: T): T {
  if (id === undefined || typeof id === 'string' || typeof id === 'number') return id;
  throw invalid(`${name} must be a string or a number`);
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
