/** Longer arrays are not kept: allocating them is a small part of the work on them. */
const MAX_KEPT_LENGTH = 2 ** 16;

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
    if (length > MAX_KEPT_LENGTH) return new Type(length);
    if (length > kept.length) kept = new Type(Math.min(length * 2, MAX_KEPT_LENGTH));
    return kept.subarray(0, length).fill(0);
  };
}
