import { UserCode } from '../gpu/user-code.js';
import type { Values } from './code/values.js';
import type { SceneStore } from './store.js';

/** How many storage buffers shading binds besides the user's. */
export const SHADING_BUFFERS = 6;

let lastId = 0;

/** The code of custom materials. Those with the same code and no buffers share one, and so one dispatch. */
export class MaterialShader {
  readonly id = ++lastId;
  readonly surface: UserCode | undefined;
  readonly displace: UserCode | undefined;
  /** Declares the struct of `params`, and the function with the name `paramsLoader`. */
  readonly paramsWgsl: string;
  readonly paramsLoader: string;
  /** By their names in the module. */
  buffers: Record<string, GPUBuffer> = {};
  private readonly key: string;
  private users = 0;

  private constructor(
    private readonly store: SceneStore,
    key: string,
    surface: string | null,
    displace: string | null,
    params: Values,
  ) {
    const given = { time: 'f32', params: `Params${this.id}` };
    this.paramsWgsl = params.loader(given.params);
    this.paramsLoader = `load${given.params}`;
    if (surface !== null) {
      const own = { ...given, surface: 'Surface', fragment: 'Fragment' };
      this.surface = new UserCode({ label: 'surface', signature: 'fn shade()', given: own }, surface);
    }
    if (displace !== null) {
      const own = { ...given, vertex: 'Vertex', instance: 'u32', origin: 'vec3f' };
      this.displace = new UserCode({ label: 'displace', signature: 'fn displace()', given: own }, displace);
    }
    this.key = this.surface?.buffers.size ? String(this.id) : key;
  }

  /** The caller adds itself to its users. */
  static of(store: SceneStore, surface: string | null, displace: string | null, params: Values): MaterialShader {
    const key = JSON.stringify([surface, displace, params.types]);
    return store.shaders.get(key) ?? new MaterialShader(store, key, surface, displace, params);
  }

  addUsers(count: number): void {
    this.users += count;
    if (this.users > 0) this.store.shaders.set(this.key, this);
    else this.store.shaders.delete(this.key);
  }
}
