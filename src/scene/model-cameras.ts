import { vec3d } from 'wgpu-matrix';
import type { CameraData } from '../formats/model-data.js';
import type { Bounds, Vec3 } from '../geometry/bounds.js';

/** One of a file's cameras, in the world, as `view.setCamera` takes it. */
export interface ModelCamera extends CameraData {
  eye: Vec3;
  target: Vec3;
  up: Vec3;
  projection: null;
}

/** The target is as far ahead as the middle of `bounds` is from the eye, so that orbiting it keeps them near. */
export function placeCamera(camera: CameraData, worldFromCamera: Float64Array, { min, max }: Bounds): ModelCamera {
  const column = (index: number) => worldFromCamera.subarray(index * 4, index * 4 + 3);
  const axis = (index: number, unscaled: Vec3) => {
    const length = vec3d.length(column(index));
    return length > 0 ? ([...vec3d.divScalar(column(index), length)] as Vec3) : unscaled;
  };
  const eye = [...column(3)] as Vec3;
  const distance = (min[0] <= max[0] && vec3d.distance(eye, vec3d.midpoint(min, max))) || 1;
  const target = [...vec3d.addScaled(eye, axis(2, [0, 0, 1]), -distance)] as Vec3;
  return { ...camera, eye, target, up: axis(1, [0, 1, 0]), projection: null };
}
