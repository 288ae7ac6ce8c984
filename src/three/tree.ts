import type { Camera, LOD, Object3D } from 'three/webgpu';
import { Drawable, type Source } from './drawable.js';
import type { Library } from './library.js';

/** An object that three.js is still given: a light, or something that Drawless does not draw. */
export interface Handed {
  readonly object: Object3D;
  /** A light has none. */
  readonly reason: string | undefined;
  /** Whether its children go with it. */
  readonly isWhole: boolean;
  readonly groupOrder: number;
}

export const CHOSEN = 'the option leave chose it';

/** What a walk found. */
export class Findings {
  readonly handed: Handed[] = [];
  taken = 0;
  /** One of the objects that were taken and have `receiveShadow`. */
  shadowed: Object3D | undefined;
  hasLod = false;

  add(other: Findings): void {
    for (const entry of other.handed) this.handed.push(entry);
    this.taken += other.taken;
    this.shadowed ??= other.shadowed;
    this.hasLod ||= other.hasLod;
  }
}

export interface Walk {
  library: Library;
  leave?(object: Object3D): boolean;
  /** Without one, levels of detail stay as they are. */
  camera?: Camera;
  layers: number;
}

/** Mirrors an Object3D and all below it, so that a frame's walk looks nothing up. */
export class Branch implements Handed {
  reason: string | undefined;
  isWhole = false;
  groupOrder = 0;
  private children: Branch[] = [];
  private readonly drawable: Drawable | undefined;
  private readonly role: 'group' | 'clipping' | 'lod' | 'light' | undefined;
  private isShown = false;
  private isFrozen = false;
  /** What the walk of a frozen branch found, and for which layers. */
  private kept: { findings: Findings; layers: number } | undefined;

  constructor(
    readonly object: Object3D,
    { library, leave }: Walk,
  ) {
    const isDrawn = 'isMesh' in object || 'isLine' in object || 'isPoints' in object;
    this.isWhole = leave?.(object) ?? false;
    if (this.isWhole) this.reason = CHOSEN;
    else if ('isSkinnedMesh' in object) this.reason = 'it is skinned';
    else if ('isSprite' in object || 'isLineLoop' in object) this.reason = `it is a ${object.type}`;
    this.drawable = isDrawn && !this.reason ? new Drawable(library, object as Source) : undefined;
    if ('isGroup' in object) this.role = 'isClippingGroup' in object ? 'clipping' : 'group';
    else this.role = 'isLOD' in object ? 'lod' : 'isLight' in object ? 'light' : undefined;
    if (this.isWhole) this.role = undefined;
  }

  /** Follows what three.js's own walk would do. */
  visit(walk: Walk, findings: Findings, groupOrder: number): void {
    if (!this.object.visible) {
      this.hide();
    } else if (!this.isFrozen) {
      this.read(walk, findings, groupOrder);
    } else {
      if (this.kept?.layers !== walk.layers || this.kept.findings.hasLod) {
        this.kept = { findings: new Findings(), layers: walk.layers };
        this.read(walk, this.kept.findings, groupOrder);
      }
      findings.add(this.kept.findings);
    }
  }

  /** Freezes or thaws the branch at the end of `path`, and has the next walk read it. */
  freeze(walk: Walk, path: Object3D[], isFrozen: boolean): void {
    this.kept = undefined;
    if (path.length === 0) {
      this.isFrozen = isFrozen;
      return;
    }
    this.matchChildren(walk);
    this.children.find(({ object }) => object === path[0])?.freeze(walk, path.slice(1), isFrozen);
  }

  private read(walk: Walk, findings: Findings, inherited: number): void {
    const { object, drawable, role } = this;
    const isSeen = (object.layers.mask & walk.layers) !== 0;
    const groupOrder = isSeen && (role === 'group' || role === 'clipping') ? object.renderOrder : inherited;
    this.isShown = true;
    this.groupOrder = inherited;
    if (role === 'clipping') {
      this.isWhole = 'enabled' in object && object.enabled === true;
      this.reason = this.isWhole ? 'it is a ClippingGroup' : undefined;
    }
    if (this.isWhole) {
      for (const child of this.children) child.hide();
      findings.handed.push(this);
      return;
    }

    if (!isSeen) {
      drawable?.hide();
    } else if (drawable?.sync()) {
      findings.taken++;
      if (object.receiveShadow) findings.shadowed ??= object;
    } else if (role === 'lod') {
      findings.hasLod = true;
      if (walk.camera && (object as LOD).autoUpdate) (object as LOD).update(walk.camera);
    } else {
      if (drawable) this.reason = drawable.reason;
      if (this.reason || role === 'light') findings.handed.push(this);
    }
    this.matchChildren(walk);
    for (const child of this.children) child.visit(walk, findings, groupOrder);
  }

  private matchChildren(walk: Walk): void {
    const { children } = this;
    const wanted = this.object.children;
    let same = 0;
    while (same < children.length && children[same].object === wanted[same]) same++;
    if (same < children.length || same < wanted.length) this.replaceChildren(walk, same);
  }

  private replaceChildren(walk: Walk, first: number): void {
    const old = new Map(this.children.splice(first).map((child) => [child.object, child]));
    for (const object of this.object.children.slice(first)) {
      this.children.push(old.get(object) ?? new Branch(object, walk));
      old.delete(object);
    }
    for (const child of old.values()) child.dispose();
  }

  private hide(): void {
    if (!this.isShown) return;
    this.isShown = false;
    this.kept = undefined;
    this.drawable?.hide();
    for (const child of this.children) child.hide();
  }

  private dispose(): void {
    this.drawable?.dispose();
    for (const child of this.children) child.dispose();
  }
}
