import { curveOrder } from './curve.js';
import { scratch } from './scratch.js';
import { squaredDistance } from './triangles.js';

/** How many of the oldest vertices on the front are compared: the borders of a few clusters. */
const WINDOW = 64;

const frontScratch = scratch(Int32Array);
const listedScratch = scratch(Uint8Array);

/**
 * Chooses where clusters start. They sweep each connected part from the oldest end of the front between what is taken
 * and what is not, which leaves few pockets behind, and take the parts in the order of a curve through space.
 */
export class Seeds {
  private readonly front: Int32Array;
  private readonly listed: Uint8Array;
  private head = 0;
  private tail = 0;
  private order: Uint32Array | undefined;
  private nextInOrder = 0;

  /** `left` counts the triangles at each vertex that no cluster has taken yet. */
  constructor(
    private readonly positions: Float32Array,
    private readonly stride: number,
    private readonly left: Int32Array,
  ) {
    this.front = frontScratch(left.length + 1);
    this.listed = listedScratch(left.length);
    this.front[this.tail++] = this.outermost();
  }

  /** Offers a vertex that a cluster has reached, and returns whether it is new. */
  add(vertex: number): boolean {
    if (this.listed[vertex] === 1) return false;
    this.listed[vertex] = 1;
    if (this.left[vertex] > 0) this.front[this.tail++] = vertex;
    return true;
  }

  /** For a new cluster: the tightest corner, which would otherwise become a pocket. */
  corner(): number {
    const { front, left } = this;
    const end = this.sweep();
    if (this.head === end) return this.nextPart();
    let best = front[this.head];
    for (let i = this.head + 1; i < end; i++) if (left[front[i]] < left[best]) best = front[i];
    return best;
  }

  /** For a cluster that has room left and no neighbour. */
  nearest(to: number): number {
    const { front, positions: p, stride } = this;
    const end = this.sweep();
    if (this.head === end) return this.nextPart();
    const from = to * stride;
    let best = front[this.head];
    let least = Infinity;
    for (let i = this.head; i < end; i++) {
      const squared = squaredDistance(p, front[i] * stride, from);
      if (squared >= least) continue;
      least = squared;
      best = front[i];
    }
    return best;
  }

  /** Drops finished vertices from the window, and returns its end. */
  private sweep(): number {
    const { front, left, head, tail } = this;
    let end = head;
    for (let found = 0; end < tail && found < WINDOW; end++) if (left[front[end]] > 0) found++;
    let start = end;
    for (let i = end - 1; i >= head; i--) if (left[front[i]] > 0) front[--start] = front[i];
    this.head = start;
    return end;
  }

  /** A sweep that starts in the middle leaves scraps all around. */
  private outermost(): number {
    const { positions, stride, left } = this;
    let best = 0;
    let most = -1;
    for (let vertex = 0; vertex < left.length; vertex++) {
      const squared = squaredDistance(positions, vertex * stride, 0);
      if (left[vertex] === 0 || squared <= most) continue;
      most = squared;
      best = vertex;
    }
    return best;
  }

  private nextPart(): number {
    this.order ??= curveOrder(this.positions, this.stride);
    while (this.left[this.order[this.nextInOrder]] === 0) this.nextInOrder++;
    return this.order[this.nextInOrder];
  }
}
