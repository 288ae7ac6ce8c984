import { mat4d } from 'wgpu-matrix';
import { type Bounds, emptyBounds } from '../geometry/bounds.js';
import { fromOrigin } from '../geometry/origin.js';
import { FIRST_NODES, Hierarchy, ROOT } from './hierarchy.js';
import type { InstanceTable } from './instance-table.js';
import type { Material } from './material.js';
import type { Mesh } from './mesh.js';
import type { InstanceSource } from './placing/source.js';
import type { Space, Spaces } from './spaces.js';
import type { PackedState, StateTable } from './state-table.js';

const IDENTITIES = Float32Array.from({ length: 256 * 16 }, (_, i) => Number((i % 16) % 5 === 0));

const IDENTITY = mat4d.identity<Float64Array>();
const ZEROS = new Float32Array(IDENTITIES.length);

export interface Part {
  mesh: Mesh;
  material: Material;
}

/** An application's own key for an object. */
export type ObjectId = string | number;

/** What is known of a node besides its place. Most nodes of a large model never need a handle. */
export interface NodeInfo {
  name?: string;
  extras?: unknown;
  id?: ObjectId;
  /** One for each copy of a set. */
  ids?: ArrayLike<ObjectId>;
  handle?: { invalidate(): void };
}

/** A node that the user may since have removed, and whose index may be another's by now. */
export interface HeldNode {
  node: number;
  info: NodeInfo;
}

/** The nodes, with their transforms and what they draw. Arguments are not checked here. */
export class NodeTable extends Hierarchy {
  readonly info: NodeInfo[] = [{}];
  /** What places each set whose matrices the scene does not hold. */
  readonly sources = new Map<number, InstanceSource>();
  private matrices = new Float64Array(FIRST_NODES * 16);
  /** For a node whose parts its own matrix does not place, the node at whose origin they are. */
  private readonly pins = new Map<number, number>();
  private readonly removers = new Map<number, (() => void)[]>();
  private readonly freeNodes: number[] = [];
  /** Only nodes with something inside them have a space. */
  private readonly spaceByNode = new Map<number, Space>();

  constructor(
    private readonly instances: InstanceTable,
    private readonly spaces: Spaces,
    private readonly states: StateTable,
  ) {
    super();
    this.spaceByNode.set(ROOT, spaces.world);
  }

  create(parent: number, matrix: Float64Array, info: NodeInfo): number {
    const node = this.freeNodes.pop() ?? this.info.length;
    if (node * 16 >= this.matrices.length) this.grow();
    this.info[node] = info;
    this.matrices.set(matrix, node * 16);
    this.link(node, parent);
    this.states.give(this.links, node, this.stateOf(parent));
    return node;
  }

  /** A node at the world's origin that is nobody's child, so that no walk of the scene finds it until `attach`. */
  createLoose(): number {
    const node = this.create(ROOT, mat4d.identity(), {});
    this.loosen(node);
    return node;
  }

  attach(loose: number, parent: number): void {
    this.link(loose, parent);
    if (parent !== ROOT) this.moved(loose);
  }

  /** Removes a node and all below it. */
  remove(top: number): void {
    this.unlink(top);
    const removers: (() => void)[] = [];
    for (const node of this.subtree(top)) {
      removers.push(...(this.removers.get(node) ?? []));
      this.removers.delete(node);
      this.pins.delete(node);
      this.instances.free(...this.instancesOf(node));
      const space = this.spaceByNode.get(node);
      if (space) this.spaces.remove(space);
      this.spaceByNode.delete(node);
      this.sources.get(node)?.dispose();
      this.sources.delete(node);
      this.forget(node);
      this.info[node].handle?.invalidate();
      this.info[node] = {};
      this.freeNodes.push(node);
    }
    for (const run of removers) run();
  }

  hold(node: number): HeldNode {
    return { node, info: this.info[node] };
  }

  lives({ node, info }: HeldNode): boolean {
    return this.info[node] === info;
  }

  /** `run` is called after the node is removed. */
  onRemove(node: number, run: () => void): void {
    this.removers.set(node, [run, ...(this.removers.get(node) ?? [])]);
  }

  /** Has the anchor at `driver`, which the GPU writes, place the node and all below it. 0 gives it back. */
  drive(node: number, driver: number): void {
    this.spaces.drive(this.spaceOf(node), driver);
    if (this.pins.has(node)) return;
    this.pins.set(node, node);
    this.placeParts(node);
  }

  stateOf(node: number): PackedState {
    return this.states.ofNode(this.links, node);
  }

  /** A view of the node's matrix, good until the next `create`. */
  matrixOf(node: number): Float64Array {
    return this.matrices.subarray(node * 16, node * 16 + 16);
  }

  worldMatrixOf(node: number): Float64Array {
    const parent = this.spaceOf(this.parentOf(node));
    this.spaces.update();
    return mat4d.multiply(parent.worldFromLocal, this.matrixOf(node));
  }

  bounds(top: number): Bounds {
    this.spaces.update();
    const bounds = emptyBounds();
    let node = top;
    do {
      const given = this.isSet(node) ? this.sources.get(node)?.matrices : undefined;
      this.instances.includeIn(bounds, this.firstInstanceOf(node), this.instanceCountOf(node), given);
      node = this.nextWithin(top, node);
    } while (node !== ROOT);
    return bounds;
  }

  /** The nodes that draw a mesh. It looks at every instance. */
  usersOf(mesh: Mesh): number[] {
    return this.subtree(ROOT).filter((node) => {
      const [first, count] = this.instancesOf(node);
      for (let i = first; i < first + count; i++) if (this.instances.meshOf(i) === mesh) return true;
      return false;
    });
  }

