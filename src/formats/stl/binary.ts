import { broken } from '../gltf/document.js';
import type { Input } from '../input.js';
import type { ModelBuilder } from '../plain/builder.js';
import { Growing } from '../plain/growing.js';
import { STL_FACET_BYTES as FACET_BYTES, STL_HEADER_BYTES as HEADER_BYTES } from '../sniff.js';
import { linearFromSrgb } from '../srgb.js';

const NORMAL_BYTES = 12;
const COLOR_MARK = 'COLOR=';
const HAS_NO_COLOR = 0x8000;
const LINEAR_LEVELS = Float32Array.from({ length: 32 }, (_, level) => linearFromSrgb(level / 31));

export async function readBinaryStl(input: Input, builder: ModelBuilder): Promise<void> {
  if (!(await input.need(HEADER_BYTES))) throw broken('it is cut short within the header of a binary STL');
  const defaultColor = readDefaultColor(await input.peek(HEADER_BYTES - 4));
  const given = input.view.getUint32(input.at + HEADER_BYTES - 4, true);
  input.at += HEADER_BYTES;
  const room = input.size === undefined ? undefined : Math.floor((input.size - HEADER_BYTES) / FACET_BYTES);
  const cutShort = (found: number) =>
    broken(
      `byte ${HEADER_BYTES + found * FACET_BYTES}: it is cut short: it has ${found} of the ${given} triangles that its header gives`,
    );
  if (room !== undefined && room < given) throw cutShort(room);

  // A tool that writes to a pipe cannot go back to fill in the count.
  const count = given || Infinity;
  const positions = new Growing(Float32Array, Math.min(count, room ?? 0) * 9);
  const colors = defaultColor && new Growing(Float32Array, positions.array.length);
  let done = 0;
  while (done < count && (await input.need(FACET_BYTES))) {
    const facets = Math.min(Math.floor((input.end - input.at) / FACET_BYTES), count - done);
    copyPositions(input, facets, positions);
    if (colors) copyColors(input, facets, colors, defaultColor);
    input.at += facets * FACET_BYTES;
    done += facets;
  }
  if (done < given) throw cutShort(done);
  if (await input.need(FACET_BYTES))
    builder.warnings.push(
      `byte ${input.position}: it goes on after the ${given} triangles that its header gives, and the rest is left out`,
    );
  if (done === 0) return;
  const mesh = builder.addMesh('its facets', { positions: positions.filled, colors: colors?.filled }, 'triangles');
  builder.addNode(undefined, [{ mesh, material: builder.plainMaterial(!!colors) }]);
}

function copyPositions(input: Input, facets: number, positions: Growing<Float32Array>): void {
  const first = positions.extend(facets * 9);
  const out = positions.array.subarray(first, positions.length);
  const copied = copyFinite(input.view, input.at + NORMAL_BYTES, FACET_BYTES, out);
  if (copied < facets)
    throw broken(`byte ${input.position + copied * FACET_BYTES}: a vertex's position is not a finite number`);
}

/** Fills `out` with runs of nine floats that are `stride` apart, up to one that is not finite. Gives how many. */
function copyFinite(view: DataView, start: number, stride: number, out: Float32Array): number {
  const { length } = out;
  let to = 0;
  for (let from = start; to < length; from += stride, to += 9) {
    const sum =
      copyPoint(view, from, out, to) +
      copyPoint(view, from + 12, out, to + 3) +
      copyPoint(view, from + 24, out, to + 6);
    if (sum * 0 !== 0) break;
  }
  return to / 9;
}

function copyPoint(view: DataView, from: number, out: Float32Array, to: number): number {
  const x = view.getFloat32(from, true);
  const y = view.getFloat32(from + 4, true);
  const z = view.getFloat32(from + 8, true);
  out[to] = x;
  out[to + 1] = y;
  out[to + 2] = z;
  return x + y + z;
}

/** Materialise's colours, which a header announces. Other uses of a facet's last two bytes cannot be told from junk. */
function readDefaultColor(header: Uint8Array): number[] | undefined {
  const at = String.fromCharCode(...header).indexOf(COLOR_MARK) + COLOR_MARK.length;
  if (at < COLOR_MARK.length || at + 3 > header.length) return undefined;
  return Array.from(header.subarray(at, at + 3), (byte) => linearFromSrgb(byte / 255));
}

function copyColors({ view, at }: Input, facets: number, colors: Growing<Float32Array>, defaultColor: number[]): void {
  let to = colors.extend(facets * 9);
  for (let facet = 1; facet <= facets; facet++) {
    const bits = view.getUint16(at + facet * FACET_BYTES - 2, true);
    for (let i = 0; i < 9; i++)
      colors.array[to++] = bits & HAS_NO_COLOR ? defaultColor[i % 3] : LINEAR_LEVELS[(bits >> ((i % 3) * 5)) & 31];
  }
}
