// Runs the readers on this thread, and writes small files for them.
import { readGltf } from '../../src/formats/gltf/read.ts';
import { Input } from '../../src/formats/input.ts';
import { worldMatrices } from '../../src/formats/model-data.ts';
import { readObj } from '../../src/formats/obj/read.ts';
import { readPly } from '../../src/formats/ply/read.ts';
import { sniffFormat } from '../../src/formats/sniff.ts';
import { readStl } from '../../src/formats/stl/read.ts';

const READERS = { gltf: readGltf, obj: readObj, ply: readPly, stl: readStl };

/** With `step`, the bytes come that many at a time and their number is not known, as from a server. */
export function inputOf(content, step) {
  const bytes = Buffer.from(content);
  let at = 0;
  const read = async (into) => {
    const count = bytes.copy(into, 0, at, Math.min(at + (step ?? into.length), bytes.length));
    at += count;
    return count;
  };
  return new Input({ size: step ? undefined : bytes.length, read, close() {} });
}

/** The model, with its `meshes` and the paths that it `opened`. */
export async function read(content, { name = '', files = {}, step } = {}) {
  const [meshes, opened] = [[], []];
  const openUri = async (uri) => {
    if (!(uri in files)) throw new Error('there is no such file');
    opened.push(uri);
    return inputOf(files[uri], step);
  };
  const input = inputOf(content, step);
  const sink = { add: (mesh) => meshes.push(mesh), flush() {} };
  const model = await READERS[await sniffFormat(input, name)](input, openUri, sink);
  return { ...model, meshes, opened };
}

/** An attribute at each corner of each mesh, in a row. Positions are in the model's space. */
export function corners({ nodes, shapes, meshes }, attribute = 'positions') {
  return worldMatrices(nodes).flatMap((world, node) =>
    (shapes[nodes.shapeIndices[node]] ?? []).flatMap(({ mesh }) => {
      const { positions, indices, [attribute]: values } = meshes[mesh].data;
      const width = (values.length * 3) / positions.length;
      return Array.from(indices ?? Array(positions.length / 3).keys()).flatMap((vertex) =>
        Array.from(values.subarray(vertex * width, (vertex + 1) * width), (value, axis) =>
          attribute === 'positions' ? value + world[12 + axis] : value,
        ),
      );
    }),
  );
}

const PLY_TYPES = {
  char: 'Int8',
  uchar: 'UInt8',
  short: 'Int16',
  ushort: 'UInt16',
  int: 'Int32',
  uint: 'UInt32',
  float: 'Float',
  double: 'Double',
};
export const PLY_FORMATS = ['ascii', 'binary_little_endian', 'binary_big_endian'];

/** `elements` has for each name its properties, as a header words them, and then its rows. */
export function ply(format, elements, comments = []) {
  const header = ['ply', `format ${format} 1.0`, ...comments.map((text) => `comment ${text}`)];
  const body = [];
  const write = (type, value) => {
    if (format === 'ascii') return body.push(Buffer.from(`${value} `));
    const bytes = Buffer.alloc(8);
    const order = type.endsWith('char') ? '' : format.includes('little') ? 'LE' : 'BE';
    return body.push(bytes.subarray(0, bytes[`write${PLY_TYPES[type]}${order}`](value)));
  };
  for (const [name, [properties, ...rows]] of Object.entries(elements)) {
    const list = properties.split(', ');
    header.push(`element ${name} ${rows.length}`, ...list.map((property) => `property ${property}`));
    for (const row of rows) {
      for (const [i, [type, countType, itemType]] of list.map((property) => property.split(' ')).entries()) {
        write(type === 'list' ? countType : type, row[i].length ?? row[i]);
        if (type === 'list') for (const item of row[i]) write(itemType, item);
      }
      if (format === 'ascii') body.push(Buffer.from('\n'));
    }
  }
  return Buffer.concat([Buffer.from(`${header.join('\n')}\nend_header\n`), ...body]);
}

/** Each triangle is nine numbers, and may have its two spare bytes as a tenth. */
export function binaryStl(triangles, header = '') {
  const bytes = Buffer.alloc(84 + triangles.length * 50);
  bytes.write(header, 'latin1');
  bytes.writeUInt32LE(triangles.length, 80);
  for (const [i, triangle] of triangles.entries()) {
    for (let k = 0; k < 9; k++) bytes.writeFloatLE(triangle[k], 96 + i * 50 + k * 4);
    bytes.writeUInt16LE(triangle[9] ?? 0, 132 + i * 50);
  }
  return bytes;
}

export function textStl(triangles, name = '') {
  const facet = (t) =>
    ` facet normal 0 0 1\n  outer loop\n${[0, 3, 6].map((at) => `   vertex ${t.slice(at, at + 3).join(' ')}\n`).join('')}  endloop\n endfacet\n`;
  return `solid ${name}\n${triangles.map(facet).join('')}endsolid ${name}\n`;
}

/** The same text as other tools and people save it. */
export const RESAVED = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  CR: (text) => text.replaceAll('\n', '\r'),
  'a byte order mark': (text) => `\ufeff${text}`,
  tabs: (text) => text.replaceAll(' ', '\t'),
  'blanks and empty lines': (text) => text.replaceAll('\n', ' \n\n  '),
  'no last line end': (text) => text.trimEnd(),
  exponents: (text) => text.replace(/-?\d+\.\d+/g, (number) => Number(number).toExponential(8).toUpperCase()),
};
