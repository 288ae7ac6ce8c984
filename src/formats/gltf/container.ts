import { DrawlessError, messageOf } from '../../errors.js';
import type { Input } from '../input.js';
import { broken, type Json } from './document.js';

const GLB_MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
const HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;

/** Reads the JSON of a .gltf or .glb file. If there is a binary chunk, of `binaryBytes`, `input` is left at its start. */
export async function openContainer(input: Input): Promise<{ json: Json; binaryBytes?: number }> {
  const word = (byte: number) => input.view.getUint32(input.at + byte, true);
  if (!(await input.need(HEADER_BYTES)) || word(0) !== GLB_MAGIC)
    return { json: parseJson(await input.take(), 'it is neither a GLB nor glTF JSON in UTF-8') };
  const [version, length] = [word(4), word(8)];
  if (version !== 2) throw new DrawlessError('unsupported-file', `it is GLB version ${version}, and Drawless reads 2`);
  const cutShort = (size: number) => broken(`it is cut short: its header says ${length} bytes, and it has ${size}`);
  if (input.size !== undefined && length > input.size) throw cutShort(input.size);
  input.at += HEADER_BYTES;

  let json: Json | undefined;
  while (input.position + CHUNK_HEADER_BYTES <= length) {
    if (!(await input.need(CHUNK_HEADER_BYTES))) throw cutShort(input.position + input.end - input.at);
    const [bytes, type] = [word(0), word(4)];
    const end = input.position + CHUNK_HEADER_BYTES + bytes;
    if (end > length) throw broken(`the chunk at byte ${input.position} runs past the end of the file`);
    input.at += CHUNK_HEADER_BYTES;
    if (json && type === BINARY_CHUNK) return { json, binaryBytes: bytes };
    const text = !json && type === JSON_CHUNK ? await input.take(bytes) : await input.skip(bytes);
    if (input.position < end) throw cutShort(input.position);
    if (text) json = parseJson(text, "the GLB's JSON is broken");
  }
  if (!json) throw broken('the GLB has no JSON chunk');
  return { json };
}

function parseJson(bytes: Uint8Array, problem: string): Json {
  try {
    return JSON.parse(new TextDecoder().decode(bytes)) ?? {};
  } catch (error) {
    throw broken(`${problem} (${messageOf(error)})`);
  }
}
