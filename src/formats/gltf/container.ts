import { DrawlessError, messageOf } from '../../errors.js';
import { broken, type Json } from './document.js';

const GLB_MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
const HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;

/** Splits a .gltf or .glb file, told apart by its content, into its JSON and its binary chunk. */
export function openContainer(bytes: Uint8Array): { json: Json; binary?: Uint8Array } {
  if (bytes.length === 0) throw broken('the file is empty');
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (bytes.length < HEADER_BYTES || view.getUint32(0, true) !== GLB_MAGIC) {
    return { json: parseJson(bytes, 'it is neither a GLB nor glTF JSON in UTF-8') };
  }
  const version = view.getUint32(4, true);
  if (version !== 2) throw new DrawlessError('unsupported-file', `it is GLB version ${version}, and Drawless reads 2`);
  const length = view.getUint32(8, true);
  if (length > bytes.length)
    throw broken(`it is cut short: its header says ${length} bytes, and it has ${bytes.length}`);

  const chunks = new Map<number, Uint8Array>();
  for (let at = HEADER_BYTES; at + CHUNK_HEADER_BYTES <= length; ) {
    const start = at + CHUNK_HEADER_BYTES;
    const end = start + view.getUint32(at, true);
    const type = view.getUint32(at + 4, true);
    if (end > length) throw broken(`the chunk at byte ${at} runs past the end of the file`);
    if (!chunks.has(type)) chunks.set(type, bytes.subarray(start, end));
    at = end;
  }
  const text = chunks.get(JSON_CHUNK);
  if (!text) throw broken('the GLB has no JSON chunk');
  return { json: parseJson(text, "the GLB's JSON is broken"), binary: chunks.get(BINARY_CHUNK) };
}

function parseJson(bytes: Uint8Array, problem: string): Json {
  try {
    return JSON.parse(new TextDecoder().decode(bytes)) ?? {};
  } catch (error) {
    throw broken(`${problem} (${messageOf(error)})`);
  }
}
