import { invalid } from '../check.js';
import { DrawlessError } from '../errors.js';
import { type FilePart, type Question, readPart } from './bytes.js';

/** Ever looser ways to compare tidy paths. A selection of several files has lost its folders, and Windows ignores case. */
const KEYS: ((path: string) => string)[] = [
  (path) => path,
  (path) => path.toLowerCase(),
  (path) => nameIn(path),
  (path) => nameIn(path).toLowerCase(),
];

/** A model among files that the user picked or dropped. Its references reach these files and nothing else. */
export class FileSet {
  private readonly files: Map<string, Blob>;
  /** For each of `KEYS` that has been needed, the paths that have each key. */
  private readonly indexes: Map<string, string[]>[] = [];

  constructor(
    files: ReadonlyMap<string, Blob>,
    private readonly model: string,
  ) {
    if (
      !(files instanceof Map) ||
      ![...files].every(([path, file]) => typeof path === 'string' && file instanceof Blob)
    )
      throw invalid('files must be a Map of paths to Blobs');
    if (!files.has(model)) throw invalid(`With files, source must be one of their paths, not ${model}`);
    this.files = new Map(files);
  }

  get modelFile(): Blob {
    return this.files.get(this.model) as Blob;
  }

  async read(question: Question): Promise<FilePart> {
    const { uri } = question;
    return readPart(uri === undefined ? this.modelFile : (this.files.get(this.find(uri)) as Blob), question);
  }

  private find(uri: string): string {
    // Exporters write names both encoded and raw.
    const readings = [percentDecoded(uri), uri, percentDecoded(uri.split('?')[0])];
    const paths = readings.map((reading) => tidy(`${this.model}/../${reading}`));
    for (const [i, keyOf] of KEYS.entries()) {
      this.indexes[i] ??= indexOf(this.files.keys(), keyOf);
      const found = paths.map((path) => this.indexes[i].get(keyOf(path))).find(Boolean);
      if (found?.length === 1) return found[0];
      if (found) throw new DrawlessError('unreadable-file', `it could be ${found[0]} or ${found[1]}`);
    }
    throw new DrawlessError('unreadable-file', 'it is not among the files that were given');
  }
}

function indexOf(paths: Iterable<string>, keyOf: (path: string) => string): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const path of paths) {
    const key = keyOf(tidy(path));
    if (!index.get(key)?.push(path)) index.set(key, [path]);
  }
  return index;
}

/** With single forward slashes and composed accents. Only a path that leaves the set keeps a `..`. */
function tidy(path: string): string {
  const steps: string[] = [];
  for (const step of path.normalize().split(/[/\\]/)) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '' && step !== '.') steps.push(step);
  }
  return steps.join('/');
}

function nameIn(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Unlike `decodeURIComponent`, it leaves a stray percent sign alone. */
function percentDecoded(uri: string): string {
  return uri.replace(/(%[0-9a-f]{2})+/gi, (run) =>
    new TextDecoder().decode(Uint8Array.from(run.split('%').slice(1), (hex) => Number.parseInt(hex, 16))),
  );
}
