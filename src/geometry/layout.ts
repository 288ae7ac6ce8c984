// How a packed mesh lies in memory: all its cluster headers, then each cluster's data. Offsets are relative to the
// mesh's start, so that a mesh can be placed anywhere.
//
// A cluster's data is a quad for each vertex (position, octahedral normal), a word for each triangle (three 8-bit
// indices), and then a stream for each further attribute, in the order of `STREAM_WORDS`.
import { defineStruct } from '../gpu/struct.js';

export const TRIANGLE_BITS = 7;
export const MAX_CLUSTER_TRIANGLES = 1 << TRIANGLE_BITS;
/** All that 8-bit indices allow, so that faceted meshes, which share few vertices, still fill their clusters. */
export const MAX_CLUSTER_VERTICES = 255;
/** Rasterisers take a cluster in runs of this many triangles, so that a box does not pay for 128. */
export const RUN_TRIANGLES = 32;

export const Attribute = { NORMAL: 1, UV0: 2, UV1: 4, COLOR: 8, TANGENT: 16 } as const;
/** Words for each vertex: two floats, two floats, four unorm16, and an octahedral vector with a sign bit. */
export const STREAM_WORDS = { UV0: 2, UV1: 2, COLOR: 2, TANGENT: 1 } as const;

export const Cluster = defineStruct('Cluster', {
  center: 'vec3f',
  /** Four snorm8: the mean normal, and the sine of the widest angle to it. A sine of 1 never culls. */
  cone: 'u32',
  /** Half the size of the box around the cluster. */
  extent: 'vec3f',
  vertexCount: 'u32',
  /** In quads. */
  dataOffset: 'u32',
  triangleCount: 'u32',
  attributes: 'u32',
});
