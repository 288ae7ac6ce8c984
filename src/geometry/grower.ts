import { CLUSTER_INDICES, MAX_CLUSTER_VERTICES } from './layout.js';
import { Rim } from './rim.js';
import { scratch } from './scratch.js';
import { Seeds } from './seeds.js';

const [fanScratch, nextScratch, leftScratch, firstTwinScratch, twinScratch, markScratch] = [0, 1, 2, 3, 4, 5].map(() =>
  scratch(Int32Array),
);
const takenScratch = scratch(Uint8Array);
const sourceScratch = scratch(Uint32Array);
const reachedVertices = new Int32Array(MAX_CLUSTER_VERTICES);
const rim = new Rim();

/** Grows clusters one after another, a whole fan of triangles at a time, and writes them over the indices it is given. */
export class ClusterGrower {
  private readonly source: Uint32Array;
  private readonly taken: Uint8Array;
  /** The triangles around each vertex, and its first entry there that it has not tried. */
  private readonly fans: Int32Array;
  private readonly next: Int32Array;
  /** How many triangles at each vertex no cluster has. */
  private readonly left: Int32Array;
  /** The vertices at each place as a list that ends in -1: its first that may have triangles left, and each one's next. */
  private readonly firstTwins: Int32Array;
  private readonly twins: Int32Array;
  /** The last cluster that reached each vertex. */
  private readonly marks: Int32Array;
  private readonly seeds: Seeds;
  private cluster = 0;
  private end = 0;
  /** Of the cluster at hand: how many vertices it has, the first whose twins may have triangles left, and its seed. */
  private reached = 0;

  private nextTwin = 0;
  private seed = 0;

  constructor(
    private readonly out: Uint32Array,
    private readonly positions: Float32Array,
    private readonly stride: number,
    private readonly places: Uint32Array,
  ) {
    this.source = sourceScratch(out.length);
    this.source.set(out);
    this.taken = takenScratch(out.length / 3);
    this.marks = markScratch(places.length);
    this.left = countCorners(out, leftScratch(places.length));
    this.next = nextScratch(places.length);
    this.fans = listFans(out, this.left, this.next);
    this.firstTwins = firstTwinScratch(places.length).fill(-1);
    this.twins = linkTwins(places, this.firstTwins);
    this.seeds = new Seeds(positions, stride, this.left);
  }

  /** Writes the next cluster's indices, and returns their end. */
  grow(): number {
    const limit = Math.min(this.end + CLUSTER_INDICES, this.out.length);
    this.cluster++;
    this.reached = 0;
    this.nextTwin = 0;
    rim.clear();
    this.seed = this.seeds.corner();
    for (let vertex = this.seed; this.takeFan(vertex, limit); ) vertex = this.nextVertex();
    for (let i = 0; i < this.reached; i++) {
      for (let twin = this.twinOf(reachedVertices[i]); twin >= 0 && this.seeds.add(twin); ) twin = this.twins[twin];
    }
    return this.end;
  }

  /** Returns whether the cluster has room for more. */
  private takeFan(center: number, limit: number): boolean {
    const { source, out, taken, fans, next, left, marks, cluster } = this;
    while (left[center] > 0) {
      const triangle = fans[next[center]++];
      if (taken[triangle] === 1) continue;
      taken[triangle] = 1;
      for (let i = triangle * 3; i < triangle * 3 + 3; i++) {
        const vertex = source[i];
        out[this.end++] = vertex;
        left[vertex]--;
        if (marks[vertex] === cluster) continue;
        marks[vertex] = cluster;
        reachedVertices[this.reached++] = vertex;
        rim.add(vertex, this.positions, this.stride);
      }
      if (this.end === limit || this.reached + 3 > MAX_CLUSTER_VERTICES) return false;
    }
    return true;
  }

  /** On the same smooth surface if there is any left, since a seam costs vertices; then across a seam; then a gap. */
  private nextVertex(): number {
    const best = rim.best(this.left);
    if (best >= 0) return best;
    for (; this.nextTwin < this.reached; this.nextTwin++) {
      const twin = this.twinOf(reachedVertices[this.nextTwin]);
      if (twin >= 0) return twin;
    }
    return this.seeds.nearest(this.seed);
  }

  /** The first vertex at the same position that has triangles left, or -1. */
  private twinOf(vertex: number): number {
    const { firstTwins, twins, left } = this;
    const place = this.places[vertex];
    while (firstTwins[place] >= 0 && left[firstTwins[place]] === 0) firstTwins[place] = twins[firstTwins[place]];
    return firstTwins[place];
  }
}

function countCorners(indices: Uint32Array, counts: Int32Array): Int32Array {
  for (let i = 0; i < indices.length; i++) counts[indices[i]]++;
  return counts;
}

/** Lists triangles by vertex, and writes where each vertex's start. */
function listFans(indices: Uint32Array, counts: Int32Array, starts: Int32Array): Int32Array {
  const fans = fanScratch(indices.length);
  for (let vertex = 0, end = 0; vertex < counts.length; vertex++) {
    end += counts[vertex];
    starts[vertex] = end;
  }
  for (let i = indices.length - 1; i >= 0; i--) fans[--starts[indices[i]]] = (i / 3) | 0;
  return fans;
}

function linkTwins(places: Uint32Array, firsts: Int32Array): Int32Array {
  const twins = twinScratch(places.length);
  for (let vertex = places.length - 1; vertex >= 0; vertex--) {
    twins[vertex] = firsts[places[vertex]];
    firsts[places[vertex]] = vertex;
  }
  return twins;
}
