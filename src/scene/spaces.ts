// The hierarchy as the GPU sees it. An instance is stored relative to an anchor: a point in its parent node's space,
// whose place in the world the CPU works out in doubles. So moving a node uploads an anchor for each group under it,
// however many parts they hold, and a part far from its parent's origin loses no precision.
import { mat4d } from 'wgpu-matrix';
import type { Vec3 } from '../geometry/bounds.js';
import type { Heap } from '../gpu/heap.js';
import { Anchor as AnchorRecord, LINKED, NO_SET, splitCoordinate } from './layout.js';

/** Children share an anchor while they are in the same cube of this size. Floats resolve it to 0.06 mm. */
const REGION_SIZE = 1024;
export const REGION_REACH = REGION_SIZE / 2;
/** The key of the region around the origin, which most spaces never leave. */
const HOME = '0,0,0';

/** The coordinate system that a node gives its children. */
export interface Space {
  parent: Space | undefined;
  readonly children: Set<Space>;
  readonly parentFromLocal: Float64Array;
  /** Valid after `Spaces.update`. */
  readonly worldFromLocal: Float64Array;
  readonly anchors: Map<string, Anchor>;
  /** Where a set's node has its copies. */
  copies?: Space;
  /** Of the set whose copies are here, or `NO_SET`. */
  firstInstance: number;
  /** The address of an anchor that the GPU writes, which places this space in place of its parent; or 0. */
  driver: number;
  /** The nearest driver at or above this space, and the transform to it. Valid after `Spaces.update`. */
  link: { driver: number; driverFromLocal: Float64Array } | undefined;
}

export interface Anchor {
  readonly address: number;
  readonly space: Space;
  /** The middle of the anchor's region. */
  readonly region: Vec3;
  /** What instances' translations are relative to. */
  readonly pivot: Vec3;
  users: number;
}

export class Spaces {
  readonly world = newSpace();
  private readonly anchors = new Map<number, Anchor>();
  private readonly moved = new Set<Space>();

  constructor(private readonly tables: Heap) {}

  create(parent: Space, parentFromLocal: Float64Array): Space {
    const space = newSpace();
    this.move(space, parent, parentFromLocal);
    return space;
  }

  move(space: Space, parent: Space, parentFromLocal: Float64Array): void {
    space.parent?.children.delete(space);
    space.parent = parent;
    parent.children.add(space);
    space.parentFromLocal.set(parentFromLocal);
    this.moved.add(space);
  }

  drive(space: Space, driver: number): void {
    space.driver = driver;
    this.moved.add(space);
  }

  remove(space: Space): void {
    space.parent?.children.delete(space);
    this.moved.delete(space);
  }

  anchor(address: number): Anchor {
    return this.anchors.get(address) as Anchor;
  }

  /** The anchor for a translation in `space`. The caller adds itself to its `users`. */
  anchorFor(space: Space, x: number, y: number, z: number): Anchor {
    const home = Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) < REGION_REACH && space.anchors.get(HOME);
    if (home) return home;
    const region = [x, y, z].map((value) => Math.round(value / REGION_SIZE) * REGION_SIZE) as Vec3;
    const key = region.join();
    let anchor = space.anchors.get(key);
    if (!anchor) {
      // Away from the origin the first child is the pivot, so that the parts around it have small offsets.
      const pivot: Vec3 = region.some(Boolean) ? [Math.round(x), Math.round(y), Math.round(z)] : region;
      anchor = { address: this.tables.allocate(AnchorRecord.quads), space, region, pivot, users: 0 };
      space.anchors.set(key, anchor);
      this.anchors.set(anchor.address, anchor);
      this.write(anchor);
    }
    return anchor;
  }

  release(address: number): void {
    const anchor = this.anchors.get(address);
    if (!anchor || --anchor.users > 0) return;
    anchor.space.anchors.delete(anchor.region.join());
    this.anchors.delete(address);
    this.tables.free(address, AnchorRecord.quads);
  }

  /** Carries the moves since the last call down the tree. */
  update(): void {
    for (const top of this.moved) {
      // Where a parent has moved too, the walk from there comes through here.
      if (top.parent && this.moved.has(top.parent)) continue;
      const pending = [top];
      for (let space = pending.pop(); space; space = pending.pop()) {
        mat4d.multiply((space.parent as Space).worldFromLocal, space.parentFromLocal, space.worldFromLocal);
        space.link = linkOf(space);
        for (const anchor of space.anchors.values()) this.write(anchor);
        for (const child of space.children) pending.push(child);
      }
    }
    this.moved.clear();
  }

  private write({ address, space, pivot }: Anchor): void {
    const { f32, i32 } = this.tables;
    const { link } = space;
    const m = link?.driverFromLocal ?? space.worldFromLocal;
    for (let row = 0; row < 3; row++) {
      const at = address * 4 + AnchorRecord.at.cellFromAnchor + row * 4;
      for (let column = 0; column < 3; column++) f32[at + column] = m[column * 4 + row];
      const translation = m[row] * pivot[0] + m[4 + row] * pivot[1] + m[8 + row] * pivot[2] + m[12 + row];
      splitCoordinate(translation, i32, address * 4 + AnchorRecord.at.cell + row, f32, at + 3);
      if (link) f32[at + 3] = translation;
    }
    if (link) i32.set([LINKED, link.driver], address * 4 + AnchorRecord.at.cell);
    i32[address * 4 + AnchorRecord.at.firstInstance] = space.firstInstance;
    this.tables.touch(address, AnchorRecord.quads);
  }
}

function linkOf({ driver, parent, parentFromLocal }: Space): Space['link'] {
  if (driver) return { driver, driverFromLocal: mat4d.identity() };
  const above = parent?.link;
  return above && { driver: above.driver, driverFromLocal: mat4d.multiply(above.driverFromLocal, parentFromLocal) };
}

function newSpace(): Space {
  return {
    parent: undefined,
    children: new Set(),
    parentFromLocal: mat4d.identity(),
    worldFromLocal: mat4d.identity(),
    anchors: new Map(),
    firstInstance: NO_SET,
    driver: 0,
    link: undefined,
  };
}
