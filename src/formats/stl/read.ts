import type { Input, OpenUri } from '../input.js';
import type { MeshSink, ModelData } from '../model-data.js';
import { ModelBuilder } from '../plain/builder.js';
import { isText } from '../sniff.js';
import { readBinaryStl } from './binary.js';
import { readTextStl } from './text.js';

/** Facets' normals are not read: they are often wrong, and flat shading gives what they should say. */
export async function readStl(input: Input, openUri: OpenUri, sink: MeshSink): Promise<ModelData> {
  const builder = new ModelBuilder(sink, openUri);
  await ((await isText(input)) ? readTextStl : readBinaryStl)(input, builder);
  return builder.finish();
}
