import { Growing } from '../plain/growing.js';

/** A search gives up after this many, so that the tip of a cone costs no more than other vertices. */
const MAX_STEPS = 32;

/** Numbers the different combinations of a vertex with two more indices. Rarely, one gets two numbers. */
export class Numbering {
  /** For each number, what it stands for. */
  readonly vertices = new Growing(Uint32Array);
  readonly firsts = new Growing(Uint32Array);
  readonly seconds = new Growing(Uint32Array);
  /** For each vertex its latest number, and for each number the one before it. All are one too high, and 0 is none. */
  private readonly latest: Uint32Array;
  private readonly earlier = new Growing(Uint32Array);

  constructor(vertexCount: number) {
    this.latest = new Uint32Array(vertexCount);
  }

  numberOf(vertex: number, first: number, second: number): number {
    let found = this.latest[vertex] - 1;
    for (let step = 0; found >= 0 && step < MAX_STEPS; step++) {
      if (this.firsts.array[found] === first && this.seconds.array[found] === second) return found;
      found = this.earlier.array[found] - 1;
    }
    this.earlier.push(this.latest[vertex]);
    this.vertices.push(vertex);
    this.firsts.push(first);
    this.seconds.push(second);
    this.latest[vertex] = this.vertices.length;
    return this.vertices.length - 1;
  }

  /** It costs only as much as there are numbers. */
  clear(): void {
    for (let i = 0; i < this.vertices.length; i++) this.latest[this.vertices.array[i]] = 0;
    for (const list of [this.vertices, this.firsts, this.seconds, this.earlier]) list.length = 0;
  }
}
