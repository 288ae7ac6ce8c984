// Reads an MTL file as text, and leaves its meaning to materials.ts.
import { locateInFile } from '../../errors.js';
import type { OpenUri } from '../input.js';
import { Lines } from '../plain/lines.js';
import { readNumbers } from '../plain/numbers.js';
import { openPath } from '../plain/paths.js';

export interface TextureMap {
  path: string;
  /** By name, without the hyphen. */
  options: Map<string, string[]>;
}

/** One material. Its keys are in lower case. */
export interface MtlEntry {
  /** The library's folder, relative to the model's. */
  folder: string;
  values: Map<string, number[]>;
  maps: Map<string, TextureMap>;
}

const NUMERIC = new Set('kd ks ke ns ni d tr pr pm ps pc pcr aniso anisor'.split(' '));
const IS_MAP = /^(map_\w+|bump|norm|disp|decal|refl)$/;
const NUMBER = String.raw`[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?`;
/** An option and its values, which leave something for the path. */
const OPTION = new RegExp(
  String.raw`^-(?:(o|s|t|mm)((?:\s+${NUMBER}){1,3})|(bm|blendu|blendv|boost|cc|clamp|imfchan|texres|type|colorspace)(\s+\S+))\s+`,
  'i',
);

/** Adds a library's materials to `entries`, and gives where it was found. `warn` hears of lines that are left out. */
export async function readLibrary(
  openUri: OpenUri,
  path: string,
  entries: Map<string, MtlEntry>,
  warn: (error: unknown) => void,
): Promise<string> {
  const [input, place] = await openPath(openUri, path);
  const folder = place.slice(0, place.lastIndexOf('/') + 1);
  const lines = new Lines(input, true);
  let entry: MtlEntry | undefined;
  let hasWarned = false;
  for (; await lines.more(); lines.next()) {
    if (lines.isAtEnd()) continue;
    const keyword = lines.word().toLowerCase();
    try {
      if (keyword === 'newmtl') {
        entry = { folder, values: new Map(), maps: new Map() };
        entries.set(lines.rest(), entry);
      } else if (NUMERIC.has(keyword)) entry?.values.set(keyword, readValues(lines));
      else if (IS_MAP.test(keyword) && !lines.isAtEnd()) entry?.maps.set(keyword, readMap(lines.rest()));
    } catch (error) {
      if (!hasWarned) warn(locateInFile(path, error));
      hasWarned = true;
    }
  }
  input.close();
  return place;
}

function readValues(lines: Lines): number[] {
  const values = new Float64Array(3);
  const found = [...values.subarray(0, readNumbers(lines, values, 0, 3))];
  if (found.length === 0 || !found.every(Number.isFinite)) throw lines.fail('it needs finite numbers');
  return found;
}

function readMap(text: string): TextureMap {
  const options: TextureMap['options'] = new Map();
  let path = text;
  for (let found = OPTION.exec(path); found; found = OPTION.exec(path)) {
    options.set((found[1] ?? found[3]).toLowerCase(), (found[2] ?? found[4]).trim().toLowerCase().split(/\s+/));
    path = path.slice(found[0].length);
  }
  // A comment can follow, and a name can have a hash in it.
  return { path: path.replace(/(?<=\.\w{3,4}"?)\s+#.*$/, ''), options };
}
