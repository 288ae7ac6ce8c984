import type { Scene, Texture } from 'drawless';
import type { BufferGeometry, Material } from 'three/webgpu';
import { Cache } from './cache.js';
import type { GeometryCopy } from './geometry.js';
import type { Lights } from './lights.js';
import type { MaterialCopy } from './material.js';

/** What the objects of one takeover share. */
export class Library {
  readonly geometries = new Cache<BufferGeometry, GeometryCopy>();
  readonly materials = new Cache<Material, MaterialCopy>();
  readonly textures = new Cache<string, Texture>();
  /** Counts the walks over the tree, so that what is shared is looked at once in each. */
  walks = 0;
  hasFog = false;
  /** Whether objects that shadows fall on stay with three.js. */
  leavesReceivers = false;

  constructor(
    readonly scene: Scene,
    readonly lights: Lights,
  ) {}

  sweep(): void {
    this.geometries.sweep();
    this.materials.sweep();
    this.textures.sweep();
  }
}
