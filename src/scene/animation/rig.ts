import { mat4d } from 'wgpu-matrix';
import { DrawlessError } from '../../errors.js';
import type { ModelData, SkinData } from '../../formats/model-data.js';
import type { Vec3 } from '../../geometry/bounds.js';
import { FAR_FOR_DOUBLES, fromOrigin } from '../../geometry/origin.js';
import { MAX_LINKS } from '../layout.js';
import { Shared } from '../shared.js';
import type { SceneStore } from '../store.js';
import { Clips } from './clips.js';
import { Fixture, NO_NODE, RigNode } from './layout.js';

/** A node takes two links, and the rest are for anchors above the model. */
const MAX_DEPTH = MAX_LINKS / 4;

export interface Fixed {
  /** Among the rig's nodes, or `NO_NODE`. */
  node: number;
  nodeFromLocal: Float64Array;
}

export const AT_ROOT: Fixed = { node: NO_NODE, nodeFromLocal: mat4d.identity() };

export function rowsOf(matrix: Float64Array): Float64Array {
  return mat4d.transpose(matrix).subarray(0, 12);
}

/** A model's moving nodes, joints and clips in the tables, which all its copies share. */
export class Rig extends Shared {
  readonly clips: Clips;
  /** The model's index of each node that moves, parents first. */
  readonly moving: number[] = [];
  /** By place in `moving`, the translations that never change and are too long for floats. The GPU's nodes are without them. */
  readonly offsets = new Map<number, Vec3>();
  /** The address of the first, and how many there are. */
  readonly nodes: number[];
  readonly joints: number[];
  /** Where each skin starts among the joints. */
  readonly firstJoints = new Map<SkinData, number>();
  /** For each of the model's nodes, the nearest moving one at or above it. */
  private readonly fixed: Fixed[] = [];
  private readonly quads: number;

  constructor(store: SceneStore, { nodes, animations }: Pick<ModelData, 'nodes' | 'animations'>) {
    super(store, 'model');
    const { tables } = store;
    const moves = new Set(
      animations.flatMap(({ channels }) => channels.flatMap(({ node, path }) => (path === 'weights' ? [] : node))),
    );
    const depths: number[] = [];
    for (const [node, parent] of nodes.parents.entries()) {
      const above = this.fixtureOf(parent);
      const nodeFromLocal = mat4d.multiply(above.nodeFromLocal, nodes.matrices.subarray(node * 16, node * 16 + 16));
      this.fixed[node] = moves.has(node)
        ? { ...AT_ROOT, node: this.moving.push(node) - 1 }
        : { node: above.node, nodeFromLocal };
      depths[node] = (depths[parent] ?? 0) + Number(moves.has(node));
      if (depths[node] > MAX_DEPTH)
        throw new DrawlessError('limit', `more than ${MAX_DEPTH} animated nodes are inside one another`);
    }
    const joints: SkinData = [];
    for (const skin of new Set(nodes.skins.values())) {
      this.firstJoints.set(skin, joints.length);
      for (const joint of skin) joints.push(joint);
    }

    this.quads = Math.max(this.moving.length * RigNode.quads + joints.length * Fixture.quads, 1);
    this.nodes = [tables.allocate(this.quads), this.moving.length];
    this.joints = [this.nodes[0] + this.moving.length * RigNode.quads, joints.length];
    try {
      this.clips = new Clips(tables, animations);
    } catch (error) {
      tables.free(this.nodes[0], this.quads);
      throw error;
    }
    const slides = new Set(
      animations.flatMap(({ channels }) => channels.flatMap(({ node, path }) => (path === 'translation' ? node : []))),
    );
    for (const [i, node] of this.moving.entries()) {
      const { node: above, nodeFromLocal } = this.fixtureOf(nodes.parents[node]);
      const { translation, rotation, scale } = nodes.rests.get(node) ?? {};
      const isFar = !slides.has(node) && translation?.some((value) => Math.abs(value) >= FAR_FOR_DOUBLES);
      if (isFar) this.offsets.set(i, translation as Vec3);
      const aboveFromParent = rowsOf(fromOrigin(nodeFromLocal, this.offsets.get(i)));
      const record = { aboveFromParent, above, channels: this.clips.channelsOf(node) };
      RigNode.write(tables, this.nodes[0] + i * RigNode.quads, {
        ...record,
        translation: isFar ? [0, 0, 0] : translation,
        rotation,
        scale,
      });
    }
    for (const [i, { node, jointFromMesh }] of joints.entries())
      this.writeFixture(this.joints[0] + i * Fixture.quads, this.fixtureOf(node, jointFromMesh));
  }

  /** Where something is fixed that has the transform `inner` within one of the model's nodes. */
  fixtureOf(node: number, inner?: Float64Array): Fixed {
    const fixed = this.fixed[node] ?? AT_ROOT;
    return inner ? { node: fixed.node, nodeFromLocal: mat4d.multiply(fixed.nodeFromLocal, inner) } : fixed;
  }

  writeFixture(address: number, { node, nodeFromLocal }: Fixed): void {
    Fixture.write(this.store.tables, address, { node, nodeFromLocal: rowsOf(nodeFromLocal) });
  }

  protected free(): void {
    this.clips.dispose();
    this.store.tables.free(this.nodes[0], this.quads);
  }
}
