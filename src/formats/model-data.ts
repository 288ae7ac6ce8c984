// What a reader turns a file into: plain data that can cross to and from a worker.
import { mat4d } from 'wgpu-matrix';
import type { DeformationData } from '../geometry/deformation.js';
import type { MeshData } from '../geometry/mesh-data.js';
import type { MaterialFactors } from './material-factors.js';
import type { Mix } from './mix-images.js';

export { ALPHA_MODES } from './material-factors.js';

export const WRAPS = ['repeat', 'clamp', 'mirror'] as const;
export const FILTERS = ['linear', 'nearest'] as const;
export const MIP_FILTERS = ['linear', 'nearest', 'none'] as const;
export const COLOR_SPACES = ['srgb', 'linear'] as const;
export const TEXTURE_SLOTS = [
  'baseColorTexture',
  'emissiveTexture',
  'metallicRoughnessTexture',
  'normalTexture',
  'occlusionTexture',
  'specularTexture',
  'specularColorTexture',
  'clearcoatTexture',
  'clearcoatRoughnessTexture',
  'clearcoatNormalTexture',
  'sheenColorTexture',
  'sheenRoughnessTexture',
  'transmissionTexture',
  'thicknessTexture',
  'iridescenceTexture',
  'iridescenceThicknessTexture',
  'anisotropyTexture',
  'specularGlossinessTexture',
] as const;

export type TextureSlot = (typeof TEXTURE_SLOTS)[number];

/** What a slot reads, where that is not data. Alpha is the same in either colour space. */
export const SLOT_CONTENTS: Partial<Record<TextureSlot, 'color' | 'alpha'>> = {
  baseColorTexture: 'color',
  emissiveTexture: 'color',
  specularTexture: 'alpha',
  specularColorTexture: 'color',
  sheenColorTexture: 'color',
  sheenRoughnessTexture: 'alpha',
  specularGlossinessTexture: 'color',
};

/** How a texture is read. Each default is the first choice listed. */
export interface TextureOptions {
  /** 'srgb' for colours; 'linear' for data, such as normals, roughness and occlusion. */
  colorSpace?: (typeof COLOR_SPACES)[number];
  wrapU?: (typeof WRAPS)[number];
  wrapV?: (typeof WRAPS)[number];
  magFilter?: (typeof FILTERS)[number];
  minFilter?: (typeof FILTERS)[number];
  mipFilter?: (typeof MIP_FILTERS)[number];
}

/** Eight-bit RGBA with straight alpha, top row first. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
}

/** Pixels, with as many of their smaller levels as the source has. The rest are computed. */
export interface ImagePixels extends Pixels {
  mips?: Uint8Array[];
}

export type Image = ImagePixels | ImageBitmap;

/** A texture with a transform of its coordinates, as in KHR_texture_transform. */
export interface TextureUse<Texture> {
  texture: Texture;
  uvSet?: 0 | 1;
  offset?: ArrayLike<number>;
  /** In radians. */
  rotation?: number;
  scale?: ArrayLike<number>;
}

export type MaterialData = { label: string } & MaterialFactors & Partial<Record<TextureSlot, TextureUse<number>>>;

export const LIGHT_TYPES = ['point', 'spot', 'directional'] as const;

/** A light, as in KHR_lights_punctual. */
export interface LightFactors {
  /** Default 'point'. */
  type?: (typeof LIGHT_TYPES)[number];
  /** Linear RGB. Default white. */
  color?: ArrayLike<number>;
  /** In candela, or for a directional light in lux. Default 1. */
  intensity?: number;
  /** The distance in the world at which it has faded to nothing. Default Infinity. */
  range?: number;
  /** A spot fades between these angles from its axis, in radians. Default 0 and PI / 4. */
  innerConeAngle?: number;
  outerConeAngle?: number;
}

export type LightData = LightFactors & { name: string | undefined; extras: unknown };

export interface CameraData {
  /** The node's, or else the camera's. */
  name: string | undefined;
  /** Vertical, in degrees. */
  fov: number;
  /** Null is perspective. */
  orthoHeight: number | null;
  near: number | null;
}

export interface EncodedImage {
  /** Where it is in the file, for messages. */
  label: string;
  bytes: Uint8Array;
  /** Whether it came from a file of its own, so that the model can show without it. */
  isOptional?: boolean;
  /** What is made of it and of `others`, once they are decoded. */
  mix?: Mix;
  others?: Uint8Array[];
}

