// Whether triangles bound a solid, which a section can then cap. By Stokes's theorem, integrals along a surface's open
// edges measure the surface that is missing. They are zero where edges cancel along their lines, as at T-junctions.
import type { Bounds, Vec3 } from './bounds.js';
import { scratch } from './scratch.js';
import { faceNormal, squaredDistance } from './triangles.js';
import type { Vertices } from './vertices.js';

/** A solid's volume over its area is at least this share of its size. That of a sheet with two faces is not. */
const MIN_THICKNESS = 1e-6;
/** Gaps may cover this share of a solid's surface, and be on average this share of its thickness wide. */
const MAX_GAP = 0.01;
/** Where two-point Gaussian quadrature samples a line. */
const SAMPLES = [0.5 - Math.sqrt(1 / 12), 0.5 + Math.sqrt(1 / 12)];

const [edgeScratch, rootScratch] = [scratch(Uint32Array), scratch(Uint32Array)];
const areaScratch = scratch(Float64Array);
const normal = new Float64Array(3);
const point = new Float64Array(3);
const moments = new Float64Array(27);

/** `places` is from `placesOf`, and `open` from `openPlaces`. */
export function isClosed(
  vertices: Vertices,
  { min, max }: Bounds,
  indices: Uint32Array,
  places: Uint32Array,
  open: Int32Array,
): boolean {
  const { floats: p, stride } = vertices;
  const x = (min[0] + max[0]) / 2;
  const y = (min[1] + max[1]) / 2;
  const z = (min[2] + max[2]) / 2;
  let area = 0;
  let volume = 0;
  for (let i = 0; i < indices.length; i += 3) {
    area += faceNormal(indices, i, p, stride, normal) / 2;
    const at = indices[i] * stride;
    volume += ((p[at] - x) * normal[0] + (p[at + 1] - y) * normal[1] + (p[at + 2] - z) * normal[2]) / 6;
  }
  const size = Math.sqrt((max[0] - min[0]) ** 2 + (max[1] - min[1]) ** 2 + (max[2] - min[2]) ** 2);
  const thickness = Math.abs(volume) / area;
  if (!(thickness > MIN_THICKNESS * size)) return false;
  if (open.every((sum) => sum === 0)) return true;

  const center: Vec3 = [x, y, z];
  const edges = edgesAmong(open, indices, places);
  let gap = enclosedArea(vertices, edges, center);
  if (gap > MAX_GAP * area) return false;
  gap += secondMoment(vertices, edges, center) / size;
  return gap <= MAX_GAP * area && gap <= MAX_GAP * thickness * unmatchedLength(vertices, edges);
}

/** The edges between open places, as pairs of places. They are the open edges, and others that cancel each other. */
function edgesAmong(open: Int32Array, indices: Uint32Array, places: Uint32Array): Uint32Array {
  const edges = edgeScratch(indices.length * 2);
  let length = 0;
  for (let i = 0; i < indices.length; i++) {
    const from = places[indices[i]];
    const to = places[indices[i % 3 === 2 ? i - 2 : i + 1]];
    if (open[from] === 0 || open[to] === 0) continue;
    edges[length++] = from;
    edges[length++] = to;
  }
  return edges.subarray(0, length);
}

/** Each connected set of edges counts by itself, or the leaves of a tree would cancel by chance. */
function enclosedArea({ floats: p, stride, count }: Vertices, edges: Uint32Array, center: Vec3): number {
  const roots = rootScratch(count);
  for (let place = 0; place < count; place++) roots[place] = place;
  const rootOf = (start: number) => {
    let place = start;
    while (roots[place] !== place) place = roots[place] = roots[roots[place]];
    return place;
  };
  for (let i = 0; i < edges.length; i += 2) roots[rootOf(edges[i + 1])] = rootOf(edges[i]);

  const areas = areaScratch(count * 3);
  for (let i = 0; i < edges.length; i += 2) {
    const at = rootOf(edges[i]) * 3;
    const a = edges[i] * stride;
    const b = edges[i + 1] * stride;
    for (let u = 0, v = 1; u < 3; u++, v = (v + 1) % 3)
      areas[at + u] += ((p[a + u] + p[b + u]) / 2 - center[u]) * (p[b + v] - p[a + v]);
  }
  let sum = 0;
  for (let at = 0; at < areas.length; at += 3)
    sum += Math.sqrt(areas[at] ** 2 + areas[at + 1] ** 2 + areas[at + 2] ** 2);
  return sum;
}

/** About the area of openings that face opposite ways, as the ends of a tube do, times the distance between them. */
function secondMoment({ floats: p, stride }: Vertices, edges: Uint32Array, center: Vec3): number {
  moments.fill(0);
  for (let i = 0; i < edges.length; i += 2) {
    const a = edges[i] * stride;
    const b = edges[i + 1] * stride;
    for (const along of SAMPLES) {
      for (let u = 0; u < 3; u++) point[u] = p[a + u] - center[u] + (p[b + u] - p[a + u]) * along;
      for (let u = 0, at = 0; u < 3; u++) {
        const step = (p[b + u] - p[a + u]) / 2;
        for (let v = 0; v < 3; v++) for (let w = 0; w < 3; w++) moments[at++] += point[v] * point[w] * step;
      }
    }
  }
  return Math.hypot(...moments);
}

/** Of the edges that are not used as often in one direction as in the other. */
function unmatchedLength({ floats, stride, count }: Vertices, edges: Uint32Array): number {
  const balances = new Map<number, number>();
  for (let i = 0; i < edges.length; i += 2) {
    const key = Math.min(edges[i], edges[i + 1]) * count + Math.max(edges[i], edges[i + 1]);
    balances.set(key, (balances.get(key) ?? 0) + Math.sign(edges[i] - edges[i + 1]));
  }
  let length = 0;
  for (const [key, balance] of balances)
    length +=
      Math.abs(balance) * Math.sqrt(squaredDistance(floats, Math.floor(key / count) * stride, (key % count) * stride));
  return length;
}
