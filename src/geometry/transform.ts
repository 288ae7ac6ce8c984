import { mat4d } from 'wgpu-matrix';
import { checkNumbers, invalid } from '../check.js';

/** A placement: a column-major 4x4 `matrix`, or any of its three parts. */
export interface Transform {
  position?: ArrayLike<number>;
  /** A quaternion: x, y, z, w. */
  rotation?: ArrayLike<number>;
  scale?: number | ArrayLike<number>;
  matrix?: ArrayLike<number>;
}

/** Checks a transform and writes its matrix to `out`. */
export function toMatrix({ position, rotation, scale, matrix }: Transform, out: Float64Array): Float64Array {
  if (matrix) {
    out.set(checkNumbers('matrix', matrix, 16));
    return out;
  }
  if (rotation) {
    const [x, y, z, w] = Array.from(checkNumbers('rotation', rotation, 4));
    const length = Math.hypot(x, y, z, w);
    if (length === 0) throw invalid('rotation must be a quaternion, and cannot be all zeros');
    mat4d.fromQuat([x / length, y / length, z / length, w / length], out);
  } else {
    mat4d.identity(out);
  }
  if (scale !== undefined) {
    const factors = typeof scale === 'number' ? [scale, scale, scale] : scale;
    mat4d.scale(out, Array.from(checkNumbers('scale', factors, 3)), out);
  }
  if (position) out.set(checkNumbers('position', position, 3), 12);
  return out;
}
