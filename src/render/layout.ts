// The records that the passes of a view hand to each other.
import { ALPHA_MODES, TEXTURE_SLOTS } from '../formats/model-data.js';
import * as geometry from '../geometry/layout.js';
import { TEXTURE_ROW_QUADS } from '../gpu/mirrors.js';
import { defineStruct, numbered, wgslConstants } from '../gpu/struct.js';
import * as scene from '../scene/layout.js';
import { MAX_SHADOW_FACES } from '../scene/lights/layout.js';

import transforms from '../scene/transforms.wgsl';
import { AIM, shadowLayout } from './shadows/layout.js';

export const GROUP_SIZE = 64;
export const MAX_BATCH_VIEWS = 8;
/** The most workgroups that put hardware runs in order. */
export const ORDER_GROUPS = 256;
/** Slots are summed by cell of instances, and by region of this many cells. */
const REGION_CELLS = 64;
/** The depth pyramid's levels. A texel covers one pixel at level 0, 4x4 at level 1, and then twice the side each. */
export const PYRAMID_LEVELS = 8;
/** The levels that one workgroup can make alone. */
export const FINE_LEVELS = 5;
/** Room for two copies of the other levels of the largest view or batch. They come first in the pyramid's buffer. */
export const COARSE_TEXELS = 2 * (128 ** 2 + 64 ** 2 + 32 ** 2);
/** A slot's word in the lists has this many bits for its object. */
const OBJECT_BITS = Math.log2(scene.CHUNK_INSTANCES);
/** A depth range is the bits of the farthest distance, and these less the nearest's, so that both grow from zero. */
export const NEAREST_BITS_FROM = 0x7f000000;

/** While a view moves, one row of pixels in this many asks for textures' pages. */
export const ASKING_ROWS = 16;

export const MAX_SECTIONS = 6;
/** See sections/caps.wgsl. */
const CAP_PLANE_SHIFT = 28;

export const TONE_MAPS = ['neutral', 'aces', 'none'] as const;
/**
 * A sample can replace the mean, add to it, or join the last picture: for this frame, or to start refining from. The
 * last two leave the mean as it is: one shows it again, and the other has shading write normals.
 */
export const BLENDS = ['replace', 'add', 'temporal', 'settle', 'show', 'survey'] as const;
export const DEBUG_VIEWS = ['none', 'clusters', 'lod', 'triangles', 'overdraw', 'rasteriser'] as const;

/** "Relative" space is the world with the eye at its origin. */
export const ViewUniform = defineStruct('View', {
  ...AIM,
  /** The camera that the depth pyramid was made with. */
  previousClipFromRelative: 'mat4x4f',
  /** That of the last picture, without its shift. */
  pastClipFromRelative: 'mat4x4f',
  /** See `Projection`. */
  planeFromNdc: 'mat3x4f',
  /** Zero, unless culling is frozen: relative space is then around the frozen eye. */
  originFromEye: 'vec3f',
  pixelSize: 'f32',
  culling: 'u32',
  /** Clusters whose triangles are about this many pixels across, or more, go to the hardware rasteriser. */
  splitPixels: 'f32',
  /** An object is drawn if its state, masked by the first, is the second. */
  drawnStates: 'vec2u',
  isShadow: 'u32',
  shadowLayer: 'u32',
  /** See `Drawing`. */
  rows: 'vec2u',
  size: 'vec2u',
  /** The viewport's corner in the target. */
  origin: 'vec2u',
  /** See `PyramidShape`. */
  pyramidLevels: 'array<vec4u, 8>',

  /** Which chunk of instances this is, and how many there are. */
  chunk: 'vec2u',
  instanceCount: 'u32',
  sceneVersion: 'u32',
  // Where each list starts, and its size; see lists.ts.
  queuesAt: 'vec4u',
  instancesAt: 'u32',
  cellTotalsAt: 'u32',
  slotsAt: 'u32',
  slotCount: 'u32',
  runsAt: 'u32',
  sharesAt: 'u32',
  binsAt: 'u32',
  shareCapacity: 'u32',
  orderGroups: 'u32',
  /** How many runs can have their triangles culled, and how many of those triangles the index buffer holds. */
  filteredRuns: 'u32',
  indexedTriangles: 'u32',
  objectsAt: 'u32',
  pixelsAt: 'u32',
  spillStart: 'u32',
  usesHardware: 'u32',
  /** 1 when the CPU has written a draw for each object. */
  objectDraws: 'u32',
  /** Vertices are snapped to this many 256ths of a pixel. */
  snapStep: 'f32',
  straightAlpha: 'u32',
  /** Which of every `ASKING_ROWS` rows asks for textures' pages, counted from 1; or 0 for all. */
  askingRow: 'u32',

  sunDirection: 'vec3f',
  exposure: 'f32',
  sunColor: 'vec3f',
  toneMap: 'u32',
  skyColor: 'vec3f',
  environmentScale: 'f32',
  groundColor: 'vec3f',
  showsSky: 'u32',
  /** About what a white surface gives back, once exposed. */
  meanLight: 'vec3f',
  lightCount: 'u32',
  /** The cosine and sine of its rotation. */
  environmentTurn: 'vec2f',
  /** How far this sample moves the picture, in pixels. */
  jitter: 'vec2f',
  noise: 'vec2f',
  /** The share of a pixel's side that one sample stands for. Textures are filtered over that. */
  sampleWidth: 'f32',
  /** How many the picture is refined with, or 0 in a live frame. */
  refinedSamples: 'u32',
  blend: 'u32',
  bloom: 'f32',
  gatherShare: 'f32',
  gatherStride: 'u32',
  hasBounce: 'u32',
  indoorLight: 'f32',
  /** Whether the scene has changed since the last picture, and whether `motion` says how. */
  hasMoved: 'u32',
  hasMotion: 'u32',
  /** Linear and premultiplied. */
  background: 'vec4f',
  debug: 'u32',
  time: 'f32',
  pastTime: 'f32',
  /** No line or point is wider, in pixels. */
  widest: 'f32',
  /** Whether shading leaves its result in the means, for compositing. */
  isComposited: 'u32',
  /** The most that a colour can be in the target. */
  brightest: 'f32',
  far: 'f32',
  hostFarDepth: 'f32',
  /** See `Lens`. */
  hostDepth: 'vec4f',

  /** The address of the instances' states, and how many there are. */
  states: 'vec2u',
  /** Whether shading writes `marks`. */
  hasMarks: 'u32',
  hasCaps: 'u32',
  selectionColor: 'vec3f',
  creaseCosine: 'f32',

  // The rest is sent only for a view with sections. They are relative to the point that the cell and the offset give.
  sectionCell: 'vec3i',
  sectionCount: 'u32',
  sectionOffset: 'vec3f',
  /** A bit for each section that cuts in this pass. */
  cutting: 'u32',
  sections: 'array<vec4f, 6>',
  /** Its alpha is 0 where each cap has its solid's. */
  capColor: 'vec4f',
});

