import type { Type } from './header.js';

/** Some rows of an element, all of one length: as a binary file has them, or else decoded to doubles. */
export interface Block {
  view: DataView;
  /** Where the first row is in `view`, and how far apart rows are, in bytes. */
  start: number;
  stride: number;
  count: number;
  isLittle: boolean;
  /** For each property. A list's cell holds its length. */
  cells: { offset: number; type: Type }[];
  /** For each property that is a list, the values of all rows. */
  lists: Float64Array[];
  /** Where a row is in the file, for messages. */
  placeOf(row: number): string;
}

export function readValue(view: DataView, at: number, type: Type, isLittle: boolean): number {
  switch (type) {
    case 'uint8':
      return view.getUint8(at);
    case 'int32':
      return view.getInt32(at, isLittle);
    case 'float32':
      return view.getFloat32(at, isLittle);
    case 'float64':
      return view.getFloat64(at, isLittle);
    case 'uint32':
      return view.getUint32(at, isLittle);
    case 'uint16':
      return view.getUint16(at, isLittle);
    case 'int16':
      return view.getInt16(at, isLittle);
    case 'int8':
      return view.getInt8(at);
    case 'int64':
      return Number(view.getBigInt64(at, isLittle));
    case 'uint64':
      return Number(view.getBigUint64(at, isLittle));
  }
}

export function cellOf({ view, start, stride, cells, isLittle }: Block, row: number, property: number): number {
  return readValue(view, start + row * stride + cells[property].offset, cells[property].type, isLittle);
}

/** Writes one property of each row to every `width`th number of `out`, from `first`. */
export function copyColumn(block: Block, property: number, out: Float32Array, first: number, width: number): void {
  const { view, stride, isLittle } = block;
  const { offset, type } = block.cells[property];
  const end = first + block.count * width;
  let from = block.start + offset;
  // A loop for each common type is several times as fast as a choice for each value.
  if (type === 'float32' && isLittle)
    for (let to = first; to < end; to += width, from += stride) out[to] = view.getFloat32(from, true);
  else if (type === 'uint8') for (let to = first; to < end; to += width, from += stride) out[to] = view.getUint8(from);
  else for (let to = first; to < end; to += width, from += stride) out[to] = readValue(view, from, type, isLittle);
}
