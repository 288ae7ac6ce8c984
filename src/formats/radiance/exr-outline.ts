// The EXR decoder trusts its input: it never returns from a truncated header, allocates whatever size is claimed, prints
// what it does not know, and scrambles lines that are not in order. So it gets a copy with only what has been checked.
import { DrawlessError } from '../../errors.js';
import { Allowance } from '../allowance.js';
import { checkSize, truncated } from './image.js';

const FLAGS_AT = 5;
const TILED = 2;
const DEEP_OR_MULTIPART = 8 | 16;
/** The lines in a chunk, for each kind of compression. B44 is not read. */
const CHUNK_LINES = [1, 1, 1, 16, 32, 16, 0, 0, 32, 256];
/** The attributes that are kept: each one's type and size. */
const KEPT: Record<string, [type: string, size?: number]> = {
  channels: ['chlist'],
  compression: ['compression', 1],
  dataWindow: ['box2i', 16],
  tiles: ['tiledesc', 9],
};

/** Reads a file's fields in turn. */
class Fields {
  private readonly view: DataView;

  constructor(
    private readonly bytes: Uint8Array,
    public at = 0,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  take(length: number): Uint8Array {
    if (length < 0 || this.at + length > this.bytes.length) throw truncated();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  int(): number {
    this.take(4);
    return this.view.getInt32(this.at - 4, true);
  }

  text(): string {
    const length = this.bytes.indexOf(0, this.at) - this.at;
    const text = new TextDecoder().decode(this.take(length));
    this.at++;
    return text;
  }
}

export function checkedCopy(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  if (bytes[FLAGS_AT] & DEEP_OR_MULTIPART) throw new DrawlessError('unsupported-file', 'it is deep, or has many parts');
  const isTiled = (bytes[FLAGS_AT] & TILED) > 0;
  const fields = new Fields(bytes, 8);
  const { channels, compression, dataWindow, tiles } = readAttributes(fields, isTiled);
  const window = new Fields(dataWindow);
  const [left, top, right, bottom] = [window.int(), window.int(), window.int(), window.int()];
  const [width, height] = [right - left + 1, bottom - top + 1];
  checkSize(width, height);
  const lines = CHUNK_LINES[compression[0]];
  if (!lines)
    throw new DrawlessError('unsupported-file', `its compression, number ${compression[0]}, is not supported`);
  new Allowance(bytes.length).spend(width * height * texelBytes(channels));

  const tile = isTiled ? new Fields(tiles) : undefined;
  const [chunkWidth, chunkHeight] = tile ? [tile.int(), tile.int()] : [width, lines];
  if (chunkWidth < 1 || chunkHeight < 1) throw new Error(`its tiles are ${chunkWidth}x${chunkHeight}`);
  const columns = Math.ceil(width / chunkWidth);
  const count = columns * Math.ceil(height / chunkHeight);
  // The table of 64-bit offsets lists the chunks from the top down, and a tiled file's full size first.
  const table = new Fields(fields.take(count * 8));
  const chunks: Uint8Array[] = [];
  for (let i = 0, total = 0; i < count; i++, table.at += 4) {
    const start = table.int() >>> 0;
    const chunk = new Fields(bytes, start);
    const place = tile ? [i % columns, Math.floor(i / columns), 0, 0] : [top + i * lines];
    const isInPlace = place.every((expected) => chunk.int() === expected);
    total += chunk.take(chunk.int()).length;
    if (!isInPlace || total > bytes.length) throw new Error('its table of chunks is broken');
    chunks.push(bytes.subarray(start, chunk.at));
  }

  // Of a tiled file's levels only the first is kept.
  const kept = { channels, compression, dataWindow, ...(tile && { tiles: tiles.with(8, 0) }) };
  const header = Object.entries(kept).flatMap(([name, value]) => attribute(name, KEPT[name][0], value));
  const order = attribute('lineOrder', 'lineOrder', Uint8Array.of(0));
  const start = bytes.subarray(0, 8).with(FLAGS_AT, isTiled ? TILED : 0);
  return join([start, ...header, ...order, new Uint8Array(1 + count * 8)].concat(chunks));
}

function readAttributes(fields: Fields, isTiled: boolean): Record<string, Uint8Array> {
  const found = new Map<string, Uint8Array>();
  for (let name = fields.text(); name; name = fields.text()) {
    fields.text();
    found.set(name, fields.take(fields.int()));
  }
  for (const [name, [, size]] of Object.entries(KEPT)) {
    const length = found.get(name)?.length;
    if ((name !== 'tiles' || isTiled) && (!length || length !== (size ?? length)))
      throw new Error(`its header's ${name} is missing or malformed`);
  }
  return Object.fromEntries(found);
}

/** At four bytes a channel, which is the most. */
function texelBytes(channels: Uint8Array): number {
  const fields = new Fields(channels);
  let count = 0;
  for (; fields.text(); count++) {
    const type = fields.int();
    if (type < 0 || type > 2) throw new Error(`a channel has the type ${type}`);
    fields.take(12);
  }
  if (fields.at !== channels.length) throw new Error("its header's channels is malformed");
  return count * 4;
}

function attribute(name: string, type: string, value: Uint8Array): Uint8Array[] {
  return [new TextEncoder().encode(`${name}\0${type}\0`), new Uint8Array(Uint32Array.of(value.length).buffer), value];
}

function join(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