/** A mesh as a file has it, which may still be compressed. */
export interface MeshSource {
  label: string;
  /** Positions and indices can be missing while they are in `draco`. */
  data: Partial<MeshData & Record<SkinArray, ArrayLike<number>>>;
  draco?: { bytes: Uint8Array; attributes: Partial<Record<VertexArray, { id: number } & ComponentFormat>> };
  /** Added to the attributes: the file's default morph weights, applied. */
  offsets?: Partial<Record<'positions' | 'normals' | 'tangents', Float32Array>>;
  /** Of its skin. */
  jointCount?: number;
  /** Only where an animation weights them. */
  targets?: DeformationData['targets'];
  /** Whether a set draws it. */
  hasCopies?: true;
  /** A glTF primitive mode. */
  mode: number;
}

/** Takes a model's meshes in order, while the file is still being read. Their arrays can be views of the file. */
export interface MeshSink {
  add(mesh: MeshSource): void;
  /** Called after the last. */
  flush(): void;
}

/** How numbers are stored, in glTF's terms. */
export interface ComponentFormat {
  componentType: number;
  normalized?: boolean;
}

/** Each holds four joints, or their weights, for a vertex. */
export const SKIN_SETS = [
  ['joints0', 'weights0'],
  ['joints1', 'weights1'],
] as const;
type SkinArray = (typeof SKIN_SETS)[number][number];
export type VertexArray = Exclude<keyof MeshData, 'indices' | 'topology'> | SkinArray;

/** Indices into a model's meshes and materials. */
export interface PartData {
  mesh: number;
  material: number;
  /** Its material in each variant that gives it one. */
  variants?: Map<number, number>;
}

/** A tree of nodes as parallel arrays. A parent comes before its children. */
export interface NodeData {
  /** -1 at the top. */
  parents: Int32Array;
  /** Sixteen numbers for each node. */
  matrices: Float64Array;
  /** An index into `shapes`, or -1. A hidden node has no shape and no light. */
  shapeIndices: Int32Array;
  names: (string | undefined)[];
  extras: unknown[];
  /** For a node whose shape is drawn many times, the matrix of each copy. */
  copies: Map<number, Float64Array>;
  skins: Map<number, SkinData>;
  lights: Map<number, LightData>;
  cameras: Map<number, CameraData>;
  /** For a node that is animated, the parts of its transform and its morph weights. */
  rests: Map<number, Record<ChannelData['path'], number[]>>;
}

export type SkinData = { node: number; jointFromMesh: Float64Array }[];

export const PATHS = ['translation', 'rotation', 'scale', 'weights'] as const;
export const INTERPOLATIONS = ['STEP', 'LINEAR', 'CUBICSPLINE'] as const;

/** As glTF has it, with `node` an index into the model's nodes. */
export interface ChannelData {
  node: number;
  path: (typeof PATHS)[number];
  interpolation: (typeof INTERPOLATIONS)[number];
  times: Float32Array;
  values: Float32Array;
}

export interface AnimationData {
  name: string | undefined;
  channels: ChannelData[];
}

export interface ModelData {
  nodes: NodeData;
  animations: AnimationData[];
  /** What nodes draw: each is a list of parts. */
  shapes: PartData[][];
  /** How many went to the `MeshSink`. */
  meshCount: number;
  materials: MaterialData[];
  /** The names of the sets of materials that it can wear. */
  variants: string[];
  textures: { image: number; options: TextureOptions }[];
  images: EncodedImage[];
  /** The extensions that the file says it uses. */
  extensions: string[];
  /** What the file holds that is not drawn as its author meant. */
  warnings: string[];
}

/** Nodes whose matrices, shapes, names and extras are still to be filled in. */
export function emptyNodes(parents: number[]): NodeData {
  return {
    parents: Int32Array.from(parents),
    matrices: new Float64Array(parents.length * 16),
    shapeIndices: new Int32Array(parents.length),
    names: [],
    extras: [],
    copies: new Map(),
    skins: new Map(),
    lights: new Map(),
    cameras: new Map(),
    rests: new Map(),
  };
}

/** Each node's matrix within the model. */
export function worldMatrices({ parents, matrices }: NodeData): Float64Array[] {
  const worlds: Float64Array[] = [];
  for (const [node, parent] of parents.entries()) {
    worlds.push(mat4d.multiply(worlds[parent] ?? mat4d.identity(), matrices.subarray(node * 16, node * 16 + 16)));
  }
  return worlds;
}
