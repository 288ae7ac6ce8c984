type Numbers = Uint32Array | Float32Array | Float64Array;

/** A typed array that is filled from its start. Hot loops reserve room, write to `array` and then set `length`. */
export class Growing<T extends Numbers> {
  array: T;
  length = 0;

  constructor(
    private readonly Type: new (length: number) => T,
    capacity = 64,
  ) {
    this.array = new Type(capacity);
  }

  /** Makes room for `count` more numbers, and gives the array. */
  reserve(count: number): T {
    if (this.length + count > this.array.length) this.grow(this.length + count);
    return this.array;
  }

  /** Adds `count` zeros, and gives the place of the first. */
  extend(count: number): number {
    this.reserve(count);
    this.length += count;
    return this.length - count;
  }

  push(value: number): void {
    this.reserve(1)[this.length++] = value;
  }

  /** A view, not a copy. */
  get filled(): T {
    return this.array.subarray(0, this.length) as T;
  }

  private grow(needed: number): void {
    const larger = new this.Type(Math.max(needed, this.array.length * 2));
    larger.set(this.filled);
    this.array = larger;
  }
}
