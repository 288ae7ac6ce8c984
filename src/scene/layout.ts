// The records of a scene's GPU buffers. Instances have a buffer of their own, meshes' clusters another, and all else
// shares `tables`. An address counts quads; in `tables`, address 0 means "none".
import { defineStruct } from '../gpu/struct.js';

/** Positions in the world are an integer number of cells of this size, and a float offset. */
export const WORLD_CELL_SIZE = 16;

/** Writes a coordinate as a cell and an offset, which together keep a double's precision. */
export function splitCoordinate(value: number, cells: Int32Array, cellAt: number, offsets: Float32Array, at: number) {
  const cell = Math.min(Math.max(Math.round(value / WORLD_CELL_SIZE), -(2 ** 30) + 1), 2 ** 30 - 1);
  cells[cellAt] = cell;
  offsets[at] = value - cell * WORLD_CELL_SIZE;
}

/** A column-major matrix relative to the anchor, as users give them, with other words in place of its bottom row. */
export const Instance = defineStruct('Instance', {
  xAxis: 'vec3f',
  anchor: 'u32',
  yAxis: 'vec3f',
  /** 0 in a free record. */
  mesh: 'u32',
  zAxis: 'vec3f',
  material: 'u32',
  translation: 'vec3f',
  tint: 'u32',
});

export const TINT_BIAS = 15;

/** Nine bits for each channel, as shares of a power of two in the five above. It is never 0, which is no tint. */
export function packTint(red: number, green: number, blue: number): number {
  const exponent = Math.min(
    Math.max(Math.ceil(Math.log2(Math.max(red, green, blue, 1e-9))), 1 - TINT_BIAS),
    31 - TINT_BIAS,
  );
  const bits = (value: number) => Math.round(Math.min(Math.max(value / 2 ** exponent, 0), 1) * 511);
  return bits(red) | (bits(green) << 9) | (bits(blue) << 18) | ((exponent + TINT_BIAS) << 27);
}

/** Where a parent node has put its children; see spaces.ts. A mat3x4f is a transform's rows: `vec4f(p, 1) * rows`. */
export const Anchor = defineStruct('Anchor', {
  cellFromAnchor: 'mat3x4f',
  /** If x is `LINKED`, y is the address of another anchor, which this one is relative to. */
  cell: 'vec3i',
  /** Of the set whose space this is, or `NO_SET`. */
  firstInstance: 'u32',
});
export const LINKED = 0x7fffffff;
export const NO_SET = 0xffffffff;
/** The longest chain of anchors that is followed. */
export const MAX_LINKS = 4096;

/** For the loaders of records in the tables. */
export const inTables = (address: string) => `tables[${address}]`;

export const Mesh = defineStruct('Mesh', {
  center: 'vec3f',
  state: 'u32',
  extent: 'vec3f',
  /** The address of the packed mesh in `geometry`. */
  geometry: 'u32',
  lodSphere: 'vec4f',
  /** The address of its first `Level`. */
  levels: 'u32',
  levelCount: 'u32',
  /** Of a sphere around `center` that holds every level. */
  radius: 'f32',
  /** The most that a pose has scaled the mesh, and so its levels' errors. */
  stretch: 'f32',
});

/**
 * An instance that animation shapes has a `Mesh` of its own, which the GPU writes, and this after it. The CPU's copy of
 * that `Mesh` has the box of the rest pose, and as `geometry` the address of the mesh that is posed.
 */
export const Pose = defineStruct('Pose', {
  /** It comes before the instance's transform. */
  rows: 'mat3x4f',

  /** The addresses of the first `Joint`, or 0, and of the morph targets' weights. */
  joints: 'u32',
  weights: 'u32',
  targetCount: 'u32',
  /** The address of the targets' offsets. */
  offsets: 'u32',
});

export const Joint = defineStruct('Joint', { rows: 'mat3x4f' });

/**
 * How an object is rasterised: the flags of its mesh and material together. The two lowest bits are its bin, of which
 * each is one hardware pipeline.
 */
export const State = {
  TWO_SIDED: 1,
  MASKED: 2,
  WIDENED: 4,
  /** What is behind it shows through: it is blended, or transmits. Such a material is `MASKED` too. */
  LAYERED: 8,
  UNLIT: 16,
  DISPLACED: 32,
  /** The `Mesh` is followed by a `Pose`, which in a deformed one has joints or weights. */
  POSED: 64,
  DEFORMED: 128,
  /** A layered material of which no part can be opaque. It is not handed on to objects, which have no room for it. */
  SHEER: 2048,
  /** The mesh bounds a solid. Objects have no room for this either. */
  CLOSED: 8192,
} as const;
/** What an object's opacity or x-ray adds to its state. */
export const SEE_THROUGH_STATE = State.MASKED | State.LAYERED | State.SHEER;
export const BIN_COUNT = 4;

/** The flags of an object's state; see state-table.ts. The byte above them is 255 times one less its opacity. */
export const Mark = { HIDDEN: 1, XRAY: 2, SELECTED: 4, COLORED: 8 } as const;
export const CLEARNESS_SHIFT = 8;

export const Material = defineStruct('Material', {
  state: 'u32',
  /** A bit for each slot that has a texture. */
  textures: 'u32',
  /** The id of its `MaterialShader`, or 0. */
  shader: 'u32',
  displacementBound: 'f32',

  baseColor: 'vec4f',
  emissive: 'vec3f',
  alphaCutoff: 'f32',
  normalScale: 'f32',
  occlusionStrength: 'f32',
  metallic: 'f32',
  roughness: 'f32',
  lineWidth: 'f32',
  pointSize: 'f32',
  /** The address of its shader's `params`. */
  params: 'u32',
  /** An index into `ALPHA_MODES`. */
  alphaMode: 'u32',
  /** The address of a `TextureSlot` for each bit of `textures`, lowest first. */
  slots: 'u32',
  /** The address of its `Physical`, or 0 for a core material. */
  physical: 'u32',
});

/** What Khronos's extensions add to a material. */
export const Physical = defineStruct('Physical', {
  specularColor: 'vec3f',
  specular: 'f32',
  ior: 'f32',
  clearcoat: 'f32',
  clearcoatRoughness: 'f32',
  clearcoatNormalScale: 'f32',
  sheenColor: 'vec3f',
  sheenRoughness: 'f32',
  /** Over a distance d inside, exp(-absorption * d) of the light is left. */
  absorption: 'vec3f',
  transmission: 'f32',
  thickness: 'f32',
  dispersion: 'f32',
  iridescence: 'f32',
  iridescenceIor: 'f32',
  iridescenceThickness: 'vec2f',
  anisotropy: 'f32',
  anisotropyRotation: 'f32',
  /** w is -1 in a metallic-roughness material. */
  specularGlossiness: 'vec4f',
});

export const TextureSlot = defineStruct('TextureSlot', {
  /** The rows of the transform of texture coordinates. */
  u: 'vec3f',
  texture: 'u32',
  v: 'vec3f',
  uvSet: 'u32',
});

/** As many as fill the 128 MiB that every device can bind. */
export const CHUNK_INSTANCES = 2 ** 21;
/** Instances are culled first in cells of this many in a row, which works as well as their order follows space. */
export const CELL_INSTANCES = 256;

/** The box around a cell, from the corner of a cell of the world. It holds while `version` is the scene's. An empty one has a negative extent. */
export const InstanceCell = defineStruct('InstanceCell', {
  worldCell: 'vec3i',
  version: 'u32',
  center: 'vec3f',
  extent: 'vec3f',
});
