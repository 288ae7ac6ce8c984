import type { Resource } from './resources.js';

/** A spare that has waited this many frames is dropped, so that one burst does not hold memory for good. */
const MAX_IDLE_FRAMES = 120;

/** Keeps a set number of spare GPU objects alive. Objects with the same key can stand in for each other. */
export class Pool<T extends Resource> {
  /** Most recently given last. */
  private spares: { key: number; item: T; fence: number }[] = [];

  constructor(
    private readonly capacity: number,
    private readonly drop: (item: T) => void,
  ) {}

  take(key: number): T | undefined {
    const index = this.spares.findLastIndex((spare) => spare.key === key);
    if (index < 0) return undefined;
    return (index === this.spares.length - 1 ? this.spares.pop() : this.spares.splice(index, 1)[0])?.item;
  }

  /** `fence` is that of the last frame that used the item. */
  give(key: number, item: T, fence: number): void {
    this.spares.push({ key, item, fence });
  }

  /** Drops what is over capacity or too old. What frame `fence` used is in use, and not a spare. */
  trim(fence: number): void {
    for (let i = this.spares.length - 1, idle = 0; i >= 0; i--) {
      const age = fence - this.spares[i].fence;
      if (age > MAX_IDLE_FRAMES || (age > 0 && ++idle > this.capacity)) this.drop(this.spares.splice(i, 1)[0].item);
    }
  }
}
