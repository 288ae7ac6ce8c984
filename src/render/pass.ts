// The binding table, and how a pass is declared. Every device allows a pass eight storage buffers.
import {
  type Binding,
  type ComputeProgram,
  reads,
  readsTexture,
  sampler,
  uniform,
  writes,
  writesTexture,
} from '../gpu/program.js';
import { NO_ASKING } from '../scene/textures/layout.js';
import { Feature, prelude } from './layout.js';
import ask from './vertex/ask.wgsl';

const BUFFERS = {
  tables: 'array<vec4u>',
  geometry: 'array<vec4u>',
  instances: 'array<vec4u>',
  cells: 'array<InstanceCell>',
  counters: 'array<array<atomic<u32>, COUNTER_WORDS>>',
  objects: 'array<Object>',
  lists: 'array<u32>',
  pages: 'array<atomic<u32>>',
  indices: 'array<u32>',
  survivors: 'array<u32>',
  /** For each pixel: a triangle's id, then the bits of its depth. Depth is reversed, and 0 is empty. */
  visibility: 'array<vec2u>',
  pyramid: 'array<u32>',
  /** The pyramid's two parts, for the pass that builds it. */
  finePyramid: 'array<u32>',
  coarsePyramid: 'array<atomic<u32>>',
  /** A shadow view's depths, or a band's transparent layers. */
  fragments: 'array<u32>',
  lights: 'array<vec4u>',
  receivers: 'array<atomic<u32>>',
  nextMaps: 'array<ShadowMap>',
  gathered: 'array<vec4u>',
  picked: 'array<u32>',
} as const;

/** A texture that one pass writes and another reads has two names, the first with "next" before it. */
export const OTHERS = {
  views: uniform('array<View, MAX_BATCH_VIEWS>'),
  /** For each view, this frame's and the last one's, copied from the counters. See `fitDepth`. */
  depthRanges: uniform('array<vec4u, MAX_BATCH_VIEWS>'),
  stage: uniform('u32'),
  atlas: readsTexture('float', '2d-array'),
  srgbAtlas: readsTexture('float', '2d-array'),
  atlasSampler: sampler,
  wantedPages: writesTexture('2d', 'r32uint'),
  hardwareIds: readsTexture('uint'),
  hardwareDepth: readsTexture('depth'),
  spilledGeometry: readsTexture('uint'),
  /** A view's samples before this one, and with it; see post/means.wgsl. */
  lastMean: readsTexture('uint'),
  nextMean: writesTexture('2d', 'rgba32uint'),
  picture: writesTexture(),
  /** See post/develop.wgsl. */
  shaded: readsTexture('float'),
  nextShaded: writesTexture('2d', 'rgba16float'),
  /** What a blur reads, or the blurs that a pass does. */
  source: readsTexture('float'),
  backdropSampler: sampler,
  motion: readsTexture('uint'),
  nextMotion: writesTexture('2d', 'r32uint'),
  marks: readsTexture('uint'),
  nextMarks: writesTexture('2d', 'r32uint'),
  caps: readsTexture('uint'),
  nextCaps: writesTexture('2d', 'rg32uint'),
  horizons: readsTexture('uint'),
  nextHorizons: writesTexture('2d', 'r32uint'),
  openness: readsTexture('float'),
  nextOpenness: writesTexture(),
  bounce: readsTexture('float'),
  albedos: readsTexture('float'),
  environment: readsTexture('float', 'cube'),
  panorama: readsTexture('float'),
  smoothSampler: sampler,
  placedLights: readsTexture('uint'),
  nextLights: writesTexture('2d', 'rgba32uint'),
  job: uniform('ShadowJob'),
  sunMaps: uniform('array<ShadowMap, CASCADES>'),
  sunShadows: readsTexture('uint', '2d-array'),
  lampMaps: uniform('array<ShadowMap, MAX_SHADOW_FACES>'),
  lampShadows: readsTexture('uint', '2d-array'),
  /** Those that occlusion is gathered from. */
  maps: uniform('array<ShadowMap, MAX_BATCH_VIEWS>'),
  shadows: readsTexture('uint', '2d-array'),
  nextShadows: writesTexture('2d-array', 'r32uint'),
} as const;

type BufferName = keyof typeof BUFFERS;
export type BindingName = BufferName | keyof typeof OTHERS;

export type Bindings = Partial<Record<BindingName, GPUBindingResource>>;

export const GEOMETRY = ['geometry', 'spilledGeometry'] as const;
export const ATLAS = ['atlas', 'srgbAtlas', 'atlasSampler'] as const;
export const HARDWARE_TARGETS = ['hardwareIds', 'hardwareDepth'] as const;

export interface Pass extends ComputeProgram<BindingName> {
  /** The features that its code depends on. Others do not make it compile again. */
  readonly features: number;
  /** Whether its stages are phases, which timings tell apart. */
  readonly namesStages: boolean;
  /** `hooks` replaces the functions through which it calls users' code. */
  code(variant: number, hooks?: string): string;
}

export interface PassDescriptor {
  label: string;
  reads: BindingName[];
  writes: BindingName[];
  /** For a buffer that this pass sees as atomics. */
  types?: Partial<Record<BufferName, string>>;
  directives?: string;
  features?: number;
  sources: string[];
  /** How it asks for the pages of the textures that it samples: `askForPage` and `askFrom`. */
  asking?: string;
  /** What stands in for users' code. */
  hooks?: string;
}

/** Every pass reads the uniforms besides what it names. */
export function definePass(descriptor: PassDescriptor): Pass {
  const { label, directives, features = 0, sources, asking, hooks = '' } = descriptor;
  const wants = asking ? (['wantedPages'] as const) : [];
  // A fragment shader that can write loses its early depth test, so the text must not even name a write.
  const askingIn = (variant: number) => (asking && variant & Feature.PAGED_TEXTURES ? ask + asking : NO_ASKING);
  const types: Partial<Record<BindingName, string>> = { ...BUFFERS, ...descriptor.types };
  const bindings: Partial<Record<BindingName, Binding>> = {};
  for (const name of ['views', 'depthRanges', 'stage', ...descriptor.reads, ...descriptor.writes, ...wants] as const) {
    const type = types[name];
    const access = descriptor.writes.includes(name) ? writes : reads;
    bindings[name] = type ? access(type) : OTHERS[name as keyof typeof OTHERS];
  }
  return {
    label,
    bindings,
    directives,
    features: features | (asking ? Feature.PAGED_TEXTURES : 0),
    namesStages: descriptor.writes.includes('counters') || label.endsWith('raster'),
    code: (variant, given = hooks) => prelude(variant) + expandView([...sources, askingIn(variant)].join('\n')) + given,
  };
}

/** WGSL has no references to keep, and a copy of the whole uniform is slow on some drivers. */
export function expandView(wgsl: string): string {
  return wgsl.replace(/\bview\.(?=\w)/g, 'views[viewIndex].');
}
