/** The node that all others hang from. In a child or sibling link it means "none". */
export const ROOT = 0;

/** How many nodes there is room for at first. */
export const FIRST_NODES = 64;

function linksFor(nodes: number) {
  const words = () => new Int32Array(nodes);
  return {
    parent: words(),
    firstChild: words(),
    lastChild: words(),
    next: words(),
    previous: words(),
    firstInstance: words(),
    instanceCount: words(),
    /** 1 where each instance has its own transform within the node; 0 where they are the parts of one object. */
    isSet: words(),
    /** The hierarchy's `version` when it got its instances. */
    givenAt: words(),
  };
}

/** An array for each word of a node, so that a walk reads only those that it needs. */
export type Links = ReturnType<typeof linksFor>;

/** The node after this one in a walk of the tree under `top`, depth first; or `ROOT` at its end. */
export function nextWithin({ firstChild, next, parent }: Links, top: number, node: number): number {
  let found = firstChild[node];
  for (let at = node; found === 0 && at !== top; at = parent[at]) {
    found = next[at];
    if (found !== 0) break;
  }
  return found;
}

/** The tree of nodes, and the instances that each has. Nodes are known by their index. */
export class Hierarchy {
  /** Counts the times that a node has got instances, and wraps. */
  version = 0;
  links = linksFor(FIRST_NODES);

  parentOf(node: number): number {
    return this.links.parent[node];
  }

  childrenOf(node: number, into: number[] = []): number[] {
    const { firstChild, next } = this.links;
    for (let child = firstChild[node]; child; child = next[child]) into.push(child);
    return into;
  }

  /** A node and all below it, parents first. */
  subtree(top: number): number[] {
    const nodes = [top];
    for (const node of nodes) this.childrenOf(node, nodes);
    return nodes;
  }

  nextWithin(top: number, node: number): number {
    return nextWithin(this.links, top, node);
  }

  firstInstanceOf(node: number): number {
    return this.links.firstInstance[node];
  }

  instanceCountOf(node: number): number {
    return this.links.instanceCount[node];
  }

  instancesOf(node: number): [first: number, count: number] {
    return [this.firstInstanceOf(node), this.instanceCountOf(node)];
  }

  /** Whether a node had the instances that it has now at an earlier `version`. */
  hadInstancesAt(node: number, version: number): boolean {
    return ((version - this.links.givenAt[node]) | 0) >= 0;
  }

  isSet(node: number): boolean {
    return this.links.isSet[node] === 1;
  }

  protected noteInstances(node: number, first: number, count: number, isSet: boolean): void {
    const { links } = this;
    this.version = (this.version + 1) | 0;
    links.firstInstance[node] = first;
    links.instanceCount[node] = count;
    links.isSet[node] = Number(isSet);
    links.givenAt[node] = this.version;
  }

  protected link(node: number, parent: number): void {
    const { links } = this;
    const last = links.lastChild[parent];
    links.parent[node] = parent;
    links.previous[node] = last;
    links.next[node] = 0;
    if (last) links.next[last] = node;
    else links.firstChild[parent] = node;
    links.lastChild[parent] = node;
  }

  protected unlink(node: number): void {
    const { links } = this;
    const [parent, previous, next] = [links.parent[node], links.previous[node], links.next[node]];
    if (previous) links.next[previous] = next;
    else links.firstChild[parent] = next;
    if (next) links.previous[next] = previous;
    else links.lastChild[parent] = previous;
  }

  /** Takes a node from its parent's children, such that `unlink` does no harm. */
  protected loosen(node: number): void {
    this.unlink(node);
    this.links.previous[node] = node;
    this.links.next[node] = node;
  }

  /** `link` and `noteInstances` set the rest again. */
  protected forget(node: number): void {
    this.noteInstances(node, 0, 0, false);
    this.links.firstChild[node] = 0;
    this.links.lastChild[node] = 0;
  }

  protected grow(): void {
    const old = this.links;
    this.links = linksFor(old.parent.length * 2);
    for (const name of Object.keys(old) as (keyof Links)[]) this.links[name].set(old[name]);
  }
}
