import { type Bounds, DrawlessError, type Instances, type ObjectRef, type Scene, type SceneNode } from 'drawless';
import { invalid } from './check.js';
import { Emitter } from './emitter.js';

/** A node with all below it, or one copy of a set. */
export interface Selected {
  readonly node: SceneNode;
  readonly copy?: number;
}

/** The copies of each node, where undefined is the whole node. */
type Index = Map<SceneNode, Set<number | undefined>>;

function toSelected(object: ObjectRef): Selected {
  if (typeof object !== 'object' || !object) throw invalid(`An object must be a node or { node, copy }, not ${object}`);
  if (!('node' in object)) return { node: object };
  return object.copy === undefined ? { node: object.node } : { node: object.node, copy: object.copy };
}

function isAlive({ node }: Selected): boolean {
  try {
    node.name;
    return true;
  } catch (error) {
    if (error instanceof DrawlessError) return false;
    throw error;
  }
}

/** The selected objects of a scene, in the order that they were added. It keeps their `selected` state true. */
export class Selection extends Emitter<{ change: { objects: readonly Selected[] } }> {
  private list: readonly Selected[] = [];
  private index: Index = new Map();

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
    return (this.index.get(selected.node)?.has(selected.copy) ?? false) && isAlive(selected);
  }

  set(objects: Iterable<ObjectRef>): void {
    if (!(Symbol.iterator in Object(objects))) throw invalid('objects must be an array of nodes, or of { node, copy }');
    const index: Index = new Map();
    const list = Array.from(objects, toSelected).filter(({ node, copy }) => {
      const copies = index.get(node) ?? new Set();
      index.set(node, copies);
      return !copies.has(copy) && copies.add(copy);
    });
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
      all.min = all.min.map((value, axis) => Math.min(value, min[axis])) as Bounds['min'];
      all.max = all.max.map((value, axis) => Math.max(value, max[axis])) as Bounds['max'];
    }
    return all;
  }
}

export function boundsOf({ node, copy }: Selected): Bounds {
  return copy === undefined ? node.bounds() : (node as Instances).boundsOf(copy);
}
