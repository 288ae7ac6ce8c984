/** The node that all others hang from. In a child or sibling link it means "none". */
export const ROOT = 0;

// A node's words in `links`.
const PARENT = 0;
const FIRST_CHILD = 1;
const LAST_CHILD = 2;
const NEXT = 3;
const PREVIOUS = 4;
const FIRST_INSTANCE = 5;
const INSTANCE_COUNT = 6;
/** 1 where each instance has its own transform within the node; 0 where they are the parts of one object. */
const IS_SET = 7;
/** The table's `version` when it got its instances. */
const GIVEN_AT = 8;
const STRIDE = 9;
/** For a loop that cannot afford a call for each node. */
export const LINK_WORDS = { PARENT, FIRST_CHILD, NEXT, FIRST_INSTANCE, INSTANCE_COUNT, STRIDE };

/** How many nodes there is room for at first. */
export const FIRST_NODES = 64;

/** The tree of nodes, and the instances that each has, in one flat array. Nodes are known by their index. */
export class Hierarchy {
  /** Counts the times that a node has got instances, and wraps. */
  version = 0;
  links = new Int32Array(FIRST_NODES * STRIDE);

  parentOf(node: number): number {
    return this.links[node * STRIDE + PARENT];
  }

  childrenOf(node: number, into: number[] = []): number[] {
    const { links } = this;
    for (let child = links[node * STRIDE + FIRST_CHILD]; child; child = links[child * STRIDE + NEXT]) into.push(child);
    return into;
  }

  /** A node and all below it, parents first. */
  subtree(top: number): number[] {
    const nodes = [top];
    for (const node of nodes) this.childrenOf(node, nodes);
    return nodes;
  }

  /** The node after this one in a walk of the tree under `top`, depth first; or `ROOT` at its end. */
  nextWithin(top: number, node: number): number {
    const { links } = this;
    let next = links[node * STRIDE + FIRST_CHILD];
    for (let at = node; !next && at !== top; at = links[at * STRIDE + PARENT]) next = links[at * STRIDE + NEXT];
    return next;
  }

  firstInstanceOf(node: number): number {
    return this.links[node * STRIDE + FIRST_INSTANCE];
  }

  instanceCountOf(node: number): number {
    return this.links[node * STRIDE + INSTANCE_COUNT];
  }

  instancesOf(node: number): [first: number, count: number] {
    return [this.firstInstanceOf(node), this.instanceCountOf(node)];
  }

  /** Whether a node had the instances that it has now at an earlier `version`. */
  hadInstancesAt(node: number, version: number): boolean {
    return ((version - this.links[node * STRIDE + GIVEN_AT]) | 0) >= 0;
  }

  isSet(node: number): boolean {
    return this.links[node * STRIDE + IS_SET] === 1;
  }

  protected noteInstances(node: number, first: number, count: number, isSet: boolean): void {
    const { links } = this;
    this.version = (this.version + 1) | 0;
    links[node * STRIDE + FIRST_INSTANCE] = first;
    links[node * STRIDE + INSTANCE_COUNT] = count;
    links[node * STRIDE + IS_SET] = Number(isSet);
    links[node * STRIDE + GIVEN_AT] = this.version;
  }

  protected link(node: number, parent: number): void {
    const { links } = this;
    const last = links[parent * STRIDE + LAST_CHILD];
    links[node * STRIDE + PARENT] = parent;
    links[node * STRIDE + PREVIOUS] = last;
    links[node * STRIDE + NEXT] = 0;
    links[last ? last * STRIDE + NEXT : parent * STRIDE + FIRST_CHILD] = node;
    links[parent * STRIDE + LAST_CHILD] = node;
  }

  protected unlink(node: number): void {
    const { links } = this;
    const parent = this.parentOf(node);
    const previous = links[node * STRIDE + PREVIOUS];
    const next = links[node * STRIDE + NEXT];
    links[previous ? previous * STRIDE + NEXT : parent * STRIDE + FIRST_CHILD] = next;
    links[next ? next * STRIDE + PREVIOUS : parent * STRIDE + LAST_CHILD] = previous;
  }

  /** Takes a node from its parent's children, such that `unlink` does no harm. */
  protected loosen(node: number): void {
    this.unlink(node);
    this.links[node * STRIDE + PREVIOUS] = node;
    this.links[node * STRIDE + NEXT] = node;
  }

  protected forget(node: number): void {
    this.links.fill(0, node * STRIDE, (node + 1) * STRIDE);
  }

  protected grow(): void {
    const { links } = this;
    this.links = new Int32Array(links.length * 2);
    this.links.set(links);
  }
}
