import type { Bounds, Instances, ObjectRef, Scene, SceneNode } from 'drawless';
import { invalid } from './check.js';
import { Emitter } from './emitter.js';

/** A node with all below it, or one copy of a set. */
export interface Selected {
  readonly node: SceneNode;
  readonly copy?: number;
}

/** A set of objects. */
class Index {
  private readonly nodes = new Set<SceneNode>();
  private readonly copies = new Map<SceneNode, Set<number>>();

  has({ node, copy }: Selected): boolean {
    return copy === undefined ? this.nodes.has(node) : (this.copies.get(node)?.has(copy) ?? false);
  }

  /** Whether it is new. */
  add(object: Selected): boolean {
    const { node, copy } = object;
    if (this.has(object)) return false;
    if (copy === undefined) this.nodes.add(node);
    else this.copies.set(node, (this.copies.get(node) ?? new Set<number>()).add(copy));
    return true;
  }
}

function toSelected(object: ObjectRef): Selected {
  if (typeof object !== 'object' || !object) throw invalid(`An object must be a node or { node, copy }, not ${object}`);
  if (!('node' in object)) return { node: object };
  return object.copy === undefined ? { node: object.node } : { node: object.node, copy: object.copy };
}

function isAlive({ node }: Selected): boolean {
  return !node.isRemoved;
}

/** The selected objects of a scene, in the order that they were added. It keeps their `selected` state true. */
export class Selection extends Emitter<{ change: { objects: readonly Selected[] } }> {
  private list: readonly Selected[] = [];
  private index = new Index();

  constructor(readonly scene: Scene) {
    super();
    if (!scene?.setState) throw invalid('Selection takes a scene');
  }

  /** Nodes that were removed from the scene are left out. */
  get objects(): readonly Selected[] {
    if (!this.list.every(isAlive)) this.list = this.list.filter(isAlive);
    return this.list;
  }

  has(object: ObjectRef): boolean {
    const selected = toSelected(object);
    return this.index.has(selected) && isAlive(selected);
  }

  set(objects: Iterable<ObjectRef>): void {
    if (!(Symbol.iterator in Object(objects))) throw invalid('objects must be an array of nodes, or of { node, copy }');
    const index = new Index();
    const list = Array.from(objects, toSelected).filter((object) => index.add(object));
    if (list.length === this.list.length && list.every((object) => this.has(object))) return;
    const old = this.objects;
    // First, since it refuses what is not of this scene; and again last, since an old one can lie within a new one.
    if (list.length > 0) this.scene.setState({ selected: true }, list);
    if (old.length > 0) this.scene.setState({ selected: false }, old);
    if (old.length > 0 && list.length > 0) this.scene.setState({ selected: true }, list);
    [this.list, this.index] = [list, index];
    this.emit('change', { objects: list });
  }

  add(objects: Iterable<ObjectRef>): void {
    this.set([...this.objects, ...objects]);
  }

  toggle(object: ObjectRef): void {
    const { node, copy } = toSelected(object);
    if (this.has(object)) this.set(this.objects.filter((each) => each.node !== node || each.copy !== copy));
    else this.add([object]);
  }

  clear(): void {
    this.set([]);
  }

  /** A box around all that is selected, in the world. With nothing, `min` is above `max`. */
  bounds(): Bounds {
    const all: Bounds = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
    for (const object of this.objects) {
      const { min, max } = boundsOf(object);
      for (let axis = 0; axis < 3; axis++) {
        all.min[axis] = Math.min(all.min[axis], min[axis]);
        all.max[axis] = Math.max(all.max[axis], max[axis]);
      }
    }
    return all;
  }
}

export function boundsOf({ node, copy }: Selected): Bounds {
  return copy === undefined ? node.bounds() : (node as Instances).boundsOf(copy);
}
