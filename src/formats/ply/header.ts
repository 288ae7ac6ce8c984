import { broken } from '../gltf/document.js';
import { type Lines, quote } from '../plain/lines.js';

export const TYPE_BYTES = {
  int8: 1,
  uint8: 1,
  int16: 2,
  uint16: 2,
  int32: 4,
  uint32: 4,
  float32: 4,
  float64: 8,
  int64: 8,
  uint64: 8,
};
export type Type = keyof typeof TYPE_BYTES;

const TYPE_BY_NAME = new Map(
  Object.entries({
    ...Object.fromEntries(Object.keys(TYPE_BYTES).map((type) => [type, type])),
    ...{ char: 'int8', uchar: 'uint8', short: 'int16', ushort: 'uint16', int: 'int32', uint: 'uint32' },
    ...{ float: 'float32', double: 'float64' },
  }) as [string, Type][],
);
const FORMATS = ['ascii', 'binary_little_endian', 'binary_big_endian'] as const;
const MAX_PROPERTIES = 4096;

export interface Property {
  /** In lower case. */
  name: string;
  type: Type;
  /** Only of a list. */
  countType?: Type;
}

export interface Element {
  name: string;
  count: number;
  properties: Property[];
}

export interface Header {
  format: (typeof FORMATS)[number];
  elements: Element[];
  textures: string[];
}

/** Leaves `lines` on the line of `end_header`, after that word. */
export async function readHeader(lines: Lines): Promise<Header> {
  const header: Partial<Header> & Omit<Header, 'format'> = { elements: [], textures: [] };
  for (; await lines.more(); lines.next()) {
    const word = lines.word();
    const keyword = word.toLowerCase();
    if (keyword === 'end_header') {
      if (!header.format) throw lines.fail('the header has no format line');
      return header as Header;
    }
    if (keyword === 'format') header.format = readFormat(lines);
    else if (keyword === 'element') header.elements.push(readElement(lines));
    else if (keyword === 'property') addProperty(lines, header.elements.at(-1));
    else if (keyword === 'comment' && lines.word().toLowerCase() === 'texturefile') header.textures.push(lines.rest());
    else if (/element|property/.test(keyword))
      throw lines.fail(`${quote(word)} has other characters than blanks around its keyword`);
    // Some tools sign their files with a line that is not marked as a comment, so only data is refused.
    else if (/^[-+.\d]|\ufffd/.test(word)) throw lines.fail('the data starts, and there was no end_header');
  }
  throw broken(`line ${lines.line}: it ends, and there was no end_header`);
}

function readFormat(lines: Lines): Header['format'] {
  const word = lines.word();
  const format = FORMATS.find((name) => name === word.toLowerCase());
  if (!format) throw lines.fail(`the format is ${quote(word)}, and must be one of ${FORMATS.join(', ')}`);
  return format;
}

function readElement(lines: Lines): Element {
  const [name, count] = [lines.word().toLowerCase(), lines.word()];
  if (!/^\d+$/.test(count))
    throw lines.fail(`the count of ${quote(name)} is ${quote(count)}, and must be a whole number`);
  return { name, count: Number(count), properties: [] };
}

function addProperty(lines: Lines, element: Element | undefined): void {
  if (!element) throw lines.fail('a property comes before any element');
  if (element.properties.length === MAX_PROPERTIES)
    throw lines.fail(`an element has over ${MAX_PROPERTIES} properties`);
  const typeOf = (word: string) => {
    const type = TYPE_BY_NAME.get(word.toLowerCase());
    if (!type) throw lines.fail(`${quote(word)} is not a type of PLY`);
    return type;
  };
  const first = lines.word();
  const countType = first.toLowerCase() === 'list' ? typeOf(lines.word()) : undefined;
  const type = typeOf(countType ? lines.word() : first);
  element.properties.push({ name: lines.word().toLowerCase(), type, countType });
}

/** The place among an element's properties of the first of `names` that it has as a list, or as a number. Or -1. */
export function findProperty({ properties }: Element, names: string[], isList = false): number {
  const places = names.map((wanted) =>
    properties.findIndex(({ name, countType }) => name === wanted && !!countType === isList),
  );
  return places.find((place) => place >= 0) ?? -1;
}

/** What a row takes in a binary file if its lists are empty. */
export function leastRowBytes(properties: Property[]): number {
  return properties.reduce((sum, { type, countType }) => sum + TYPE_BYTES[countType ?? type], 0);
}
