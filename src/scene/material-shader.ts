import { UserCode } from '../gpu/user-code.js';
import type { Values } from './code/values.js';
import type { SceneStore } from './store.js';

/** How many storage buffers shading binds besides the user's. */
export const SHADING_BUFFERS = 6;

let lastId = 0;
let lastBufferId = 0;
const bufferIds = new WeakMap<object, number>();

/** The code of custom materials. Those with the same code and buffers share one, and so one dispatch. */
export class MaterialShader {
  readonly id = ++lastId;
  readonly surface: UserCode | undefined;
  readonly displace: UserCode | undefined;
  /** Declares the struct of `params`, and the function with the name `paramsLoader`. */
  readonly paramsWgsl: string;
  readonly paramsLoader: string;
  /** By their names in the module. */
  buffers: Record<string, GPUBuffer> = {};
  /** How many of its materials are transparent. */
  layeredUsers = 0;
  private users = 0;

  private constructor(
    private readonly store: SceneStore,
    private key: string,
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
  }

  /** The caller adds itself to its users. */
  static of(
    store: SceneStore,
    { surface, displace, buffers }: { surface: string | null; displace: string | null; buffers: object },
    params: Values,
  ): MaterialShader {
    const ids = Object.entries(buffers).map(([name, buffer]) => {
      if (buffer instanceof Object && !bufferIds.has(buffer)) bufferIds.set(buffer, ++lastBufferId);
      return [name, bufferIds.get(buffer)];
    });
    const key = JSON.stringify([surface, displace, params.types, ids]);
    return store.shaders.get(key) ?? new MaterialShader(store, key, surface, displace, params);
  }

  get isShared(): boolean {
    return this.users > 1;
  }

  /** Keeps other materials from finding it, since its only user has given it other buffers. */
  makePrivate(): void {
    this.store.shaders.delete(this.key);
    this.key = String(this.id);
    this.addUsers(0);
  }

  addUsers(count: number): void {
    this.users += count;
    if (this.users > 0) this.store.shaders.set(this.key, this);
    else this.store.shaders.delete(this.key);
  }
}
