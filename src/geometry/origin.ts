// A mesh that lies far from the origin of its own coordinates is stored around a point within it. Nodes add that point
// in doubles, so the mesh keeps its detail and does not shake as the camera moves.
import { mat4d } from 'wgpu-matrix';
import { emptyBounds, includePoint, type Vec3 } from './bounds.js';

/** From here on, floats are a thousandth apart. */
export const FAR_FOR_DOUBLES = 2 ** 13;
/** Floats have no detail to save, and so need only not shake. A building in millimetres stays short of this. */
export const FAR_FOR_FLOATS = 2 ** 17;

/** Undefined unless all positions are at least `far` out, along one axis. They need not have been checked. */
export function originOf(positions: ArrayLike<number>, far: number): Vec3 | undefined {
  if (!(Math.max(Math.abs(positions?.[0]), Math.abs(positions?.[1]), Math.abs(positions?.[2])) >= far))
    return undefined;
  const bounds = emptyBounds();
  for (let at = 0; at < positions.length; at += 3) includePoint(bounds, positions, at);
  const { min, max } = bounds;
  const size = Math.max(...max.map((high, axis) => high - min[axis]));
  if (!Number.isFinite(size) || !min.some((low, axis) => low >= far || max[axis] <= -far)) return undefined;
  // On a grid, so that it seldom changes when the mesh is updated, and neighbours round their shared vertices alike.
  const step = 2 ** Math.ceil(Math.log2(Math.max(size, 2 ** -10)));
  return min.map((low, axis) => Math.round((low + max[axis]) / 2 / step) * step) as Vec3;
}

/** The positions around their `originOf`, if they have one. */
export function recenter(
  positions: ArrayLike<number>,
  far: number,
): { origin: Vec3; positions: Float32Array } | undefined {
  const origin = originOf(positions, far);
  if (!origin) return undefined;
  const near = new Float32Array(positions.length);
  for (let i = 0; i < near.length; i++) near[i] = positions[i] - origin[i % 3];
  return { origin, positions: near };
}

/** What places a mesh as it is stored, given what places it as it was made. */
export function fromOrigin(matrix: Float64Array, origin: Vec3 | undefined): Float64Array {
  return origin ? mat4d.translate(matrix, origin) : matrix;
}