  boundsOfCopy(node: number, copy: number): Bounds {
    this.spaces.update();
    const bounds = emptyBounds();
    const given = this.sources.get(node)?.matrices?.subarray(copy * 16);
    this.instances.includeIn(bounds, this.firstInstanceOf(node) + copy, 1, given);
    return bounds;
  }

  setMatrix(node: number, matrix: Float64Array): void {
    if (matrix.every((value, i) => value === this.matrices[node * 16 + i])) return;
    this.matrices.set(matrix, node * 16);
    this.moved(node);
  }

  setParent(node: number, parent: number): void {
    this.unlink(node);
    this.link(node, parent);
    this.moved(node);
  }

  /** Makes the node one object of the given parts, in place of what it drew. */
  setParts(node: number, parts: readonly Part[]): void {
    if (this.pins.get(node) !== node) this.pins.delete(node);
    const old = this.instancesOf(node);
    const first = this.giveInstances(node, parts.length);
    for (const [i, { mesh, material }] of parts.entries()) this.instances.assign(first + i, 1, mesh, material);
    this.placeParts(node);
    this.instances.free(...old);
  }

  /** Gives a new node parts that draw nothing until they are assigned these meshes. They can be pinned to a node above. */
  makeBlank(node: number, meshes: readonly Mesh[], pin?: number): void {
    if (pin !== undefined) this.pins.set(node, pin);
    this.giveInstances(node, meshes.length);
    this.placeParts(node, meshes);
  }

  /** Makes a new node a set of `count` copies, at its origin unless `matrices` places them. Without a part it is blank. */
  makeSet(node: number, part: Part | undefined, count: number, matrices?: ArrayLike<number>): void {
    const first = this.giveInstances(node, count, true);
    // The copies have a space of their own, which tells them from the parts of the node's children.
    const space = this.spaceOf(node);
    space.copies = Object.assign(this.spaces.create(space, mat4d.identity()), { firstInstance: first });
    if (part) this.instances.assign(first, count, part.mesh, part.material);
    if (matrices) this.placeInSet(node, 0, matrices);
    else this.fill(node, IDENTITIES);
  }

  setSource(node: number, source: InstanceSource): void {
    // The GPU writes transforms from the node's origin, so that must be every record's anchor. Until then they hide.
    this.fill(node, ZEROS);
    this.sources.get(node)?.dispose();
    this.sources.set(node, source);
  }

  /** Changes what some of a node's instances draw. A part that is left out stays. */
  assign(node: number, offset: number, count: number, { mesh, material }: Partial<Part>): void {
    const { instances } = this;
    const first = this.instancesOf(node)[0] + offset;
    if (mesh && material) instances.assign(first, count, mesh, material);
    for (let i = first; i < first + count && !(mesh && material); i++) {
      instances.assign(i, 1, mesh ?? (instances.meshOf(i) as Mesh), material ?? (instances.materialOf(i) as Material));
    }
    // The records are uploaded whole, over what a source wrote.
    this.sources.get(node)?.invalidate();
  }

  private fill(node: number, matrices: Float32Array): void {
    const [, count] = this.instancesOf(node);
    for (let done = 0; done < count; done += matrices.length / 16)
      this.placeInSet(node, done, matrices.subarray(0, (count - done) * 16));
  }

  placeInSet(node: number, offset: number, matrices: ArrayLike<number>): void {
    const [first] = this.instancesOf(node);
    this.instances.place(first + offset, this.spaceOf(node).copies as Space, matrices);
  }

  placeListed(node: number, list: ArrayLike<number>, matrices: ArrayLike<number>): void {
    this.instances.placeListed(...this.instancesOf(node), list, this.spaceOf(node).copies as Space, matrices);
  }

  private giveInstances(node: number, count: number, isSet = false): number {
    const first = this.instances.allocate(count);
    const state = this.stateOf(node);
    this.noteInstances(node, first, count, isSet);
    this.states.give(this.links, node, state);
    return first;
  }

  private moved(node: number): void {
    if (!this.isSet(node)) this.placeParts(node);
    const space = this.spaceByNode.get(node);
    if (space) this.spaces.move(space, this.spaceOf(this.parentOf(node)), this.matrixOf(node));
  }

  /** Blank parts need to be told their `meshes`. */
  placeParts(node: number, meshes?: readonly Mesh[]): void {
    const [first, count] = this.instancesOf(node);
    if (count === 0) return;
    const pin = this.pins.get(node);
    const space = this.spaceOf(pin ?? this.parentOf(node));
    const matrix = pin === undefined ? this.matrixOf(node) : IDENTITY;
    for (let i = 0; i < count; i++) {
      const mesh = meshes?.[i] ?? this.instances.meshOf(first + i);
      this.instances.place(first + i, space, fromOrigin(matrix, mesh?.origin));
    }
  }

  spaceOf(node: number): Space {
    const missing: number[] = [];
    let above = node;
    for (; !this.spaceByNode.has(above); above = this.parentOf(above)) missing.push(above);
    let space = this.spaceByNode.get(above) as Space;
    for (const below of missing.reverse()) {
      space = this.spaces.create(space, this.matrixOf(below));
      this.spaceByNode.set(below, space);
    }
    return space;
  }

  protected override grow(): void {
    const { matrices } = this;
    super.grow();
    this.matrices = new Float64Array(matrices.length * 2);
    this.matrices.set(matrices);
  }
}
