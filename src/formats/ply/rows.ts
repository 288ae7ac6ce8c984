// Turns the body of a file, in any of its three formats, into blocks of rows.
import { broken } from '../gltf/document.js';
import type { Input } from '../input.js';
import { Growing } from '../plain/growing.js';
import type { Lines } from '../plain/lines.js';
import { readNumbers } from '../plain/numbers.js';
import { type Block, readValue } from './block.js';
import { type Element, leastRowBytes, TYPE_BYTES } from './header.js';

/** Takes an element's rows in order. */
export interface RowReader {
  add(block: Block): void;
  /** May take up to `most` rows straight from a binary file's window. Says how many it took. */
  takeRaw?(input: Input, most: number, isLittle: boolean): number;
}

const TABLE_CELLS = 2 ** 14;
const isLittleMachine = new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;

/** Rows that are decoded one at a time. */
class Table {
  readonly capacity: number;
  readonly cells: Float64Array;
  readonly lists: Growing<Float64Array>[];
  /** Each row's line or byte. */
  readonly places: Float64Array;
  count = 0;
  private readonly layout: Block['cells'];

  constructor(
    { properties, count }: Element,
    private readonly unit: string,
    private readonly reader: RowReader | undefined,
  ) {
    this.capacity = Math.min(Math.ceil(TABLE_CELLS / properties.length), count);
    this.cells = new Float64Array(this.capacity * properties.length);
    this.places = new Float64Array(this.capacity);
    this.lists = properties.map(() => new Growing(Float64Array, 0));
    this.layout = properties.map((_, i) => ({ offset: i * 8, type: 'float64' }));
  }

  flush(): void {
    const { count, layout: cells } = this;
    const placeOf = (row: number) => `${this.unit} ${this.places[row]}`;
    const view = new DataView(this.cells.buffer);
    const lists = this.lists.map(({ array }) => array);
    this.reader?.add({
      view,
      start: 0,
      stride: cells.length * 8,
      count,
      isLittle: isLittleMachine,
      cells,
      lists,
      placeOf,
    });
    this.count = 0;
    for (const list of this.lists) list.length = 0;
  }
}

function cutShort(place: string, { name, count }: Element, done: number) {
  return broken(`${place}: it is cut short: it has ${done} of the ${count} rows that its header gives for ${name}`);
}

export async function readBinaryRows(input: Input, element: Element, isLittle: boolean, reader?: RowReader) {
  const { properties, count } = element;
  const stride = leastRowBytes(properties);
  const table = properties.some(({ countType }) => countType) ? new Table(element, 'byte', reader) : undefined;
  let end = 0;
  const cells = properties.map(({ type }) => {
    end += TYPE_BYTES[type];
    return { type, offset: end - TYPE_BYTES[type] };
  });
  for (let done = 0, needed = stride; done < count; ) {
    if (!(await input.need(needed))) throw cutShort(`byte ${input.position}`, element, done);
    if (table) {
      done += reader?.takeRaw?.(input, count - done, isLittle) ?? 0;
      const most = Math.min(table.capacity, count - done);
      needed = decodeRows(input, element, isLittle, table, most);
      done += table.count;
      table.flush();
    } else {
      const { view, at: start, position } = input;
      const rows = Math.min(Math.floor((input.end - start) / stride), count - done);
      const placeOf = (row: number) => `byte ${position + row * stride}`;
      reader?.add({ view, start, stride, count: rows, isLittle, cells, lists: [], placeOf });
      input.at += rows * stride;
      done += rows;
    }
  }
}

/** Decodes up to `most` whole rows from the window. Gives how many bytes the next is known to need. */
function decodeRows(input: Input, { properties }: Element, isLittle: boolean, table: Table, most: number): number {
  const { view, end } = input;
  const { cells, lists } = table;
  const sizes = properties.map(({ type }) => TYPE_BYTES[type]);
  const cellSizes = properties.map(({ type, countType }) => TYPE_BYTES[countType ?? type]);
  for (; table.count < most; table.count++) {
    let { at } = input;
    table.places[table.count] = input.position;
    for (let i = 0; i < properties.length; i++) {
      const { type, countType } = properties[i];
      if (at + cellSizes[i] > end) return at + cellSizes[i] - input.at;
      const value = readValue(view, at, countType ?? type, isLittle);
      cells[table.count * properties.length + i] = value;
      at += cellSizes[i];
      if (!countType) continue;
      if (value >>> 0 !== value) throw broken(`byte ${input.position}: a list has the length ${value}`);
      if (at + value * sizes[i] > end) return at + value * sizes[i] - input.at;
      const list = lists[i];
      const values = list.reserve(value);
      for (let k = 0; k < value; k++, at += sizes[i]) values[list.length++] = readValue(view, at, type, isLittle);
    }
    input.at = at;
  }
  return 1;
}

export async function readTextRows(lines: Lines, element: Element, reader?: RowReader) {
  const table = new Table(element, 'line', reader);
  for (let done = 0; done < element.count; ) {
    if (!(await lines.more())) throw cutShort(`line ${lines.line}`, element, done);
    parseRows(lines, element, table, Math.min(table.capacity, element.count - done));
    done += table.count;
    table.flush();
  }
}

function parseRows(lines: Lines, { name, properties }: Element, table: Table, most: number): void {
  const { cells, lists } = table;
  const width = properties.length;
  const hasLists = properties.some(({ countType }) => countType);
  const misfit = (how: string) =>
    lines.fail(`a row of ${name} has ${how} numbers than its header gives it, or the header's counts are wrong`);
  for (; table.count < most && lines.at < lines.end; lines.next()) {
    if (lines.isAtEnd()) continue;
    const row = table.count * width;
    if (!hasLists && readNumbers(lines, cells, row, width) < width) throw misfit('fewer');
    for (let i = 0; hasLists && i < width; i++) {
      if (readNumbers(lines, cells, row + i, 1) < 1) throw misfit('fewer');
      if (!properties[i].countType) continue;
      const length = cells[row + i];
      if (length >>> 0 !== length)
        throw lines.fail(`a list of ${name} has the length ${length}, or the header's counts are wrong`);
      const list = lists[i];
      if (length > lines.end - lines.at || readNumbers(lines, list.reserve(length), list.length, length) < length)
        throw misfit('fewer');
      list.length += length;
    }
    if (!lines.isAtEnd()) throw misfit('more');
    table.places[table.count++] = lines.line;
  }
}