/** An instance that survived culling, in the form that all later passes read. */
export const VisibleObject = defineStruct('Object', {
  relativeFromLocal: 'mat3x4f',
  /** A cluster's slot is this plus its index in the mesh. A triangle's id is the slot and `TRIANGLE_BITS` of its own. */
  slotOfRoot: 'u32',
  /** See `geometryOf`. */
  geometry: 'u32',
  material: 'u32',
  /** The scene's `State` and the flags below, then the instance's index in its chunk. */
  state: 'u32',
});

const ObjectState = { MIRRORED: 256, LATE: 512, TINTED: 1024 } as const;
/** What culling finds out about an instance. They choose which passes draw it, and are not handed on to its object. */
export const PlacedState = { CAPPED: 4096, XRAYED: 16384 } as const;
const STATE_BITS = 32 - OBJECT_BITS;

/** Which use of a program a dispatch is: flags, plus `HEIGHT` times a height in a tree or a chain. One pipeline serves all. */
export const Stage = { LATE: 1, AGAIN: 2, IDS: 4, HEIGHT: 8 } as const;
export const MAX_STAGE_HEIGHT = Math.max(geometry.MAX_TREE_HEIGHT, 8);
export const STAGE_COUNT = Stage.HEIGHT * (MAX_STAGE_HEIGHT + 1);

/** The arguments of an indexed indirect draw, and then of a plain one. */
export const DRAW_WORDS = 5 + 4;

/** Word offsets in a view's counters. "By phase" is early, then late. */
export const Counter = {
  DEPTH_RANGE: 0,
  /** From here they are summed over the frame, for the statistics. */
  OF_FRAME: 2,
  DRAWN_OBJECTS: 2,
  CLUSTERS: 3,
  TRIANGLES: 4,
  COARSENING: 5,
  /** From here they start again with each chunk. */
  OF_CHUNK: 6,
  OBJECTS: 6,
  /** A bit for each coarsening whose slots do not fit. */
  OVERFLOWS: 7,
  /** By coarsening. */
  SLOTS: 8,
  /** By height and phase. */
  QUEUES: 12,
  /** By phase. */
  COMPUTE_RUNS: 20,
  /** By phase, then for the id pass. */
  SHARES: 22,
  REPORTED_OBJECTS: 25,
  /** The first of each bin's runs, and the end of the last bin's. */
  BIN_STARTS: 26,
  /** `DRAW_WORDS` for each bin. */
  DRAWS: 32,
  /** By region and coarsening. */
  REGION_SLOTS: 68,
  /** By phase, ordering workgroup and bin. */
  HARDWARE_RUNS: 68 + (4 * scene.CHUNK_INSTANCES) / scene.CELL_INSTANCES / REGION_CELLS,
} as const;
export const COUNTER_WORDS = Counter.HARDWARE_RUNS + 2 * ORDER_GROUPS * scene.BIN_COUNT;

