import { pathToFileURL } from 'node:url';
import { openContainer } from '../../formats/gltf/container.js';
import { Input } from '../../formats/input.js';
import { open } from '../../platform/node/files.js';

/** The URIs of the buffers and images that a glTF or GLB file keeps elsewhere. */
export async function readReferences(path: string): Promise<string[]> {
  const input = new Input(await open(pathToFileURL(path)));
  const { json } = await openContainer(input).finally(() => input.close());
  const uris = [json.buffers, json.images].flat().map((entry) => entry?.uri);
  return [...new Set(uris)].filter((uri): uri is string => typeof uri === 'string' && !uri.startsWith('data:'));
}
