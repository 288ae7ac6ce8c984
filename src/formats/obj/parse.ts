import { cornersOf, type Topology } from '../../geometry/mesh-data.js';
import { broken } from '../gltf/document.js';
import { Growing } from '../plain/growing.js';
import { keywords, type Lines, quote } from '../plain/lines.js';
import { readNumbers, readPoint } from '../plain/numbers.js';
import { Positions } from '../plain/positions.js';
import { CornerParser, KINDS } from './corners.js';
import { Groups } from './groups.js';

const WORDS = keywords('v', 'vt', 'vn', 'f');
/** Statements that change nothing in a picture of polygons. */
const IGNORED = new Set(
  'vp mg lod bevel c_interp d_interp shadow_obj trace_obj usemap maplib ctech stech cstype deg bmat step parm trim hole scrv sp end con curv2'.split(
    ' ',
  ),
);
/** No more kinds of statement are named in warnings. */
const MAX_SKIPPED = 8;

/** Gathers what an OBJ file says. */
export class ObjParser {
  readonly positions = new Positions();
  readonly uvs = new Growing(Float32Array);
  readonly normals = new Growing(Float32Array);
  /** RGB as the file has it, and NaN for a vertex without. It ends with the last vertex that has a colour. */
  readonly colors = new Growing(Float32Array);
  readonly groups = new Groups();
  readonly libraries = new Set<string>();
  /** What is left out, and the line where that first happens. */
  private readonly skipped = new Map<string, number>();
  private readonly corners: CornerParser;
  private readonly values = new Float64Array(8);

  constructor(private readonly lines: Lines) {
    this.corners = new CornerParser(lines);
  }

  /** Reads the present run of lines. */
  parse(): void {
    const { lines } = this;
    for (; lines.at < lines.end; lines.next()) {
      if (lines.accept(WORDS.f)) this.addCorners('triangles', 3);
      else if (lines.accept(WORDS.v)) this.addVertex();
      else if (lines.accept(WORDS.vn)) this.addValues(this.normals, 2, 3, 3);
      else if (lines.accept(WORDS.vt)) this.addValues(this.uvs, 1, 1, 2);
      else if (!lines.isAtEnd()) this.parseRare(lines.word());
    }
  }

  /** Refuses a file that uses vertices that never came, and gives its warnings. */
  finish(): string[] {
    const { counts, ahead, aheadLines } = this.corners;
    const warnings = [...this.skipped].map(([what, line]) => `line ${line}: ${what}`);
    if (counts[0] === 0 && warnings.length > 0) throw broken(`it has no vertices, and ${warnings[0]}`);
    for (const [kind, name] of KINDS.entries()) {
      if (ahead[kind] <= counts[kind]) continue;
      const problem = `line ${aheadLines[kind]}: it uses ${name} ${ahead[kind]}, and there are ${counts[kind]}`;
      if (kind === 0) throw broken(problem);
      warnings.push(`${problem}; such corners go without`);
    }
    return warnings;
  }

  private addVertex(): void {
    const { values, colors, positions } = this;
    const count = readPoint(this.lines, values, values.length);
    if (count === 5 || count === 8)
      throw this.lines.fail('a vertex takes x y z, and then a weight or r g b, and this has other numbers');
    positions.add(values, 0);
    this.corners.counts[0]++;
    if (count < 6) return;
    const first = colors.extend(positions.length - colors.length);
    const at = colors.length - 3;
    if (first < at) colors.array.fill(Number.NaN, first, at);
    for (let i = 0; i < 3; i++) colors.array[at + i] = values[3 + i];
  }

  private addValues(list: Growing<Float32Array>, kind: number, least: number, width: number): void {
    const { values, lines } = this;
    const count = readNumbers(lines, values, 0, width);
    if (count < least) throw lines.fail(`a ${KINDS[kind]} has ${count} of its ${width} numbers`);
    const first = list.extend(width);
    for (let i = 0; i < count; i++) list.array[first + i] = values[i];
    this.corners.counts[kind]++;
  }

  private addCorners(topology: Topology, least: number): void {
    if (this.corners.parse() >= least) this.groups.pieceFor(topology).add(this.corners);
    else this.skip(`${topology === 'triangles' ? 'faces' : topology} with too few corners are left out`);
  }

  private parseRare(word: string): void {
    const { lines, groups } = this;
    const keyword = word.toLowerCase();
    if (keyword === 's') groups.setSmoothing(smoothingOf(lines.word()));
    else if (keyword === 'usemtl') groups.setMaterial(lines.rest());
    else if (keyword === 'g') groups.setGroup(lines.rest());
    else if (keyword === 'o') groups.setObject(lines.rest());
    else if (keyword === 'l') this.addCorners('lines', cornersOf('lines'));
    else if (keyword === 'p') this.addCorners('points', cornersOf('points'));
    else if (keyword === 'mtllib') for (const name of libraryNames(lines.rest())) this.libraries.add(name);
    else if (/^[-+.\d]/.test(word))
      throw lines.fail(`it starts with ${quote(word)}, and not with a statement such as v or f`);
    else {
      if (keyword === 'surf' || keyword === 'curv') this.skip('free-form curves and surfaces are left out');
      else if (!IGNORED.has(keyword)) this.skip(`${quote(word)} is not a statement of OBJ, and is left out`);
      // It may go on in the next line.
      lines.rest();
    }
  }

  private skip(what: string): void {
    if (!this.skipped.has(what) && this.skipped.size < MAX_SKIPPED) this.skipped.set(what, this.lines.line);
  }
}

/** Blanks part the names of an `mtllib`, and are also within them. */
export function libraryNames(text: string): string[] {
  return text.split(/(?<=\.mtl"?)\s+/i).filter(Boolean);
}

function smoothingOf(word: string): number {
  return word.toLowerCase() === 'on' ? 1 : Number(word) >>> 0;
}
