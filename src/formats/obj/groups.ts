import type { Topology } from '../../geometry/mesh-data.js';
import { Piece } from './piece.js';

/** An object, or a group within one. */
export interface Group {
  name: string | undefined;
  /** An index into the list, or -1. */
  parent: number;
  pieces: Map<string, Piece>;
}

/** Keeps track of which object, group and material a face belongs to. Those that get no faces are never made. */
export class Groups {
  readonly list: Group[] = [];
  private object: { name?: string; index?: number; groups: Map<string, number> } = { groups: new Map() };
  private group = '';
  private material: string | undefined;
  private smoothing = 0;
  private current: Piece | undefined;

  setObject(name: string): void {
    this.object = { name: name || undefined, groups: new Map() };
    this.setGroup('');
  }

  /** A group that is named again goes on where it stopped. */
  setGroup(name: string): void {
    this.group = name === this.object.name ? '' : name;
    this.current = undefined;
  }

  setMaterial(name: string): void {
    this.material = name;
    this.current = undefined;
  }

  setSmoothing(group: number): void {
    this.smoothing = group;
    this.current?.smooth(group);
  }

  pieceFor(topology: Topology): Piece {
    if (this.current?.topology === topology) return this.current;
    const { pieces } = this.list[this.groupIndex()];
    const key = `${topology} ${this.material ?? '\n'}`;
    this.current = pieces.get(key) ?? new Piece(this.material, topology);
    pieces.set(key, this.current);
    this.current.smooth(this.smoothing);
    return this.current;
  }

  private groupIndex(): number {
    const { object, group } = this;
    const add = (name: string | undefined, parent: number) => this.list.push({ name, parent, pieces: new Map() }) - 1;
    if (object.name || !group) object.index ??= add(object.name, -1);
    if (!group) return object.index as number;
    if (!object.groups.has(group)) object.groups.set(group, add(group, object.name ? (object.index as number) : -1));
    return object.groups.get(group) as number;
  }
}
