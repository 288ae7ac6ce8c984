// Structured cloning takes microseconds for each small array and object, on both threads. A bundle is one string and
// one buffer however much it holds, and a thread can pass it on without opening it.

/** What JSON can hold, and typed arrays of `TYPES`. */
export interface Bundle<T> {
  text: string;
  buffer: ArrayBuffer;
  /** Never set: it gives the bundle its type. */
  content?: T;
}

/** Baked files hold these indices. */
const TYPES = [Uint8Array, Uint16Array, Uint32Array, Float32Array, Float64Array, Int32Array] as const;
type Bundled = InstanceType<(typeof TYPES)[number]>;
/** What stands for an array in the text. */
type Reference = { $array: [type: number, byteOffset: number, length: number] };

const ALIGNMENT = 8;

/** Copies the arrays. */
export function bundle<T>(content: T): Bundle<T> {
  const found: { array: Bundled; reference: Reference }[] = [];
  let end = 0;
  const text = JSON.stringify(content, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    const array = value as Bundled;
    const reference: Reference = { $array: [TYPES.findIndex((Type) => array instanceof Type), end, array.length] };
    end += Math.ceil(array.byteLength / ALIGNMENT) * ALIGNMENT;
    found.push({ array, reference });
    return reference;
  });
  const buffer = new ArrayBuffer(end);
  for (const { array, reference } of found) viewOf(reference, buffer).set(array);
  return { text, buffer };
}

/** The arrays are views of the bundle's buffer. */
export function unbundle<T>({ text, buffer }: Bundle<T>): T {
  return restore(JSON.parse(text), buffer) as T;
}

export function isBundle(value: unknown): value is Bundle<unknown> {
  return typeof value === 'object' && value !== null && 'text' in value && 'buffer' in value;
}

/** Several times as fast as a reviver, which would be called for each number. */
function restore(value: object, buffer: ArrayBuffer): object {
  if ('$array' in value) return viewOf(value as Reference, buffer);
  if (Array.isArray(value) && typeof value[0] === 'number') return value;
  const children = value as Record<string, unknown>;
  for (const key in children) {
    const child = children[key];
    if (typeof child === 'object' && child !== null) children[key] = restore(child, buffer);
  }
  return value;
}

function viewOf({ $array: place }: Reference, buffer: ArrayBuffer): Bundled {
  return new TYPES[place[0]](buffer, place[1], place[2]);
}
