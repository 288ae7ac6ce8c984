import type { Gpu } from '../gpu/gpu.js';
import { State } from '../scene/layout.js';
import { gradientOf, type Lighting } from '../scene/lighting.js';
import type { SceneStore } from '../scene/store.js';
import { type CustomCode, chooseCode } from './custom.js';
import { Feature, PlacedState } from './layout.js';
import type { Pass } from './pass.js';
import { findMotion } from './post/post.js';
import { computeRasterFor } from './raster/compute.js';
import { binsOf, binVariant, filterTriangles, hardwareRasters } from './raster/hardware.js';
import { NO_EFFECTS, type ViewSettings } from './settings.js';

/** What a renderer has found out about its adapter. */
export interface Tuning {
  /** The size from which a triangle is faster in hardware. */
  splitPixels: number;
  /** How finely the hardware places vertices. */
  subpixelBits: number;
  /** Whether the driver runs on the CPU. */
  software: boolean;
}

/** Enough workgroups to fill the largest GPU. A CPU has few cores, and pays for each idle one. */
const MAX_GROUPS = 4096;
const MAX_SOFTWARE_GROUPS = 128;
/** A shadow map that needs more is drawn coarser. */
const MAX_SHADOW_CLUSTERS = 2 ** 19;

/** Which passes a view needs, and which variants of them. */
export interface Plan extends Omit<Tuning, 'software'>, Pick<ViewSettings, 'encode' | 'lodError' | 'maxClusters'> {
  features: number;
  /** What the rasterisers write. */
  output: 'ids' | 'depth' | 'layers';
  /** An instance is drawn if its state, masked by the first, is the second. */
  stateMask: number;
  stateValue: number;
  /** The most workgroups of a dispatch over a list; each then loops. An indirect dispatch costs more than idle ones. */
  maxGroups: number;
  culling: boolean;
  hardware: boolean;
  compute: boolean;
  /** Whether the compute rasteriser counts fragments in place of writing ids. */
  counting: boolean;
  bloom: boolean;
  caps: boolean;
  edges: boolean;
  outline: boolean;
  /** Whether it gathers the environment's occlusion at rest. */
  gathers: boolean;
  /** Whether the mean of its samples lasts from frame to frame. */
  keepsHistory: boolean;
  /** Whether things are likely to move, so that the pass that follows them is worth compiling ahead. */
  expectsMotion: boolean;
  treeHeight: number;
  code: CustomCode;
}

export type Passes = Omit<Plan, 'code'>;

/** What a view is planned from. */
export interface Brief {
  settings: ViewSettings;
  lighting: Lighting;
  isComposited: boolean;
  /** Whether it has a picture already, from which any change to the scene is motion. */
  hasDrawn?: boolean;
}

/** False colours need no light. A frozen camera's lists serve only the opaque scene. */
function isShaded({ debug, freezeCulling }: ViewSettings): boolean {
  return debug === 'none' && !freezeCulling;
}

function featuresFor(store: SceneStore, { settings, lighting, isComposited }: Brief): number {
  const { needs, geometry, heaps, lights, states } = store;
  const isLit = isShaded(settings);
  const flags = {
    TEXTURES: needs.textures,
    PAGED_TEXTURES: store.atlas.isPaged,
    NORMAL_MAPS: needs.normalMaps,
    MASKS: needs.masks || states.anySeeThrough || settings.sections.length,
    SECTIONS: settings.sections.length,
    WIDENING: needs.widening,
    POSES: needs.poses,
    RAW: needs.raw,
    PAGES: store.pages.hasPages,
    SPECULAR: needs.specular,
    CLEARCOAT: needs.clearcoat,
    SHEEN: needs.sheen,
    IRIDESCENCE: needs.iridescence,
    ANISOTROPY: needs.anisotropy,
    // Pages that arrive must not make shaders compile again.
    SPILL: Math.max(geometry.end, geometry.ceiling) > heaps.spillStart,
    DEBUG: settings.debug !== 'none',
    ENVIRONMENT: !gradientOf(lighting),
    LAYERS: isLit && (needs.layers || states.anySeeThrough),
    TRANSMISSION: isLit && needs.transmission,
    LIGHTS: isLit && lights.end,
    SUN_SHADOWS: isLit && settings.shadows && Array.from(lighting.sunColor).some(Boolean),
    LAMP_SHADOWS: isLit && settings.shadows && lights.faces.length,
    OCCLUSION: isLit && settings.occlusion,
    TEMPORAL: settings.antialias && !settings.freezeCulling,
    POST:
      isComposited || settings.samples > 1 || settings.bloom > 0 || (isLit && (settings.edges || states.anySelected)),
  };
  flags.POST ||= Boolean(flags.LAYERS || flags.TEMPORAL || (flags.OCCLUSION && settings.refine));
  let features = 0;
  for (const name in flags) if (flags[name as keyof typeof flags]) features |= Feature[name as keyof typeof flags];
  return features;
}

