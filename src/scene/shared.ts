import { invalid } from '../check.js';
import { DrawlessError } from '../errors.js';
import type { SceneStore } from './store.js';

/** Something that several objects of one scene can use at once. */
export abstract class Shared {
  /** @internal */
  protected users = 0;
  private disposed = false;

  /** @internal */
  constructor(
    /** @internal */
    readonly store: SceneStore,
    private readonly kind: string,
  ) {}

  /** Gives up this handle. The memory is freed once nothing in the scene uses it. */
  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    this.addUsers(0);
  }

  /** @internal A negative count takes users away. */
  addUsers(count: number): void {
    this.users += count;
    if (this.disposed && this.users === 0 && !this.store.disposed) this.free();
  }

  /** @internal Refuses a handle that was disposed, or that belongs to another scene. */
  check(store = this.store): this {
    store.check();
    if (store !== this.store) throw invalid(`The ${this.kind} belongs to another scene`);
    if (this.disposed) throw new DrawlessError('disposed', `The ${this.kind} was disposed`);
    return this;
  }

  /** @internal */
  protected abstract free(): void;
}

/** Refuses what is not a live handle of the given class in the given scene. */
export function checkHandle<T extends Shared>(
  name: string,
  value: unknown,
  type: abstract new (...args: never[]) => T,
  store: SceneStore,
): T {
  if (value instanceof type) return value.check(store);
  throw invalid(`${name} must be one that the scene created`);
}
