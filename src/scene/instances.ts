import { checkInteger, checkMatrices, checkNumbers, invalid } from '../check.js';
import type { Bounds } from '../geometry/bounds.js';
import { checkBuffer, checkCount, type GpuCount, isBuffer, type ShaderInputs } from './code/inputs.js';
import { Material } from './material.js';
import { Mesh } from './mesh.js';
import { addNode, checkId, checkMaterial, type NodeOptions, partOf, SceneNode } from './node.js';
import type { ObjectId } from './node-table.js';
import { changeStates, type ObjectState, roomForTargets, type StateChanges, stateFrom } from './object-state.js';
import { CodeSource, type PlacingCode } from './placing/code-source.js';
import { Follower } from './placing/follower.js';
import { MatrixSource } from './placing/matrix-source.js';
import { checkHandle } from './shared.js';
import type { SceneStore } from './store.js';

/** By default from the first copy to the last. */
export interface InstanceRange {
  first?: number;
  count?: number;
}

/** The first of the copies in a row that an array is for, or a list of them. */
export type Which = number | ArrayLike<number>;

/** What can place a set on the GPU. An array or a buffer holds a column-major 4x4 matrix of floats for each copy. */
export type InstancesSource = Float32Array | GPUBuffer | { transforms: GPUBuffer; countFrom?: GpuCount } | PlacingCode;

export interface InstancesOptions extends NodeOptions, Partial<PlacingCode> {
  mesh: Mesh;
  count: number;
  /** Sixteen numbers for each copy. Without them, all start at the node's origin. A buffer is read in every frame. */
  transforms?: ArrayLike<number> | GPUBuffer;
  /** Three numbers for each copy; see `setColors`. */
  colors?: ArrayLike<number>;
  /** Your own key for each copy, which picking gives back. */
  ids?: ArrayLike<ObjectId>;
}

/** Many objects in one node, each with its own transform within it. Made by `scene.addInstances`. */
export class Instances extends SceneNode {
  get count(): number {
    return this.table.instancesOf(this.index)[1];
  }

  /** Places copies, with 16 numbers for each: a column-major matrix. */
  setTransforms(matrices: ArrayLike<number>, which: Which = 0): void {
    const { table, index } = this;
    if (table.sources.has(index)) throw invalid('These instances are placed by their source: see setSource');
    this.checkWhich('matrices', checkMatrices('matrices', matrices).length, 16, which);
    if (typeof which === 'number') table.placeInSet(index, which, matrices);
    else table.placeListed(index, which, matrices);
  }

  /** Tints copies, with 3 numbers for each: linear RGB, which multiplies base colour and emission and can pass 1. */
  setColors(colors: ArrayLike<number>, which: Which = 0): void {
    const { table, index } = this;
    const source = table.sources.get(index);
    if (source instanceof CodeSource || source instanceof Follower)
      throw invalid("These instances' colours come from their compute function");
    this.checkWhich('colors', checkNumbers('colors', colors).length, 3, which);
    const [first] = table.instancesOf(index);
    for (let i = 0; i < colors.length / 3; i++)
      this.store.instances.tint(first + (typeof which === 'number' ? which + i : which[i]), colors, i * 3);
    source?.invalidate();
  }

  /** With `copies`, an index or a list of them, it changes those alone. */
  override setState(changes: StateChanges, copies?: number | ArrayLike<number>): void {
    this.check();
    if (copies === undefined) {
      super.setState(changes);
      return;
    }
    const list = typeof copies === 'number' ? [copies] : copies;
    if (typeof list?.length !== 'number') throw invalid('copies must be an index or an array of them');
    const targets = roomForTargets(list.length);
    const [first, count] = this.table.instancesOf(this.index);
    for (let i = 0; i < targets.length; i++) {
      const copy = list[i];
      targets[i] = ~(first + (copy >>> 0 === copy && copy < count ? copy : this.checkCopy(copy)));
    }
    changeStates(this.store, changes, targets);
  }

  /** A world-space box around one copy. */
  boundsOf(copy: number): Bounds {
    return this.table.boundsOfCopy(this.index, this.checkCopy(copy));
  }

  stateOf(copy: number): ObjectState {
    return stateFrom(this.store.states.ofInstance(this.table.firstInstanceOf(this.index) + this.checkCopy(copy)));
  }

