import { broken } from '../gltf/document.js';
import { linearise } from '../plain/colors.js';
import { Growing } from '../plain/growing.js';
import { Positions } from '../plain/positions.js';
import { type Block, copyColumn, readValue } from './block.js';
import { type Element, findProperty, type Type } from './header.js';
import type { RowReader } from './rows.js';

const NORMALS = ['x', 'y', 'z'].map((axis) => [`n${axis}`, `normal_${axis}`]);
const UVS = [
  ['s', 'u', 'texture_u', 'texture_s'],
  ['t', 'v', 'texture_v', 'texture_t'],
];
const CHANNELS = ['red', 'green', 'blue', 'alpha'].map((name) => [name, `diffuse_${name}`, name[0]]);
const FULL_CHANNEL: Partial<Record<Type, number>> = { uint16: 65535, float32: undefined, float64: undefined };

/** Some properties of an element, side by side. */
export class Attribute extends Growing<Float32Array> {
  private constructor(
    private readonly properties: number[],
    readonly type: Type,
    rows: number,
  ) {
    super(Float32Array, rows * properties.length);
  }

  /** Each of `names` lists the spellings of one property. Undefined unless the element has them all. */
  static find(element: Element, names: string[][], rows: number): Attribute | undefined {
    const properties = names.map((spellings) => findProperty(element, spellings));
    return properties.includes(-1)
      ? undefined
      : new Attribute(properties, element.properties[properties[0]].type, rows);
  }

  static findColors(element: Element, rows: number): Attribute | undefined {
    return Attribute.find(element, CHANNELS, rows) ?? Attribute.find(element, CHANNELS.slice(0, 3), rows);
  }

  get width(): number {
    return this.properties.length;
  }

  add(block: Block): void {
    const first = this.extend(block.count * this.width);
    for (const [i, property] of this.properties.entries())
      copyColumn(block, property, this.array, first + i, this.width);
  }

  /** In place. */
  toLinear(): Float32Array {
    return linearise(this.filled, this.width, this.type in FULL_CHANNEL ? FULL_CHANNEL[this.type] : 255);
  }
}

export class Vertices implements RowReader {
  readonly positions: Positions;
  readonly normals?: Attribute;
  readonly uvs?: Attribute;
  readonly colors?: Attribute;
  /** Where the first vertex is whose position is not finite. */
  firstLost?: string;
  private readonly axes: number[];

  /** It starts with room for `rows`. */
  constructor(element: Element, rows: number) {
    this.axes = ['x', 'y', 'z'].map((axis) => findProperty(element, [axis]));
    if (this.axes.includes(-1)) throw broken(`its header gives vertices no ${'xyz'[this.axes.indexOf(-1)]}`);
    this.positions = new Positions(rows * 3);
    this.normals = Attribute.find(element, NORMALS, rows);
    this.uvs = Attribute.find(element, UVS, rows);
    this.colors = Attribute.findColors(element, rows);
  }

  add(block: Block): void {
    const { positions } = this;
    const first = positions.extend(block.count * 3);
    for (const [axis, property] of this.axes.entries()) {
      if (block.cells[property].type === 'float32') copyColumn(block, property, positions.array, first + axis, 3);
      else copyExactly(block, property, positions, first + axis);
    }
    const lost = this.firstLost ? -1 : firstNotFinite(positions.array, first, positions.length);
    if (lost >= 0) this.firstLost = block.placeOf(Math.floor((lost - first) / 3));
    for (const attribute of [this.normals, this.uvs, this.colors]) attribute?.add(block);
  }
}

function copyExactly(
  { view, start, stride, count, cells, isLittle }: Block,
  property: number,
  out: Positions,
  first: number,
) {
  const { offset, type } = cells[property];
  for (let row = 0; row < count; row++)
    out.set(first + row * 3, readValue(view, start + offset + row * stride, type, isLittle));
}

function firstNotFinite(values: Float32Array, start: number, end: number): number {
  for (let at = start; at < end; at++) if (values[at] * 0 !== 0) return at;
  return -1;
}
