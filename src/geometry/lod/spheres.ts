import { vec3d } from 'wgpu-matrix';
import { boundsOf, boxAround, emptyBounds, includePoint, radiusOf, type Vec3 } from '../bounds.js';
import { roundUpToHalf } from '../quantize.js';
import type { Vertices } from '../vertices.js';

/** A region of a mesh, and how far its simplified form strays from full detail, in the mesh's units. */
export interface LodSphere {
  center: Vec3;
  radius: number;
  error: number;
  /** In a paged mesh: its `Link`. */
  page: number;
}

export interface LodCluster {
  indices: Uint32Array;
  /** The group that was simplified to make it. Full detail has none. */
  source?: LodSphere;
  /** The group that it was simplified in. The root has none. */
  parent?: LodSphere;
}

export function clusterOf(indices: Uint32Array, source?: LodSphere): LodCluster {
  return { indices, source, parent: undefined };
}

/** Keeps a parent above its children, by more than the GPU's rounding. */
const GROWTH = 1.002;

/** Around the listed vertices, or all. */
export function sphereAround({ floats, stride, count }: Vertices, listed?: Uint32Array): LodSphere {
  const { center } = boxAround(boundsOf(floats.subarray(0, count * stride), stride, listed));
  return { center, radius: radiusOf(center, floats, stride, listed ?? count), error: 0, page: 0 };
}

/**
 * A sphere that holds the given ones and has more error than any, so that it looks worse from every viewpoint: that
 * makes each cut through the levels whole. Its numbers are those that the GPU will read.
 */
export function enclose(spheres: readonly LodSphere[], addedError: number): LodSphere {
  const bounds = emptyBounds();
  for (const { center, radius } of spheres) {
    for (const reach of [-radius, radius])
      includePoint(bounds, [center[0] + reach, center[1] + reach, center[2] + reach], 0);
  }
  const { center } = boxAround(bounds);
  let radius = 0;
  let error = 0;
  for (const sphere of spheres) {
    radius = Math.max(radius, vec3d.distance(sphere.center, center) + sphere.radius);
    error = Math.max(error, sphere.error);
  }
  // The errors of successive levels are unrelated, so they add as squares. Never 0, which is full detail alone.
  const total = Math.max(Math.sqrt(error ** 2 + addedError ** 2), radius * 1e-7, 1e-30);
  return { center, radius: roundUpToHalf(radius * GROWTH), error: roundUpToHalf(total * GROWTH), page: 0 };
}