  /**
   * Has the GPU place all copies. Code and buffers are read in every frame. An array stays yours, and is not checked:
   * the next frame sends it as it is then, in one copy, so call again after each change.
   */
  setSource(given: InstancesSource): void {
    const { table, index, store } = this;
    const [first, count] = table.instancesOf(index);
    if (Object(given).compute !== undefined) {
      table.setSource(index, new CodeSource(store, first, count, given as PlacingCode));
      return;
    }
    const { transforms, countFrom } =
      isBuffer(given) || ArrayBuffer.isView(given) ? { transforms: given } : Object(given);
    if (isBuffer(transforms)) checkBuffer(store.gpu, 'transforms', transforms, 'STORAGE', Math.max(count, 1) * 64);
    else if (!(transforms instanceof Float32Array) || transforms.length !== count * 16)
      throw invalid(`A source must be code, a GPUBuffer, or a Float32Array of ${count * 16} numbers, 16 for each copy`);
    const counted = checkCount(store.gpu, countFrom);
    const old = table.sources.get(index);
    const source = old instanceof MatrixSource ? old : new MatrixSource(store, first, count);
    source.use(transforms, counted);
    if (source !== old) table.setSource(index, source);
  }

  /** Changes the params and buffers of the compute function that are given. */
  setInputs(inputs: ShaderInputs): void {
    const source = this.table.sources.get(this.index);
    if (!(source instanceof CodeSource)) throw invalid('These instances have no compute function');
    source.user.setInputs(inputs);
  }

  /** Gives all copies, or a range of them, another mesh. Without a material each keeps the one it has. */
  override setMesh(mesh: Mesh, material?: Material, range: InstanceRange = {}): void {
    this.table.assign(this.index, ...checkRange(range, this.count), {
      mesh: checkHandle('mesh', mesh, Mesh, this.store).checkForSet(),
      material: material && checkMaterial(this.store, material),
    });
  }

  override setMaterial(material: Material, range: InstanceRange = {}): void {
    const part = { material: checkHandle('material', material, Material, this.store) };
    this.table.assign(this.index, ...checkRange(range, this.count), part);
  }

  /** @internal Call after the leader has got its source. */
  follow(leader: Instances): void {
    const { table } = this;
    const [leadersFirst] = table.instancesOf(leader.index);
    table.setSource(this.index, new Follower(this.store, ...table.instancesOf(this.index), leadersFirst));
  }

  /** @internal */
  pose(address: number, stride: number): void {
    this.store.instances.pose(...this.table.instancesOf(this.index), address, stride);
  }

  private checkWhich(name: string, length: number, width: number, which: Which): void {
    const { count } = this;
    const isList = typeof which !== 'number';
    const room = isList ? checkNumbers('which', which).length : count - checkInteger('first', which, 0, count);
    if (length % width !== 0 || length / width > room || (isList && length / width < room))
      throw invalid(
        `${name} must hold ${width} numbers for each of ${isList ? '' : 'at most '}${room} copies, and holds ${length}`,
      );
    for (let i = 0; isList && i < room; i++)
      if (which[i] >>> 0 !== which[i] || which[i] >= count)
        throw invalid(`which[${i}] is ${which[i]}, and there are ${count} copies`);
  }
}

export function addInstances(store: SceneStore, options: InstancesOptions): Instances {
  const { count, transforms, colors, compute, countFrom } = options;
  const part = partOf(store, options);
  checkInteger('count', count, 0);
  const matrices = isBuffer(transforms) ? undefined : transforms && checkMatrices('transforms', transforms, count * 16);
  if (compute !== undefined && transforms) throw invalid('Give compute or transforms, and not both');
  const source = compute !== undefined ? options : transforms && !matrices && { transforms, countFrom };
  if (!source && (countFrom || options.params || options.buffers || options.state))
    throw invalid('params, buffers, state and countFrom are for instances that the GPU places');
  const ids = options.ids && Array.from(options.ids, (id) => checkId('Each of ids', id));
  if (ids && ids.length !== count)
    throw invalid(`ids must hold one for each of ${count} copies, and holds ${ids.length}`);
  return addNode(store, options, (node) => {
    store.nodes.info[node].ids = ids;
    store.nodes.makeSet(node, part, count, matrices);
    const set = new Instances(store, node);
    if (source) set.setSource(source as InstancesSource);
    if (colors) set.setColors(colors);
    return set;
  });
}

export function checkRange({ first = 0, count }: InstanceRange, total: number): [first: number, count: number] {
  const room = total - checkInteger('first', first, 0, total);
  return [first, checkInteger('count', count ?? room, 0, room)];
}
