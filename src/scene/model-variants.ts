import { invalid } from '../check.js';
import type { PartData } from '../formats/model-data.js';
import type { Material } from './material.js';
import type { Mesh } from './mesh.js';
import type { HeldNode } from './node-table.js';
import type { SceneStore } from './store.js';

const NO_VARIANT = -1;

/** Which of its sets of materials a model wears, as in KHR_materials_variants. */
export class ModelVariants {
  private current = NO_VARIANT;
  /** The instances whose material depends on the variant. */
  private readonly drawn: { part: PartData; held: HeldNode; offset: number; count: number }[] = [];

  constructor(
    private readonly store: SceneStore,
    readonly names: readonly string[],
    private readonly meshes: readonly Mesh[],
    private readonly materials: readonly Material[],
  ) {}

  /** `count` of the node's instances, from `offset` on, draw this part. */
  add(part: PartData, node: number, offset: number, count: number): void {
    if (part.variants && count > 0) this.drawn.push({ part, held: this.store.nodes.hold(node), offset, count });
  }

  materialOf({ material, variants }: PartData, variant = this.current): Material {
    return this.materials[variants?.get(variant) ?? material];
  }

  /** Leaves alone the nodes that have since been removed, or given another mesh. */
  choose(wanted: string | number | null): void {
    const { nodes, instances } = this.store;
    const variant = wanted === null ? NO_VARIANT : this.indexOf(wanted);
    const kept = this.drawn.filter(({ part, held, offset }) => {
      const [first, count] = nodes.instancesOf(held.node);
      return nodes.lives(held) && offset < count && instances.meshOf(first + offset) === this.meshes[part.mesh];
    });
    const materials = kept.map(({ part }) => this.materialOf(part, variant).check());
    for (const [i, { held, offset, count }] of kept.entries())
      nodes.assign(held.node, offset, count, { material: materials[i] });
    this.current = variant;
  }

  private indexOf(wanted: string | number): number {
    const { names } = this;
    const index = typeof wanted === 'number' ? wanted : names.indexOf(wanted);
    if (names[index] !== undefined) return index;
    const known = names.map((name) => JSON.stringify(name)).join(', ') || 'none';
    throw invalid(`The model has no variant ${JSON.stringify(wanted)}: it has ${known}`);
  }
}
