import type { Input } from '../input.js';
import type { ModelBuilder } from '../plain/builder.js';
import { Byte } from '../plain/byte.js';
import { keywords, Lines, quote } from '../plain/lines.js';
import { readPoint } from '../plain/numbers.js';
import { Positions } from '../plain/positions.js';

const WORDS = keywords('vertex', 'facet', 'outer', 'endloop', 'endfacet', 'solid', 'endsolid', 'color');

export async function readTextStl(input: Input, builder: ModelBuilder): Promise<void> {
  const lines = new Lines(input);
  const solids = new Solids(lines, builder);
  while (await lines.more()) solids.parse();
  if (solids.corners > 0) throw lines.fail('it is cut short within a facet');
  if (solids.isOpen) builder.warnings.push(`line ${lines.line}: it has no endsolid, and may be cut short`);
  solids.close();
}

/** Each solid becomes a node. */
class Solids {
  /** Of the facet so far. */
  corners = 0;
  isOpen = false;
  private name = '';
  private positions = new Positions();
  private readonly point = new Float64Array(3);

  constructor(
    private readonly lines: Lines,
    private readonly builder: ModelBuilder,
  ) {}

  parse(): void {
    const { lines, point } = this;
    for (; lines.at < lines.end; lines.next()) {
      const initial = lines.peek() | Byte.SPACE;
      if (initial === Byte.LOWER_V && lines.accept(WORDS.vertex)) {
        readPoint(lines, point, 3);
        if (!lines.isAtEnd()) throw lines.fail('a vertex has more than its 3 numbers on its line');
        this.positions.add(point, 0);
        this.corners++;
      } else if (initial === Byte.LOWER_E && (lines.accept(WORDS.endloop) || lines.accept(WORDS.endfacet)))
        this.endFacet();
      else if (lines.accept(initial === Byte.LOWER_F ? WORDS.facet : WORDS.outer)) this.endFacet();
      else if (lines.accept(WORDS.solid)) this.open();
      else if (lines.accept(WORDS.endsolid)) this.close();
      else if (!lines.isAtEnd() && !lines.accept(WORDS.color)) this.parseRare();
    }
  }

  close(): void {
    const { builder, positions, name } = this;
    this.endFacet();
    this.isOpen = false;
    if (positions.length === 0) return;
    const origin = Positions.originOf([positions]);
    const mesh = builder.addMesh(`solid ${name}`.trim(), { positions: positions.around(origin) }, 'triangles');
    builder.addNode(name || undefined, [{ mesh, material: builder.plainMaterial(false) }], origin);
    this.positions = new Positions();
  }

  private open(): void {
    this.close();
    this.name = this.lines.rest();
    this.isOpen = true;
  }

  private endFacet(): void {
    if (this.corners !== 0 && this.corners !== 3)
      throw this.lines.fail(`a facet has ${this.corners} vertices, and needs 3`);
    this.corners = 0;
  }

  /** Some tools write "end facet" and "end solid" as two words. */
  private parseRare(): void {
    const word = this.lines.word();
    if (word.toLowerCase() !== 'end') throw this.lines.fail(`${quote(word)} is not a word of STL`);
    if (this.lines.accept(WORDS.solid)) this.close();
    else this.endFacet();
  }
}
