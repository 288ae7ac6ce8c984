// From the instances that the GPU found to the objects that users know.

import { ROOT } from './hierarchy.js';
import { handleOf, SceneNode } from './node.js';
import type { ObjectId } from './node-table.js';
import type { SceneStore } from './store.js';

export interface Found {
  node: SceneNode;
  /** Which of a set's copies it is. Other nodes have none. */
  copy: number | undefined;
}

export interface ObjectInfo {
  name: string | undefined;
  extras: unknown;
  id: ObjectId | undefined;
}

/**
 * `instances` are in order, and as the hierarchy had them at `version`: those that have been removed since are left out.
 * It walks the nodes, so that no table need be kept for each of millions of instances.
 */
export function ownersOf(store: SceneStore, instances: number[], version: number): Found[] {
  const { nodes } = store;
  const found: Found[] = [];
  const [lowest, highest] = [instances[0], instances.at(-1) ?? -1];
  for (let node = 0; node < nodes.info.length && highest >= 0; node++) {
    const first = nodes.firstInstanceOf(node);
    const end = first + nodes.instanceCountOf(node);
    if (end <= lowest || first > highest || !nodes.hadInstancesAt(node, version)) continue;
    for (let i = firstFrom(instances, first); instances[i] < end; i++) {
      found.push({ node: handleOf(store, node), copy: nodes.isSet(node) ? instances[i] - first : undefined });
      if (!nodes.isSet(node)) break;
    }
  }
  return found;
}

/** The index of the first that is at least `least`. */
function firstFrom(sorted: number[], least: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < least) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Files often hang a nameless mesh under the node that is the object, so the nearest node that says anything counts. */
export function describe(store: SceneStore, { node, copy }: Found): ObjectInfo {
  const { nodes } = store;
  let index = SceneNode.indexIn(store, node);
  const own = copy === undefined ? undefined : nodes.info[index].ids?.[copy];
  for (; ; index = nodes.parentOf(index)) {
    const { name, extras, id } = nodes.info[index];
    if (index === ROOT || (name ?? extras ?? id) !== undefined) return { name, extras, id: own ?? id };
  }
}
