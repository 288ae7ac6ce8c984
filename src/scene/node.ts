import { checkInteger, checkMatrices, invalid } from '../check.js';
import { DrawlessError } from '../errors.js';
import type { Bounds } from '../geometry/bounds.js';
import { type Transform, toMatrix } from '../geometry/transform.js';
import { Material } from './material.js';
import { Mesh } from './mesh.js';
import { type NodeTable, ROOT } from './node-table.js';
import { ArraySource } from './placing/array-source.js';
import { checkHandle } from './shared.js';
import type { SceneStore } from './store.js';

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
  ) {}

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
  protected get table(): NodeTable {
    this.store.check();
    if (this.removed) throw new DrawlessError('disposed', 'The node was removed');
    return this.store.nodes;
  }
}

/** By default from the first copy to the last. */
export interface InstanceRange {
  first?: number;
  count?: number;
}

/** Many objects in one node, each with its own transform within this node. Made by `scene.addInstances`. */
export class Instances extends SceneNode {
  get count(): number {
    return this.table.instancesOf(this.index)[1];
  }

  /** Places copies from `first` on, with 16 numbers for each: a column-major matrix. */
  setTransforms(matrices: ArrayLike<number>, first = 0): void {
    if (this.table.sources.has(this.index)) throw invalid('These instances are placed by their source: see setSource');
    const room = this.count - checkInteger('first', first, 0, this.count);
    const given = checkMatrices('matrices', matrices).length / 16;
    if (!Number.isInteger(given) || given > room) {
      throw invalid(`matrices must hold 16 numbers for each of at most ${room} copies, and holds ${matrices.length}`);
    }
    this.table.placeInSet(this.index, first, matrices);
  }

  /**
   * Places all copies from an array that stays yours: the next frame sends it to the GPU as it is then, in one copy.
   * Call it again after each change. It is not checked; a matrix that is not finite hides its copy.
   */
  setSource(matrices: Float32Array): void {
    const [first, count] = this.table.instancesOf(this.index);
    if (!(matrices instanceof Float32Array) || matrices.length !== count * 16)
      throw invalid(`A source must be a Float32Array of ${count * 16} numbers, 16 for each copy`);
    this.table.setSource(this.index, new ArraySource(this.store.gpu, first, matrices));
  }

  /** Gives all copies, or a range of them, another mesh. Without a material each keeps the one it has. */
  override setMesh(mesh: Mesh, material?: Material, range: InstanceRange = {}): void {
    this.table.assign(this.index, ...this.checkRange(range), {
      mesh: checkHandle('mesh', mesh, Mesh, this.store),
      material: material && checkMaterial(this.store, material),
    });
  }

  override setMaterial(material: Material, range: InstanceRange = {}): void {
    const part = { material: checkHandle('material', material, Material, this.store) };
    this.table.assign(this.index, ...this.checkRange(range), part);
  }

  private checkRange({ first = 0, count }: InstanceRange): [first: number, count: number] {
    const room = this.count - checkInteger('first', first, 0, this.count);
    return [first, checkInteger('count', count ?? room, 0, room)];
  }
}

/** The one handle of a node, made when it is first asked for. */
export function handleOf(store: SceneStore, node: number): SceneNode {
  const info = store.nodes.info[node];
  info.handle ??= store.nodes.isSet(node) ? new Instances(store, node) : new SceneNode(store, node);
  return info.handle as SceneNode;
}

const defaultMaterials = new WeakMap<SceneStore, Material>();

/** The material that the user named, or else the scene's plain white one. */
export function checkMaterial(store: SceneStore, material: Material | undefined): Material {
  if (material) return checkHandle('material', material, Material, store);
  const plain = defaultMaterials.get(store) ?? new Material(store, {});
  defaultMaterials.set(store, plain);
  return plain;
}
