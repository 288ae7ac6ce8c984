import type { Resource } from './resources.js';

/** A spare that has waited this many frames is dropped, so that one burst does not hold memory for good. */
const MAX_IDLE_FRAMES = 120;

/** Keeps a set number of spare GPU objects alive. Objects with the same key can stand in for each other. */
export class Pool<T extends Resource> {
  /** Most recently given first. */
  private spares: { key: string | number; item: T; fence: number }[] = [];

  constructor(
    private readonly capacity: number,
    private readonly drop: (item: T) => void,
  ) {}

  take(key: string | number): T | undefined {
    const index = this.spares.findIndex((spare) => spare.key === key);
    return index < 0 ? undefined : this.spares.splice(index, 1)[0].item;
  }

  /** `fence` is that of the last frame that used the item. */
  give(key: string | number, item: T, fence: number): void {
    this.spares.unshift({ key, item, fence });
  }

  /** Drops what is over capacity or too old. What frame `fence` used is in use, and not a spare. */
  trim(fence: number): void {
    let idle = 0;
    this.spares = this.spares.filter((spare) => {
      const keep = spare.fence >= fence || (fence - spare.fence <= MAX_IDLE_FRAMES && ++idle <= this.capacity);
      if (!keep) this.drop(spare.item);
      return keep;
    });
  }
}
