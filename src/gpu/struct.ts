/** Size and alignment of each WGSL type, in 32-bit words. */
const TYPES = {
  u32: [1, 1],
  i32: [1, 1],
  f32: [1, 1],
  /** A `u32`, as the textures' layout declares it. */
  TextureId: [1, 1],
  vec2u: [2, 2],
  vec2i: [2, 2],
  vec2f: [2, 2],
  vec3u: [3, 4],
  vec3f: [3, 4],
  vec3i: [3, 4],
  vec4f: [4, 4],
  vec4u: [4, 4],
  vec4i: [4, 4],
  mat3x4f: [12, 4],
  mat4x4f: [16, 4],
  'array<vec4u, 8>': [32, 4],
  'array<vec4f, 4>': [16, 4],
  'array<vec4f, 6>': [24, 4],
} as const;

export type FieldType = keyof typeof TYPES;

export type FieldValues<Field extends string> = Partial<Record<Field, number | ArrayLike<number>>>;

/** Two views of the same words. */
interface Memory {
  u32: Uint32Array;
  f32: Float32Array;
}

export interface Struct<Field extends string> {
  /** Each field's offset in words. */
  readonly at: Readonly<Record<Field, number>>;

  readonly words: number;
  /** Size in quads: the 16-byte units that heaps are addressed in. */
  readonly quads: number;
  readonly wgsl: string;
  /** The declaration, and `fn load<Name>(address)`, given the expression for the quad at an address. */
  loaderFrom(quadAt: (address: string) => string): string;
  /** `fn store<Name>(address, value)`. */
  storerTo(quadAt: (address: string) => string): string;
  /** Writes the fields that are given to the record at an address. For records that are few: it is slow. */
  write(memory: Memory, address: number, values: FieldValues<Field>): void;
}

/** Lays out a record once, for TypeScript and WGSL both. */
export function defineStruct<Field extends string>(name: string, fields: Record<Field, FieldType>): Struct<Field> {
  const entries = Object.entries(fields) as [Field, FieldType][];
  const at = {} as Record<Field, number>;
  let end = 0;
  for (const [field, type] of entries) {
    const [size, alignment] = TYPES[type];
    at[field] = Math.ceil(end / alignment) * alignment;
    end = at[field] + size;
  }
  const quads = Math.ceil(end / 4);
  const wgsl = `struct ${name} { ${entries.map(([field, type]) => `${field}: ${type}`).join(', ')} }\n`;
  const loaderFrom = (quadAt: (address: string) => string) => {
    const loads = Array.from({ length: quads }, (_, i) => `let q${i} = ${quadAt(`address + ${i}u`)};`);
    const values = entries.map(([field, type]) => unpack(type, at[field]));
    return `${wgsl}fn load${name}(address: u32) -> ${name} { ${loads.join(' ')} return ${name}(${values.join(', ')}); }\n`;
  };
  const storerTo = (quadAt: (address: string) => string) => {
    const words = new Array<string>(quads * 4).fill('0u');
    for (const [field, type] of entries) {
      const [size] = TYPES[type];
      const part = (i: number) => (size === 1 ? '' : size <= 4 ? `[${i}]` : `[${i >> 2}][${i & 3}]`);
      for (let i = 0; i < size; i++) words[at[field] + i] = `bitcast<u32>(value.${field}${part(i)})`;
    }
    const stores = Array.from(
      { length: quads },
      (_, i) => `${quadAt(`address + ${i}u`)} = vec4u(${words.slice(i * 4, i * 4 + 4).join(', ')});`,
    );
    return `fn store${name}(address: u32, value: ${name}) { ${stores.join(' ')} }\n`;
  };
  const write = (memory: Memory, address: number, values: FieldValues<Field>) => {
    for (const [field, type] of entries) {
      const value = values[field];
      if (value === undefined) continue;
      const words = type.includes('f') ? memory.f32 : memory.u32;
      if (typeof value === 'number') words[address * 4 + at[field]] = value;
      else if (value) words.set(value, address * 4 + at[field]);
    }
  };
  return { at, words: quads * 4, quads, wgsl, loaderFrom, storerTo, write };
}

function unpack(type: FieldType, word: number): string {
  const [size] = TYPES[type];
  if (size <= 4) return `bitcast<${type}>(q${word >> 2}.${'xyzw'.slice(word & 3, (word & 3) + size)})`;
  return `${type}(${Array.from({ length: size / 4 }, (_, i) => unpack('vec4f', word + i * 4)).join(', ')})`;
}

/** Declares numbers as WGSL `u32` constants, and booleans as `bool`. */
export function wgslConstants(values: Readonly<Record<string, number | boolean>>, prefix = ''): string {
  return Object.entries(values)
    .map(([name, value]) => `const ${prefix}${name} = ${typeof value === 'number' ? `${value}u` : value};\n`)
    .join('');
}

/** Each name's index, under the name in capitals: `baseColor` becomes `BASE_COLOR`. */
export function numbered(names: readonly string[]): Record<string, number> {
  return Object.fromEntries(names.map((name, index) => [name.replace(/[A-Z]/g, '_$&').toUpperCase(), index]));
}
