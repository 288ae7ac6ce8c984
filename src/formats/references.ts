// The files that a model names, found without reading its meshes.
import { openContainer } from './gltf/container.js';
import type { Input, OpenUri } from './input.js';
import { MAPS } from './obj/maps.js';
import { type MtlEntry, readLibrary } from './obj/mtl.js';
import { libraryNames } from './obj/parse.js';
import { keywords, Lines } from './plain/lines.js';
import { openPath, placesOf } from './plain/paths.js';
import { readHeader } from './ply/header.js';
import type { Format } from './sniff.js';

/** Tools name an OBJ's libraries at its top. */
const OBJ_HEAD_BYTES = 2 ** 24;
const { mtllib } = keywords('mtllib');

/** As URIs relative to the model. Of the places where a path can be, it gives the first that opens, or else the best. */
export async function readReferences(format: Format, input: Input, openUri: OpenUri): Promise<string[]> {
  const find = (path: string, folder?: string) =>
    openPath(openUri, path, folder).then(
      ([file, place]) => {
        file.close();
        return place;
      },
      () => placesOf(path, folder)[0],
    );
  const uris: unknown[] = [];
  if (format === 'gltf') {
    const { json } = await openContainer(input);
    for (const entry of [json.buffers, json.images].flat()) uris.push(entry?.uri);
  } else if (format === 'ply') {
    for (const path of (await readHeader(new Lines(input))).textures) uris.push(await find(path));
  } else if (format === 'obj') {
    const entries = new Map<string, MtlEntry>();
    for (const path of await librariesOf(input))
      uris.push(await readLibrary(openUri, path, entries, () => {}).catch(() => placesOf(path)[0]));
    const keys = Object.values(MAPS).flat();
    for (const { maps, folder } of entries.values())
      for (const [key, { path }] of maps) if (keys.includes(key)) uris.push(await find(path, folder));
  }
  return [...new Set(uris)].filter((uri): uri is string => typeof uri === 'string' && !uri.startsWith('data:'));
}

async function librariesOf(input: Input): Promise<Set<string>> {
  const names = new Set<string>();
  const lines = new Lines(input, true);
  while (input.position < OBJ_HEAD_BYTES && (await lines.more())) {
    for (; lines.at < lines.end; lines.next())
      if (lines.accept(mtllib)) for (const name of libraryNames(lines.rest())) names.add(name);
  }
  return names;
}
