import { broken } from '../gltf/document.js';
import type { Input, OpenUri } from '../input.js';
import type { MeshSink, ModelData } from '../model-data.js';
import { ModelBuilder } from '../plain/builder.js';
import { Lines } from '../plain/lines.js';
import { Edges, Faces } from './faces.js';
import { type Element, type Header, leastRowBytes, readHeader } from './header.js';
import { addMeshes } from './meshes.js';
import { type RowReader, readBinaryRows, readTextRows } from './rows.js';
import { Vertices } from './vertices.js';

export async function readPly(input: Input, openUri: OpenUri, sink: MeshSink): Promise<ModelData> {
  const lines = new Lines(input);
  const firstLine = String.fromCharCode(...(await input.peek(16)));
  const header = await readHeader(lines);
  const isText = header.format === 'ascii';
  if (!isText) lines.leave(/\r[^\n]/.test(firstLine));
  const elements = header.elements.filter(({ count, properties }) => count > 0 && properties.length > 0);
  if (!isText) checkSize(input, elements);
  // A header's counts are believed only as far as the file could hold them.
  const roomFor = ({ count, properties }: Element) =>
    Math.min(count, Math.floor((input.size ?? 0) / (isText ? properties.length * 2 : leastRowBytes(properties))));

  const find = (...names: string[]) => elements.find(({ name }) => names.includes(name));
  const [vertex, face, edge] = [find('vertex'), find('face', 'tristrips'), find('edge')];
  const vertexCount = vertex?.count ?? 0;
  const vertices = vertex && new Vertices(vertex, roomFor(vertex));
  const faces = face && new Faces(face, roomFor(face), vertexCount, header.textures.length > 1);
  const edges = edge && new Edges(edge, vertexCount);
  const readers = new Map<Element | undefined, RowReader | undefined>([
    [vertex, vertices],
    [face, faces],
    [edge, edges],
  ]);
  for (const element of elements) {
    if (isText) await readTextRows(lines, element, readers.get(element));
    else await readBinaryRows(input, element, header.format === 'binary_little_endian', readers.get(element));
  }

  const builder = new ModelBuilder(sink, openUri);
  const extra = await findExtra(input, lines, header);
  if (extra)
    builder.warnings.push(`${extra}: it goes on after the rows that its header counts, and the rest is left out`);
  if (vertices) await addMeshes(builder, vertices, faces, edges, header.textures);
  return builder.finish();
}

function checkSize({ size = Infinity, position }: Input, elements: Element[]): void {
  let end = position;
  for (const { name, count, properties } of elements) {
    end += count * leastRowBytes(properties);
    if (end > size)
      throw broken(
        `it is cut short: the ${count} rows that its header gives for ${name} reach byte ${end}, and it has ${size}`,
      );
  }
}

/** Where there is more than blanks after the last row. */
async function findExtra(input: Input, lines: Lines, { format }: Header): Promise<string | undefined> {
  if (format !== 'ascii') return (await input.need(3)) ? `byte ${input.position}` : undefined;
  for (; await lines.more(); lines.next()) if (!lines.isAtEnd()) return `line ${lines.line}`;
  return undefined;
}
