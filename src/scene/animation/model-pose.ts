import type { NodeTable } from '../node-table.js';
import type { Rig } from './rig.js';
import { type PosedPart, Troupe } from './troupe.js';

/** A node of the scene's, which the user may since have removed. */
interface Held {
  node: number;
  info: object;
}

/** Ties a model's own nodes to a troupe of one. */
export class ModelPose {
  readonly troupe: Troupe;
  private readonly table: NodeTable;
  private readonly moving: Held[];
  private readonly posed: Held[];
  private isDriving = false;

  /** `created` has the scene's node for each of the model's. A part's `drawnBy` is the node that holds its instances. */
  constructor(
    rig: Rig,
    root: number,
    created: Int32Array,
    parts: (PosedPart & { drawnBy: number; offset: number; count: number })[],
  ) {
    const { nodes: table, instances, spaces } = rig.store;
    const hold = (node: number) => ({ node, info: table.info[node] });
    const anchor = spaces.anchorFor(table.spaceOf(root), 0, 0, 0);
    anchor.users++;
    table.onRemove(root, () => spaces.release(anchor.address));
    this.table = table;
    this.troupe = new Troupe(rig, parts, 1, anchor.address);
    this.moving = rig.moving.map((node) => hold(created[node]));
    this.posed = parts.map(({ drawnBy }) => hold(drawnBy));
    for (const [i, { drawnBy, offset, count }] of parts.entries())
      instances.pose(table.instancesOf(drawnBy)[0] + offset, count, this.troupe.posedMeshOf(i), 0);
    table.onRemove(root, () => this.dispose());
  }

  /** While it drives them, the moving nodes are where the GPU puts them, and otherwise where the CPU does. */
  drive(isOn: boolean): void {
    if (isOn === this.isDriving) return;
    this.isDriving = isOn;
    for (const [i, held] of this.moving.entries())
      if (this.lives(held)) this.table.drive(held.node, isOn ? this.troupe.anchorOf(i) : 0);
  }

  /** Nodes that were moved out of the model outlive it. */
  private dispose(): void {
    this.drive(false);
    for (const held of this.posed) if (this.lives(held)) this.table.remove(held.node);
    this.troupe.dispose();
  }

  private lives({ node, info }: Held): boolean {
    return this.table.info[node] === info;
  }
}
