import { mat4d } from 'wgpu-matrix';
import type { HeldNode } from '../node-table.js';
import type { Space } from '../spaces.js';
import type { SceneStore } from '../store.js';
import type { Rig } from './rig.js';
import { type PosedPart, Troupe } from './troupe.js';

/** `count` instances from `offset` on, of the scene's node `drawnBy`, are of this part. */
export type DrawnPosedPart = PosedPart & { drawnBy: number; offset: number; count: number };

/** Ties a model's own nodes to a troupe of one. */
export class ModelPose {
  readonly troupe: Troupe;
  private readonly store: SceneStore;
  private readonly moving: HeldNode[];
  private readonly posed: HeldNode[];
  /** While it drives the moving nodes, the anchors in their parents that they are linked to. */
  private links: number[] = [];
  /** And the spaces that hold the rig's `offsets`. */
  private readonly shifted: Space[] = [];

  /** `created` has the scene's node for each of the model's. */
  constructor(
    private readonly rig: Rig,
    root: number,
    created: Int32Array,
    parts: DrawnPosedPart[],
  ) {
    const { nodes, instances } = rig.store;
    this.store = rig.store;
    this.troupe = new Troupe(rig, parts, 1);
    this.moving = rig.moving.map((node) => nodes.hold(created[node]));
    this.posed = parts.map(({ drawnBy }) => nodes.hold(drawnBy));
    for (const [i, { drawnBy, offset, count }] of parts.entries())
      instances.pose(nodes.instancesOf(drawnBy)[0] + offset, count, this.troupe.posedMeshOf(i), 0);
    nodes.onRemove(root, () => this.dispose());
  }

  /** While it drives them, the moving nodes are where the GPU puts them, and otherwise where the CPU does. */
  drive(isOn: boolean): void {
    const { nodes, spaces } = this.store;
    const old = this.links;
    this.links = [];
    for (const space of this.shifted.splice(0)) spaces.remove(space);
    for (const [i, held] of this.moving.entries()) {
      if (!nodes.lives(held)) continue;
      const parent = isOn ? spaces.anchorFor(this.spaceAbove(i), 0, 0, 0) : undefined;
      if (parent) {
        parent.users++;
        this.links.push(parent.address);
      }
      nodes.drive(held.node, parent ? this.troupe.link(i, parent.address) : 0);
    }
    for (const address of old) spaces.release(address);
  }

  private spaceAbove(index: number): Space {
    const { nodes, spaces } = this.store;
    const parent = nodes.spaceOf(nodes.parentOf(this.moving[index].node));
    const offset = this.rig.offsets.get(index);
    if (!offset) return parent;
    const space = spaces.create(parent, mat4d.translation(offset));
    this.shifted.push(space);
    return space;
  }

  /** Nodes that were moved out of the model outlive it, but for those that still draw one of its poses. */
  private dispose(): void {
    const { nodes, instances } = this.store;
    this.drive(false);
    for (const held of this.posed)
      if (nodes.lives(held) && instances.hasPosed(...nodes.instancesOf(held.node))) nodes.remove(held.node);
    this.troupe.dispose();
  }
}