export function planFor(store: SceneStore, brief: Brief, tuning: Tuning): Plan {
  const { settings } = brief;
  const counting = settings.debug === 'overdraw';
  // Only the compute rasteriser can count fragments, or draw its runs again from another camera.
  const forced = counting || settings.freezeCulling;
  // The CPU draws full detail, and so only once all of that is resident.
  const encode = store.pages.pager.isComplete ? settings.encode : 'gpu';
  const byGpu = encode === 'gpu';
  const chosen = byGpu ? { auto: tuning.splitPixels, hardware: 0, compute: Infinity }[settings.raster] : 0;
  const splitPixels = forced ? Infinity : chosen;
  const features =
    featuresFor(store, brief) |
    (tuning.software ? Feature.SOFTWARE : 0) |
    (splitPixels < Infinity ? Feature.HARDWARE : 0);
  const isTemporal = (features & Feature.TEMPORAL) !== 0;
  const passes: Passes = {
    subpixelBits: tuning.subpixelBits,
    maxGroups: tuning.software ? MAX_SOFTWARE_GROUPS : MAX_GROUPS,
    splitPixels,
    features,
    output: 'ids',
    stateMask: features & Feature.LAYERS ? State.SHEER : 0,
    stateValue: 0,
    encode: forced ? 'gpu' : encode,
    counting,
    maxClusters: settings.maxClusters,
    lodError: byGpu ? settings.lodError : 0,
    culling: byGpu && settings.cull,
    hardware: splitPixels < Infinity,
    compute: splitPixels > 0,
    bloom: settings.bloom > 0,
    caps: isShaded(settings) && settings.caps && settings.sections.length > 0,
    edges: isShaded(settings) && settings.edges,
    outline: isShaded(settings) && store.states.anySelected,
    gathers: (features & Feature.OCCLUSION) !== 0 && settings.refine > 0,
    keepsHistory: isTemporal || ((features & Feature.POST) !== 0 && settings.refine > 0),
    expectsMotion: isTemporal && (!tuning.software || brief.hasDrawn === true || store.shaders.size > 0),
    treeHeight: Math.max(store.treeHeights.findLastIndex(Boolean), 1),
  };
  return Object.assign(passes, { code: chooseCode(store, features, () => vertexPassesOf(store.gpu, passes)) });
}

export function planForShadows<P extends Passes>(plan: P): P {
  const maxClusters = Math.min(plan.maxClusters, MAX_SHADOW_CLUSTERS);
  // Lines and points have no width in the world, and so cast no shadow.
  const stateMask = State.WIDENED | PlacedState.XRAYED;
  return { ...plan, output: 'depth', encode: 'gpu', culling: true, maxClusters, stateMask, stateValue: 0 };
}

export function planForLayers<P extends Passes>(plan: P): P {
  return { ...plan, output: 'layers', encode: 'gpu', stateMask: State.LAYERED, stateValue: State.LAYERED };
}

export function planForCaps<P extends Passes>(plan: P): P {
  return { ...planForLayers(plan), stateMask: PlacedState.CAPPED, stateValue: PlacedState.CAPPED };
}

/** The states of what a pick can look through. */
export const THROUGH = { xray: PlacedState.XRAYED, transparent: State.SHEER, none: 0 };

const PICKING = {
  ...NO_EFFECTS,
  samples: 1,
  bloom: 0,
  encode: 'gpu',
  cull: true,
  debug: 'none',
  freezeCulling: false,
} as const;

/** It keeps the features that the rasterisers depend on, so that they are the picture's own. `detail` divides the error. */
export function planForPicking(
  store: SceneStore,
  { settings, lighting }: Omit<Brief, 'isComposited'>,
  tuning: Tuning,
  detail: number,
  through: keyof typeof THROUGH,
): Plan {
  const own = { ...settings, ...PICKING, lodError: settings.lodError / detail };
  const plan = planFor(store, { settings: own, lighting, isComposited: false }, tuning);
  const features = plan.features & ~(Feature.LIGHTS | Feature.TRANSMISSION | Feature.POST);
  return { ...plan, features, stateMask: THROUGH[through], edges: false, outline: false };
}

/** The pipelines besides shading that place vertices, before users' displacements are put in. */
export function vertexPassesOf(gpu: Gpu, main: Passes): [Pass, variant: number][] {
  const { features } = main;
  const plans = [main];
  if (features & (Feature.SUN_SHADOWS | Feature.LAMP_SHADOWS) || main.gathers) plans.push(planForShadows(main));
  if (main.caps || (features & Feature.LAYERS && features & Feature.POST)) plans.push(planForLayers(main));
  const inCompute = main.compute ? plans.map((plan) => computeRasterFor(gpu, plan)) : [];
  if (main.hardware) inCompute.push(filterTriangles);
  if (main.expectsMotion) inCompute.push(findMotion);
  return [
    ...inCompute.map((pass): [Pass, number] => [pass, features & pass.features]),
    ...(main.hardware ? plans : []).flatMap((plan) =>
      binsOf(plan).map((bin): [Pass, number] => [hardwareRasters[plan.output], binVariant(bin, features)]),
    ),
  ];
}
