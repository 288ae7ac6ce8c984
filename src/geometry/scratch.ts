/** Longer arrays are not kept. */
let maxKeptLength = 2 ** 16;

/** For a worker, which ends when it is idle. Fresh memory is slow to come by while all cores ask for it. */
export function keepLongScratch(): void {
  maxKeptLength = 2 ** 20;
}

interface Reusable {
  readonly length: number;
  subarray(start: number, end: number): this;
  fill(value: number): this;
}

/**
 * Makes a source of zeroed arrays, each good until the next call. Allocating a typed array takes as long as packing
 * ten triangles, and a building has thousands of meshes of a hundred.
 */
export function scratch<T extends Reusable>(Type: new (length: number) => T): (length: number) => T {
  let kept = new Type(0);
  return (length) => {
    if (length > maxKeptLength) return new Type(length);
    if (length > kept.length) kept = new Type(Math.min(length * 2, maxKeptLength));
    return kept.subarray(0, length).fill(0);
  };
}
