import earcut from 'earcut';
import { DrawlessError } from '../../errors.js';
import { Growing } from './growing.js';

/** Cutting a concave polygon can take time in the square of its corners. */
const MAX_CONCAVE_CORNERS = 2 ** 16;

/** Polygons are first written as fans, since their positions may come later. This cuts the concave ones again. */
export class Polygons {
  /** For each, where its fan starts among the corners, and how many corners the polygon has. */
  private readonly fans = new Growing(Uint32Array);

  add(start: number, corners: number): void {
    if (corners <= 3) return;
    this.fans.push(start);
    this.fans.push(corners);
  }

  /** `others` hold more of each corner, and are put in the same order as `indices`. */
  recut(positions: { get(at: number): number }, indices: Uint32Array, others: Uint32Array[] = []): void {
    const fans = this.fans.filled;
    let points = new Float64Array(0);
    for (let i = 0; i < fans.length; i += 2) {
      const start = fans[i];
      const count = fans[i + 1];
      if (points.length < count * 3) points = new Float64Array(count * 3);
      for (let corner = 0; corner < count; corner++) {
        const vertex = indices[start + placeInFan(corner)];
        for (let axis = 0; axis < 3; axis++)
          points[corner * 3 + axis] = positions.get(vertex * 3 + axis) - positions.get(indices[start] * 3 + axis);
      }
      if (fanFits(points, count)) continue;
      const cut = cutConcave(points, count);
      for (const array of [indices, ...others]) {
        const fan = array.slice(start, start + (count - 2) * 3);
        // Corners in a line give fewer triangles. The rest get no area.
        for (let at = 0; at < fan.length; at++) array[start + at] = fan[placeInFan(cut[at] ?? 0)];
      }
    }
  }
}

/** Which of a polygon's corners a fan has at a place. */
export function cornerInFan(place: number): number {
  const side = place % 3;
  return side === 0 ? 0 : (place - side) / 3 + side;
}

function placeInFan(corner: number): number {
  return corner < 2 ? corner : corner * 3 - 4;
}

const normal = new Float64Array(3);

/** Whether all triangles of the fan face as the polygon does, whose normal it leaves in `normal`. Point 0 is the origin. */
function fanFits(points: Float64Array, count: number): boolean {
  const end = (count - 1) * 3;
  normal[0] = normal[1] = normal[2] = 0;
  for (let at = 3; at < end; at += 3) {
    normal[0] += cross(points, at, 1, 2);
    normal[1] += cross(points, at, 2, 0);
    normal[2] += cross(points, at, 0, 1);
  }
  for (let at = 3; at < end; at += 3) {
    if (
      normal[0] * cross(points, at, 1, 2) + normal[1] * cross(points, at, 2, 0) + normal[2] * cross(points, at, 0, 1) <
      0
    )
      return false;
  }
  return true;
}

/** One component of the cross product of the point at `at` with the next. */
function cross(points: Float64Array, at: number, u: number, v: number): number {
  return points[at + u] * points[at + 3 + v] - points[at + v] * points[at + 3 + u];
}

/** Triangles of the polygon's corners, wound as it is. */
function cutConcave(points: Float64Array, count: number): number[] {
  if (count > MAX_CONCAVE_CORNERS)
    throw new DrawlessError('limit', `a concave polygon has ${count} corners, and the limit is ${MAX_CONCAVE_CORNERS}`);
  const sizes = Array.from(normal, Math.abs);
  const facing = sizes.indexOf(Math.max(...sizes));
  // Seen so that it runs counter-clockwise, which is how earcut winds its triangles.
  const [u, v] = (normal[facing] > 0 ? [1, 2] : [2, 1]).map((step) => (facing + step) % 3);
  const flat = new Float64Array(count * 2);
  for (let corner = 0; corner < count; corner++) {
    flat[corner * 2] = points[corner * 3 + u];
    flat[corner * 2 + 1] = points[corner * 3 + v];
  }
  return earcut(flat);
}
