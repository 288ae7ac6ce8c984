// Ways to spoil a file. Each takes `random`, and gives a changed copy.
import { gunzipSync, gzipSync } from 'node:zlib';
import { readHeader, writeHeader } from '../../src/formats/baked/container.ts';
import { readDirectory, writeDirectory } from '../../src/formats/baked/directory.ts';

const INTEGERS = [0, 1, 2, 3, 4, 7, 127, 128, 255, 256, 4096, 65535, 65536, 1e8, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];
const NUMBERS = [...INTEGERS, -1, 0.5, -0.5, 1e-40, 1e30, 3e38, -3e38, 1e300, 2 ** 53, 5121, 5123, 5125, 5126];
/** The bits of NaN, both infinities, the largest float and the least. */
const WORDS = [...INTEGERS, 0x7fc00000, 0x7f800000, 0xff800000, 0x7f7fffff, 0x00800000];
const VALUES = [null, true, '', '1', 'constructor', 'length', 'VEC2', 'MAT4', 'data:', 'a://[', [], [null], [[]], {}];
const TOKENS = ['nan', 'inf', '1e999', '-', '/', '//', '\\', '\\\n', '#', '\0', '\r', '\n', '"', '', 'list', '-s'];

export const below = (random, count) => Math.floor(random() * count);
export const pick = (random, list) => list[below(random, list.length)];

export function mutateBytes(random, given) {
  const bytes = Buffer.from(given);
  // Headers are at the start.
  const at = below(random, random() < 0.4 ? Math.min(bytes.length, 128) : bytes.length);
  const length = 1 + below(random, 24);
  const word = Buffer.from(Uint32Array.of(pick(random, WORDS)).buffer);
  const overwrite = (part, to) => bytes.fill(part, to, Math.min(to + part.length, bytes.length));
  return pick(random, [
    () => overwrite(Buffer.of(bytes[at] ^ (1 << below(random, 8))), at),
    () => overwrite(Buffer.of(pick(random, INTEGERS)), at),
    () => overwrite(word, at - (at % 4)),
    () => overwrite(word, at - (at % 4)),
    () => overwrite(random() < 0.5 ? word : word.reverse(), at),
    () => overwrite(Buffer.from(bytes.subarray(below(random, bytes.length)).subarray(0, length + 1)), at),
    () => bytes.subarray(0, at),
    () => Buffer.concat([bytes.subarray(0, at), bytes.subarray(Math.max(at + pick(random, [length, -length]), 0))]),
  ])();
}

/** Changes a word or a line. Latin-1 keeps any binary data as it is. */
export function mutateText(random, bytes) {
  const parts = bytes.toString('latin1').split(random() < 0.7 ? /([ /\n])/ : /(\n)/);
  const place = () => below(random, parts.length / 2) * 2;
  parts[place()] = pick(random, [pick(random, NUMBERS), pick(random, TOKENS), parts[place()], below(random, 9)]);
  return Buffer.from(parts.join(''), 'latin1');
}

/** In place: drops, copies or replaces one value anywhere in the tree. */
export function mutateTree(random, root) {
  const places = [];
  const visit = (owner) => {
    for (const key of Object.keys(owner)) {
      places.push([owner, key]);
      if (owner[key] && typeof owner[key] === 'object') visit(owner[key]);
    }
  };
  visit(root);
  const [owner, key] = pick(random, places);
  const [otherOwner, otherKey] = pick(random, places);
  const roll = random();
  if (roll < 0.15) Array.isArray(owner) ? owner.splice(key, 1) : delete owner[key];
  else if (roll < 0.25) owner[key] = structuredClone(otherOwner[otherKey]);
  else if (roll < 0.3) owner[otherKey] = structuredClone(otherOwner[otherKey]);
  else if (roll < 0.5 || typeof owner[key] !== 'number') owner[key] = structuredClone(pick(random, VALUES));
  else owner[key] = roll < 0.7 ? owner[key] + pick(random, [-1, 1]) : pick(random, NUMBERS);
  return root;
}

export function mutateJson(random, bytes) {
  return Buffer.from(JSON.stringify(mutateTree(random, JSON.parse(bytes))));
}

const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
const padded = (bytes, multiple, fill) =>
  Buffer.concat([bytes, Buffer.alloc((multiple - (bytes.length % multiple)) % multiple, fill)]);

/** Changes the JSON or the binary chunk, and makes the lengths good. */
export function mutateGlb(random, glb) {
  const end = 20 + glb.readUInt32LE(12);
  let [json, binary] = [glb.subarray(20, end), glb.subarray(end + 8)];
  if (random() < 0.5) json = padded(mutateJson(random, json), 4, ' ');
  else binary = mutateBytes(random, binary);
  const header = words(0x46546c67, 2, 28 + json.length + binary.length, json.length, 0x4e4f534a);
  return Buffer.concat([header, json, words(binary.length, 0x004e4942), binary]);
}

/** Changes what is inside one chunk, and appends that with a good checksum, and a directory that points to it. */
export function mutateBaked(random, file) {
  const parts = [file.subarray(32)];
  let end = file.length;
  const open = ([offset, length]) => gunzipSync(file.subarray(offset, offset + length));
  const append = (content) => {
    const { length } = parts[parts.push(gzipSync(content, { level: 0 })) - 1];
    end += length;
    return [end - length, length, content.length];
  };
  const respoil = (extent) => append(mutateBytes(random, open(extent)));
  const spoil = (array) => {
    const bytes = Buffer.from(array.buffer, array.byteOffset, array.byteLength);
    mutateBytes(random, bytes).copy(bytes);
  };
  let directory = open(readHeader(file));
  const roll = random();
  if (roll < 0.45) {
    const textEnd = 4 + directory.readUInt32LE(0);
    const [text, arrays] = [directory.subarray(4, textEnd), directory.subarray(Math.ceil(textEnd / 8) * 8)];
    const changed = roll < 0.35 ? mutateJson(random, text) : text;
    const head = padded(Buffer.concat([words(changed.length), changed]), 8);
    directory = Buffer.concat([head, changed === text ? mutateBytes(random, arrays) : arrays]);
  } else if (roll < 0.5) directory = mutateBytes(random, directory);
  else {
    const model = readDirectory(directory);
    const [page, { tiles }] = [pick(random, model.pages), pick(random, model.images)];
    if (roll < 0.6) spoil(model.meshes.rows);
    else if (roll < 0.7) spoil(model.meshes.words);
    else if (!page) tiles.set(respoil(tiles));
    else if (roll < 0.8) spoil(page.pieces);
    else page.extent = respoil(page.extent);
    directory = writeDirectory(model);
  }
  return Buffer.concat([writeHeader(append(directory)), ...parts]);
}
