// Typed values for users' code. A value's JavaScript type gives its WGSL type, so nothing is declared twice.
import { checkNumbers, invalid } from '../../check.js';
import { defineStruct, type FieldType, type Struct } from '../../gpu/struct.js';
import { checkHandle } from '../shared.js';
import type { SceneStore } from '../store.js';
import { Texture } from '../textures/texture.js';

/**
 * A number is an `f32`, two to four are a vector, and sixteen a `mat4x4f`. A `Uint32Array` or `Int32Array` of one to
 * four makes them integers. A texture is for `sample`.
 */
export type Value = number | ArrayLike<number> | Texture;

/** A struct of values in the scene's tables. Their types are those that they start with. */
export class Values {
  readonly types: Record<string, FieldType> = {};
  readonly address: number;
  private readonly struct: Struct<string>;
  private readonly textures = new Map<string, Texture>();

  constructor(
    private readonly store: SceneStore,
    private readonly label: string,
    values: Record<string, Value> = {},
  ) {
    for (const [name, value] of Object.entries(values)) {
      if (!/^[A-Za-z]\w*$/.test(name)) throw invalid(`${label} has the name "${name}", which WGSL cannot use`);
      this.types[name] = this.typeOf(name, value);
    }
    // WGSL has no empty struct.
    if (Object.keys(values).length === 0) this.types.none = 'u32';
    this.struct = defineStruct(label, this.types);
    this.address = store.tables.allocate(this.struct.quads);
    this.set(values);
  }

  get bytes(): number {
    return this.struct.words * 4;
  }

  /** Declares the struct `name`, and the function `load<name>` of an address. */
  loader(name: string): string {
    return defineStruct(name, this.types).loaderFrom((at) => `tables[${at}]`);
  }

  /** Changes those that are given, or throws and changes none. */
  set(values: Record<string, Value> = {}): void {
    const entries = Object.entries(values).filter(([, value]) => value !== undefined);
    for (const [name, value] of entries) {
      const [found, known] = [this.typeOf(name, value), Object.hasOwn(this.types, name) && this.types[name]];
      if (!known) throw invalid(`${this.label}.${name} is not one of ${Object.keys(this.types).join(', ')}`);
      if (found !== known) throw invalid(`${this.label}.${name} is a ${known}, and cannot become a ${found}`);
    }
    const { tables } = this.store;
    for (const [name, value] of entries) {
      this.struct.write(tables, this.address, { [name]: value instanceof Texture ? value.address : value });
      if (!(value instanceof Texture)) continue;
      value.addUsers(1);
      this.textures.get(name)?.addUsers(-1);
      this.textures.set(name, value);
    }
    if (entries.length > 0) tables.touch(this.address, this.struct.quads);
  }

  dispose(): void {
    for (const texture of this.textures.values()) texture.addUsers(-1);
    this.store.tables.free(this.address, this.struct.quads);
  }

  private typeOf(name: string, value: Value): FieldType {
    const label = `${this.label}.${name}`;
    // A texture's type is one that no array has.
    if (value instanceof Texture) return checkHandle(label, value, Texture, this.store) && 'TextureId';
    const kind = value instanceof Uint32Array ? 'u' : value instanceof Int32Array ? 'i' : 'f';
    const { length } = checkNumbers(
      label,
      typeof value === 'number' ? [value] : value,
      1,
      2,
      3,
      4,
      ...(kind === 'f' ? [16] : []),
    );
    return (length === 1 ? `${kind}32` : length === 16 ? 'mat4x4f' : `vec${length}${kind}`) as FieldType;
  }
}
