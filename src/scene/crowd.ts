import { checkInteger } from '../check.js';
import { DrawlessError } from '../errors.js';
import type { Bounds } from '../geometry/bounds.js';
import { Animated } from './animation/animated.js';
import type { Animation } from './animation/clips.js';
import type { Players } from './animation/players.js';
import type { Rig } from './animation/rig.js';
import { type PosedPart, Troupe } from './animation/troupe.js';
import type { ShaderInputs } from './code/inputs.js';
import { addInstances, type Instances, type InstancesOptions, type InstancesSource, type Which } from './instances.js';
import type { Material } from './material.js';
import { addNode, SceneNode } from './node.js';
import type { StateChanges } from './object-state.js';

export type CrowdOptions = Omit<InstancesOptions, 'mesh' | 'material'>;

/** Many copies of a model, each with its own transform and animation. Made by `model.addInstances`. */
export class Crowd extends Animated {
  /** The node above all copies. Its children are a set for each part of the model. */
  readonly root: SceneNode;
  readonly count: number;
  readonly animations: readonly Animation[];
  private readonly sets: Instances[];
  private troupe: Troupe | undefined;

  /** @internal */
  constructor(rig: Rig, parts: (PosedPart & { material: Material })[], options: CrowdOptions) {
    super();
    const { store } = rig;
    const { parent, name, extras, id, matrix, position, rotation, scale, ...placing } = options;
    this.count = checkInteger('count', options.count, 0);
    this.animations = rig.clips.animations;
    this.root = addNode(
      store,
      { parent, name, extras, id, matrix, position, rotation, scale },
      (node) => new SceneNode(store, node),
    );
    try {
      const troupe = new Troupe(rig, parts, this.count);
      this.troupe = troupe;
      const hasCode = placing.compute !== undefined;
      this.sets = parts.map(({ mesh, material }, i) =>
        addInstances(store, {
          ...(hasCode && i > 0 ? { count: this.count, ids: placing.ids } : placing),
          mesh,
          material,
          parent: this.root,
        }),
      );
      if (hasCode) this.followFirst();
    } catch (error) {
      this.root.remove();
      this.troupe?.dispose();
      throw error;
    }
    for (const [i, set] of this.sets.entries()) set.pose(this.troupe.posedMeshOf(i), this.troupe.blockQuads);
    this.root.onRemove(() => {
      for (const set of this.sets) set.remove();
      this.troupe?.dispose();
      this.troupe = undefined;
    });
  }

  /** These five are as on `Instances`, for whole copies of the model. */
  setTransforms(matrices: ArrayLike<number>, which?: Which): void {
    for (const set of this.sets) set.setTransforms(matrices, which);
  }

  setColors(colors: ArrayLike<number>, which?: Which): void {
    for (const set of this.sets) set.setColors(colors, which);
  }

  setState(changes: StateChanges, copies?: number | ArrayLike<number>): void {
    if (copies === undefined) this.root.setState(changes);
    else for (const set of this.sets) set.setState(changes, copies);
  }

  setSource(source: InstancesSource): void {
    const hasCode = Object(source).compute !== undefined;
    for (const set of hasCode ? this.sets.slice(0, 1) : this.sets) set.setSource(source);
    if (hasCode) this.followFirst();
  }

  setInputs(inputs: ShaderInputs): void {
    this.sets[0]?.setInputs(inputs);
  }

  /** Of the rest pose. */
  bounds(): Bounds {
    return this.root.bounds();
  }

  dispose(): void {
    this.root.remove();
  }

  /** @internal */
  protected get players(): Players {
    if (!this.troupe) throw new DrawlessError('disposed', 'The crowd was disposed');
    return this.troupe.players;
  }

  private followFirst(): void {
    for (const set of this.sets.slice(1)) set.follow(this.sets[0]);
  }
}