const FEATURES = [
  // Of the geometry and the adapter.
  ...(['WIDENING', 'SPILL', 'POSES', 'RAW', 'PAGES', 'SOFTWARE', 'HARDWARE'] as const),
  // Of the materials.
  ...(['TEXTURES', 'MASKS', 'NORMAL_MAPS', 'LAYERS', 'PAGED_TEXTURES'] as const),
  ...(['SPECULAR', 'CLEARCOAT', 'SHEEN', 'TRANSMISSION', 'IRIDESCENCE', 'ANISOTROPY'] as const),
  // Of the light and the view. With POST, shading leaves the picture to later passes.
  ...(['ENVIRONMENT', 'LIGHTS', 'SUN_SHADOWS', 'LAMP_SHADOWS', 'OCCLUSION', 'POST', 'TEMPORAL', 'DEBUG'] as const),
  ...(['SECTIONS'] as const),
];

/** Parts of the shaders that are compiled only for scenes and views that need them, as bits. */
export const Feature = Object.fromEntries(FEATURES.map((name, bit) => [name, 1 << bit])) as Record<
  (typeof FEATURES)[number],
  number
>;
export const FEATURE_BITS = FEATURES.length;
/** These read the whole view's depths before it is shaded. */
export const NEEDS_DEPTHS = Feature.LIGHTS | Feature.SUN_SHADOWS | Feature.OCCLUSION;

const { TRIANGLE_BITS, RUN_TRIANGLES, LEVEL_BITS, BATCH_CLUSTERS, TREE_FAN, MAX_TREE_HEIGHT, RAW_LEVEL } = geometry;
const { BIN_COUNT, WORLD_CELL_SIZE, CELL_INSTANCES, CHUNK_INSTANCES, TINT_BIAS, LINKED, NO_SET, MAX_LINKS } = scene;

const rawAt = geometry.RawVertex.at;

const constants = [
  wgslConstants({
    GROUP_SIZE,
    ORDER_GROUPS,
    REGION_CELLS,
    PYRAMID_LEVELS,
    FINE_LEVELS,
    COARSE_TEXELS,
    OBJECT_BITS,
    STATE_BITS,
    NEAREST_BITS_FROM,
    CAP_PLANE_SHIFT,
    ASKING_ROWS,
    CLEARNESS_SHIFT: scene.CLEARNESS_SHIFT,
  }),
  wgslConstants({ TRIANGLE_BITS, RUN_TRIANGLES, LEVEL_BITS, BATCH_CLUSTERS, TREE_FAN, MAX_TREE_HEIGHT, RAW_LEVEL }),
  wgslConstants({ BIN_COUNT, WORLD_CELL_SIZE, CELL_INSTANCES, SPILL_ROW_QUADS: TEXTURE_ROW_QUADS }),
  wgslConstants({ DIRECTORY: geometry.Directory.quads, CLUSTER: geometry.Cluster.quads }, 'QUADS_OF_'),
  wgslConstants(
    { INSTANCE: scene.Instance.quads, MATERIAL: scene.Material.quads, TEXTURE_SLOT: scene.TextureSlot.quads },
    'QUADS_OF_',
  ),
  wgslConstants({ CHUNK_INSTANCES, TINT_BIAS, LINKED, NO_SET, MAX_LINKS }),
  wgslConstants({ MESH: scene.Mesh.quads, JOINT: scene.Joint.quads }, 'QUADS_OF_'),
  wgslConstants({ NORMAL: rawAt.normal, UV: rawAt.uv, COLOR: rawAt.color }, 'RAW_'),
  wgslConstants({ COUNTER_WORDS, DRAW_WORDS, MAX_BATCH_VIEWS, MAX_SHADOW_FACES }),
  wgslConstants(geometry.Attribute, 'HAS_'),
  wgslConstants(geometry.STREAM_BITS, 'BITS_OF_'),
  wgslConstants({ ...scene.State, ...ObjectState, ...PlacedState, SEE_THROUGH: scene.SEE_THROUGH_STATE }, 'IS_'),
  wgslConstants(scene.Mark, 'MARK_'),
  wgslConstants(Stage, 'STAGE_'),
  wgslConstants(Counter, 'COUNT_'),
  wgslConstants({ ...numbered(TEXTURE_SLOTS), TEXTURE_SLOT_COUNT: TEXTURE_SLOTS.length }),
  wgslConstants(numbered(TONE_MAPS), 'TONE_MAP_'),
  wgslConstants(numbered(ALPHA_MODES), 'ALPHA_'),
  wgslConstants(numbered(BLENDS), 'BLEND_'),
  shadowLayout,
  wgslConstants(numbered(DEBUG_VIEWS), 'DEBUG_'),
  ViewUniform.wgsl,
  VisibleObject.wgsl,
  scene.InstanceCell.wgsl,
  transforms,
].join('');

/** What every pass's shader begins with. */
export function prelude(features: number): string {
  const flags = Object.entries(Feature).map(([name, bit]) => [name, (features & bit) !== 0]);
  return constants + wgslConstants(Object.fromEntries(flags), 'WITH_');
}
