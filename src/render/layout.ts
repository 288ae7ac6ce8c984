// The records that the passes of a view hand to each other.
import { TEXTURE_SLOTS } from '../formats/model-data.js';
import * as geometry from '../geometry/layout.js';
import { defineStruct, numbered, wgslConstants } from '../gpu/struct.js';
import * as scene from '../scene/layout.js';

export const GROUP_SIZE = 64;
/** The most workgroups of a dispatch over a list; each then loops. An indirect dispatch costs more than idle ones. */
export const MAX_GROUPS = 4096;
/** The most workgroups that put hardware runs in order. */
export const ORDER_GROUPS = 256;
/** The depth pyramid's levels. A texel of the finest covers 4x4 pixels. */
export const PYRAMID_LEVELS = 8;
/** A slot's word in the lists has this many bits for its object. */
export const OBJECT_BITS = 24;

export const TONE_MAPS = ['neutral', 'aces', 'none'] as const;

/** "Relative" space is the world with the eye at its origin. */
export const ViewUniform = defineStruct('View', {
  clipFromRelative: 'mat4x4f',
  /** The camera that the depth pyramid of the last frame was made with. */
  previousClipFromRelative: 'mat4x4f',
  /** Copied from the counters; see `fitDepth`. */
  depthRange: 'vec2u',
  previousDepthRange: 'vec2u',
  eyeCell: 'vec3i',
  /** 1 for a perspective camera, 0 for an orthographic one. */
  perspective: 'f32',
  eyeOffset: 'vec3f',
  culling: 'u32',
  forward: 'vec3f',
  /** Clusters whose triangles are about this many pixels across, or more, go to the hardware rasteriser. */
  splitPixels: 'f32',
  size: 'vec2u',
  /** The viewport's corner in the target. */
  origin: 'vec2u',
  /** For each level: its offset, width and height. */
  pyramidLevels: 'array<vec4u, 8>',

  instanceCount: 'u32',
  /** How many blocks of `GROUP_SIZE` instances each workgroup takes. */
  blocksPerGroup: 'u32',
  slotCount: 'u32',
  slotsPerOrderGroup: 'u32',
  // Where each list starts; see lists.ts.
  groupTotalsAt: 'u32',
  slotsAt: 'u32',
  batchesAt: 'u32',
  runsAt: 'u32',
  sharesAt: 'u32',
  shareCapacity: 'u32',
  usesHardware: 'u32',
  straightAlpha: 'u32',

  sunDirection: 'vec3f',
  exposure: 'f32',
  sunColor: 'vec3f',
  toneMap: 'u32',
  skyColor: 'vec3f',
  sampleIndex: 'u32',
  groundColor: 'vec3f',
  sampleCount: 'u32',
  /** Linear and premultiplied. */
  background: 'vec4f',
});

/** An instance that survived culling, in the form that all later passes read. */
export const VisibleObject = defineStruct('Object', {
  relativeFromLocal: 'mat3x4f',
  /** The slot of its first cluster. A triangle's id is its cluster's slot and `TRIANGLE_BITS` of its own. */
  firstSlot: 'u32',
  clusters: 'u32',
  material: 'u32',
  /** The scene's `State`, the flags below, and in the high half a seed that is the same in every frame. */
  state: 'u32',
});

const ObjectState = { MIRRORED: 256, LATE: 512 } as const;

/** Which use of a program a dispatch is. One pipeline serves them all, so that they round alike. */
export const Stage = { LATE: 1, SHARES: 2, IDS: 4, COARSE: 8, OBJECT_DRAWS: 16 } as const;
export const STAGE_COUNT = 32;

/** Word offsets in a view's counters. "By phase" is early, then late. */
export const Counter = {
  DEPTH_RANGE: 0,
  OBJECTS: 2,
  BATCHES: 3,
  CLUSTERS: 4,
  TRIANGLES: 5,
  /** By phase. */
  COMPUTE_RUNS: 6,
  /** By phase, then for the id pass. */
  SHARES: 8,
  /** Arguments of an indirect draw for each bin. */
  DRAWS: 16,
  /** By phase, ordering workgroup and bin. */
  HARDWARE_RUNS: 32,
} as const;
export const COUNTER_WORDS = Counter.HARDWARE_RUNS + 2 * ORDER_GROUPS * scene.BIN_COUNT;

/** Parts of the shaders that are compiled only for scenes that need them. */
export const Feature = { TEXTURES: 1, MASKS: 2, WIDENING: 4 } as const;

const constants = [
  wgslConstants({ GROUP_SIZE, ORDER_GROUPS, PYRAMID_LEVELS, OBJECT_BITS, NONE: 0xffffffff }),
  wgslConstants({ TRIANGLE_BITS: geometry.TRIANGLE_BITS, RUN_TRIANGLES: geometry.RUN_TRIANGLES }),
  wgslConstants({ BATCH_CLUSTERS: scene.BATCH_CLUSTERS, BIN_COUNT: scene.BIN_COUNT, CELL_SIZE: scene.CELL_SIZE }),
  wgslConstants({ INSTANCE: scene.Instance.quads, CLUSTER: geometry.Cluster.quads }, 'QUADS_OF_'),
  wgslConstants({ MATERIAL: scene.Material.quads, TEXTURE_SLOT: scene.TextureSlot.quads }, 'QUADS_OF_'),
  wgslConstants(geometry.Attribute, 'HAS_'),
  wgslConstants(geometry.STREAM_WORDS, 'WORDS_OF_'),
  wgslConstants({ ...scene.State, ...ObjectState }, 'IS_'),
  wgslConstants(Stage, 'STAGE_'),
  wgslConstants(Counter, 'COUNT_'),
  wgslConstants({ ...numbered(TEXTURE_SLOTS), TEXTURE_SLOT_COUNT: TEXTURE_SLOTS.length }),
  wgslConstants(numbered(TONE_MAPS), 'TONE_MAP_'),
  ViewUniform.wgsl,
  VisibleObject.wgsl,
].join('');

/** What every pass's shader begins with. */
export function prelude(features: number): string {
  const flags = Object.entries(Feature).map(([name, bit]) => [name, (features & bit) !== 0]);
  return constants + wgslConstants(Object.fromEntries(flags), 'WITH_');
}
