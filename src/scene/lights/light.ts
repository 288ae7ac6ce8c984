import { checkInteger, checkNumbers, checkNumbersIn, invalid } from '../../check.js';
import { addNode, type NodeOptions, SceneNode } from '../node.js';
import type { SceneStore } from '../store.js';
import { LightRecords } from './records.js';
import { checkDirections, type LightChanges, type LightSettings } from './settings.js';

type Placing = Omit<NodeOptions, 'mesh' | 'material'>;

export type LightOptions = Placing & LightChanges;

export type LightsChanges = Omit<LightChanges, 'shadow'>;

/** Each array has three numbers for each light, within the node. */
export interface LightsOptions extends Placing, LightsChanges {
  count: number;
  positions: ArrayLike<number>;
  /** In place of `direction`. */
  directions?: ArrayLike<number>;
  /** They multiply `color`. */
  colors?: ArrayLike<number>;
}

const ORIGIN = [0, 0, 0];

/** What nodes with one light and with many share. */
export abstract class LightNode extends SceneNode {
  private readonly own: LightRecords;

  /** @internal */
  constructor(store: SceneStore, node: number, count: number) {
    super(store, node);
    this.own = new LightRecords(store, node, count);
  }

  get settings(): Readonly<LightSettings> {
    return this.records.settings;
  }

  /** @internal */
  protected get records(): LightRecords {
    this.check();
    return this.own;
  }
}

/** A light at its node's origin. Made by `scene.addLight`, or by loading a model. */
export class Light extends LightNode {
  /** @internal */
  static add(store: SceneStore, options: LightOptions): Light {
    return addNode(store, options, (node) => {
      const light = new Light(store, node, 1);
      light.update(options);
      light.records.setPositions(ORIGIN, 0);
      return light;
    });
  }

  /** Changes the settings that are given, and keeps the rest. */
  update(changes: LightChanges): void {
    this.records.update(changes);
  }
}

/** Many lights in one node, without shadows, which are moved in bulk. Made by `scene.addLights`. */
export class Lights extends LightNode {
  /** @internal */
  static add(store: SceneStore, options: LightsOptions): Lights {
    const { count, positions, directions, colors } = options;
    checkInteger('count', count, 0);
    return addNode(store, options, (node) => {
      const lights = new Lights(store, node, count);
      lights.update(options);
      lights.setPositions(checkNumbers('positions', positions, count * 3));
      if (directions) lights.setDirections(checkNumbers('directions', directions, count * 3));
      if (colors) lights.setColors(checkNumbers('colors', colors, count * 3));
      return lights;
    });
  }

  get count(): number {
    return this.records.range.count;
  }

  /** Changes the settings that are given, for all the lights. A `direction` replaces each light's own. */
  update(changes: LightsChanges): void {
    if ((changes as LightChanges).shadow)
      throw invalid('Lights that are added in bulk cannot have shadows: use scene.addLight');
    this.records.update(changes);
  }

  /** These three take 3 numbers for each light, from `first` on. */
  setPositions(positions: ArrayLike<number>, first = 0): void {
    this.checkRoom('positions', checkNumbers('positions', positions), first);
    this.records.setPositions(positions, first);
  }

  setDirections(directions: ArrayLike<number>, first = 0): void {
    this.checkRoom('directions', checkDirections('directions', directions), first);
    this.records.setDirections(directions, first);
  }

  /** Linear RGB, which multiplies the shared `color` and `intensity`. */
  setColors(colors: ArrayLike<number>, first = 0): void {
    this.checkRoom('colors', checkNumbersIn('colors', colors, 0), first);
    this.records.setColors(colors, first);
  }

  private checkRoom(name: string, { length }: ArrayLike<number>, first: number): void {
    const room = this.count - checkInteger('first', first, 0, this.count);
    if (length % 3 !== 0 || length > room * 3)
      throw invalid(`${name} must hold 3 numbers for each of at most ${room} lights, and holds ${length}`);
  }
}
