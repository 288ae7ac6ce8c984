// Typed values for users' code. A value's JavaScript type gives its WGSL type, so nothing is declared twice.
import { checkNumbers, invalid, merge } from '../../check.js';
import { defineStruct, type FieldType, type Struct } from '../../gpu/struct.js';
import { inTables } from '../layout.js';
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
  /** Copies of the arrays. */
  private readonly held: Record<string, Value> = Object.create(null);
  private readonly trusted: Set<Value>;

  constructor(
    private readonly store: SceneStore,
    private readonly label: string,
    /** Whether its code cannot ask for pages, and so wants all of its textures'. */
    private readonly isBlind: boolean,
    given: Record<string, Value> = {},
    carried?: Values,
  ) {
    const values = merge(carried?.held ?? {}, given);
    // A texture that is in use can have been disposed of.
    this.trusted = new Set(Object.values(carried?.held ?? {}));
    for (const [name, value] of Object.entries(values)) {
      if (!/^[A-Za-z]\w*$/.test(name)) throw invalid(`${label} has the name "${name}", which WGSL cannot use`);
      this.types[name] = this.typeOf(name, value);
    }
    // WGSL has no empty struct.
    if (Object.keys(values).length === 0) this.types.none = 'u32';
    this.struct = defineStruct(label, this.types);
    this.address = store.tables.allocate(this.struct.quads);
    this.set(values);
    this.trusted.clear();
  }

  get bytes(): number {
    return this.struct.words * 4;
  }

  /** Declares the struct `name`, and the function `load<name>` of an address. */
  loader(name: string): string {
    return defineStruct(name, this.types).loaderFrom(inTables);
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
      const old = this.held[name];
      this.use(value, 1);
      this.use(old, -1);
      this.held[name] =
        value instanceof Texture ? value : typeof value === 'number' ? value : (value as number[]).slice();
    }
    if (entries.length > 0) tables.touch(this.address, this.struct.quads);
  }

  dispose(): void {
    for (const value of Object.values(this.held)) this.use(value, -1);
    this.store.tables.free(this.address, this.struct.quads);
  }

  private use(value: Value | undefined, count: number): void {
    if (!(value instanceof Texture)) return;
    if (this.isBlind) value.addBlindUsers(count);
    value.addUsers(count);
  }

  private typeOf(name: string, value: Value): FieldType {
    const label = `${this.label}.${name}`;
    // A texture's type is one that no array has.
    if (value instanceof Texture)
      return (this.trusted.has(value) || checkHandle(label, value, Texture, this.store)) && 'TextureId';
    if (typeof value !== 'number' && typeof value?.length !== 'number')
      throw invalid(`${label} must be a number, an array of numbers or a texture`);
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
