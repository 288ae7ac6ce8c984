// The elements that join vertices: faces, strips of triangles and edges.
import { broken } from '../gltf/document.js';
import type { Input } from '../input.js';
import { Growing } from '../plain/growing.js';
import { cornerInFan, Polygons } from '../plain/polygons.js';
import { type Block, cellOf } from './block.js';
import { type Element, findProperty, leastRowBytes, TYPE_BYTES } from './header.js';
import type { RowReader } from './rows.js';
import { Attribute } from './vertices.js';

function checkIndex(index: number, vertexCount: number, block: Block, row: number): number {
  if (index >>> 0 === index && index < vertexCount) return index;
  throw broken(`${block.placeOf(row)}: it uses vertex ${index}, and there are ${vertexCount}, counted from 0`);
}

export class Faces implements RowReader {
  readonly indices: Growing<Uint32Array>;
  readonly polygons = new Polygons();
  /** Of each face. */
  readonly colors?: Attribute;
  readonly textures?: Attribute;
  /** Of each corner of a face. */
  readonly uvs?: Growing<Float32Array>;
  /** Only if there are any of the above: for each of `indices`, its face, and its place in `uvs`. */
  readonly sources?: { faces: Growing<Uint32Array>; corners: Growing<Uint32Array> };
  private readonly list: number;
  private readonly uvList: number;
  private count = 0;

  /** It starts with room for `rows` triangles. */
  constructor(
    private readonly element: Element,
    rows: number,
    private readonly vertexCount: number,
    hasTextures: boolean,
  ) {
    this.list = findProperty(element, ['vertex_indices', 'vertex_index', 'vertex_indexes'], true);
    if (this.list < 0) throw broken(`its header gives ${element.name} no list vertex_indices`);
    this.indices = new Growing(Uint32Array, rows * 3);
    this.colors = Attribute.findColors(element, rows);
    this.uvList = findProperty(element, ['texcoord'], true);
    if (this.uvList >= 0) this.uvs = new Growing(Float32Array);
    if (hasTextures) this.textures = Attribute.find(element, [['texnumber']], rows);
    if (this.colors || this.uvs || this.textures)
      this.sources = { faces: new Growing(Uint32Array), corners: new Growing(Uint32Array) };
  }

  add(block: Block): void {
    if (this.element.name === 'tristrips') this.addStrips(block);
    else this.addPolygons(block);
  }

  /** Takes the usual rows: triangles of 32-bit indices, with nothing else that is used. */
  takeRaw(input: Input, most: number, isLittle: boolean): number {
    const { name, properties } = this.element;
    const { type, countType } = properties[this.list];
    const isUsual = (type === 'int32' || type === 'uint32') && TYPE_BYTES[countType ?? type] === 1;
    if (!isUsual || this.sources || name !== 'face' || properties.filter((each) => each.countType).length > 1) return 0;
    const stride = leastRowBytes(properties) + 12;
    const rows = Math.min(most, Math.floor((input.end - input.at) / stride));
    const { indices, vertexCount } = this;
    const { view } = input;
    const out = indices.reserve(rows * 3);
    let at = input.at + leastRowBytes(properties.slice(0, this.list));
    let to = indices.length;
    let row = 0;
    for (; row < rows && view.getUint8(at) === 3; row++, at += stride, to += 3) {
      const a = view.getUint32(at + 1, isLittle);
      const b = view.getUint32(at + 5, isLittle);
      const c = view.getUint32(at + 9, isLittle);
      if (a >= vertexCount || b >= vertexCount || c >= vertexCount) break;
      out[to] = a;
      out[to + 1] = b;
      out[to + 2] = c;
    }
    indices.length = to;
    input.at += row * stride;
    return row;
  }

  private addPolygons(block: Block): void {
    const { indices, vertexCount } = this;
    const list = block.lists[this.list];
    for (let row = 0, from = 0, uvFrom = 0; row < block.count; row++) {
      const corners = cellOf(block, row, this.list);
      const length = Math.max(corners - 2, 0) * 3;
      this.polygons.add(indices.length, corners);
      const first = indices.extend(length);
      const out = indices.array;
      for (let i = 0; i < length; i++)
        out[first + i] = checkIndex(list[from + cornerInFan(i)], vertexCount, block, row);
      from += corners;
      if (this.sources) uvFrom += this.addSources(block, row, corners, uvFrom);
    }
    this.count += block.count;
    this.colors?.add(block);
    this.textures?.add(block);
  }

  /** Gives how many texture coordinates the row has. */
  private addSources(block: Block, row: number, corners: number, uvFrom: number): number {
    const { uvs, sources } = this;
    for (let i = 0; i < (corners - 2) * 3; i++) {
      sources?.faces.push(this.count + row);
      sources?.corners.push((uvs?.length ?? 0) / 2 + cornerInFan(i));
    }
    if (!uvs) return 0;
    const given = cellOf(block, row, this.uvList);
    if (given !== 0 && given !== corners * 2)
      throw broken(`${block.placeOf(row)}: a face has ${corners} corners, and ${given} numbers in texcoord`);
    for (let i = 0; i < corners * 2; i++) uvs.push(given ? block.lists[this.uvList][uvFrom + i] : 0);
    return given;
  }

  /** An index of -1 starts a new strip. */
  private addStrips(block: Block): void {
    const list = block.lists[this.list];
    for (let row = 0, at = 0; row < block.count; row++) {
      const end = at + cellOf(block, row, this.list);
      for (let start = at; at < end; at++) {
        if (list[at] === -1) start = at + 1;
        const odd = (at - start) % 2;
        if (at - start >= 2)
          for (const back of [2 - odd, 1 + odd, 0])
            this.indices.push(checkIndex(list[at - back], this.vertexCount, block, row));
      }
    }
  }
}

export class Edges implements RowReader {
  readonly indices = new Growing(Uint32Array);
  private readonly ends: number[];

  constructor(
    element: Element,
    private readonly vertexCount: number,
  ) {
    this.ends = ['vertex1', 'vertex2'].map((name) => findProperty(element, [name]));
  }

  add(block: Block): void {
    if (this.ends.includes(-1)) return;
    for (let row = 0; row < block.count; row++)
      for (const end of this.ends) this.indices.push(checkIndex(cellOf(block, row, end), this.vertexCount, block, row));
  }
}
