import { open } from 'node:fs/promises';
import { openContainer } from '../../formats/gltf/container.js';

/** A GLB's header, and that of its first chunk, which is the JSON. */
const GLB_HEAD_BYTES = 20;

/** The URIs of the buffers and images that a glTF or GLB file keeps elsewhere. */
export async function readReferences(path: string): Promise<string[]> {
  const { json } = openContainer(await readDescription(path));
  const uris = [json.buffers, json.images].flat().map((entry) => entry?.uri);
  return [...new Set(uris)].filter((uri): uri is string => typeof uri === 'string' && !uri.startsWith('data:'));
}

/** All of a .gltf. Of a GLB, which can hold gigabytes, a GLB that ends after the JSON. */
async function readDescription(path: string): Promise<Uint8Array> {
  const file = await open(path);
  try {
    const start = async (length: number) => (await file.read(Buffer.alloc(length), 0, length, 0)).buffer;
    const head = await start(GLB_HEAD_BYTES);
    if (head.toString('latin1', 0, 4) !== 'glTF') return await file.readFile();
    const bytes = await start(Math.min(GLB_HEAD_BYTES + head.readUInt32LE(12), (await file.stat()).size));
    if (bytes.length >= GLB_HEAD_BYTES) bytes.writeUInt32LE(bytes.length, 8);
    return bytes;
  } finally {
    await file.close();
  }
}
