import type { Gpu } from '../gpu/gpu.js';
import type { SceneStore } from '../scene/store.js';
import { type CustomCode, chooseCode } from './custom.js';
import { Feature } from './layout.js';
import type { Pass } from './pass.js';
import { computeRasterFor } from './raster/compute.js';
import { BINS, binVariant, filterTriangles, hardwareRaster } from './raster/hardware.js';
import type { ViewSettings } from './settings.js';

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

/** Which passes a view needs, and which variants of them. */
export interface Plan extends Omit<Tuning, 'software'>, Pick<ViewSettings, 'encode' | 'lodError' | 'maxClusters'> {
  features: number;
  /** The most workgroups of a dispatch over a list; each then loops. An indirect dispatch costs more than idle ones. */
  maxGroups: number;
  culling: boolean;
  hardware: boolean;
  compute: boolean;
  /** Whether the compute rasteriser counts fragments in place of writing ids. */
  counting: boolean;
  treeHeight: number;
  code: CustomCode;
}

export function planFor(store: SceneStore, settings: ViewSettings, tuning: Tuning): Plan {
  const { needs, geometry, heaps, treeHeights } = store;
  const { raster, debug, maxClusters } = settings;
  const counting = debug === 'overdraw';
  // Only the compute rasteriser can count fragments, or draw its runs again from another camera.
  const forced = counting || settings.freezeCulling;
  const encode = forced ? 'gpu' : settings.encode;
  const byGpu = settings.encode === 'gpu';
  const splitPixels = forced
    ? Infinity
    : byGpu
      ? { auto: tuning.splitPixels, hardware: 0, compute: Infinity }[raster]
      : 0;
  const features =
    (needs.textures > 0 ? Feature.TEXTURES : 0) |
    (needs.normalMaps > 0 ? Feature.NORMAL_MAPS : 0) |
    (needs.masks > 0 ? Feature.MASKS : 0) |
    (needs.widening > 0 ? Feature.WIDENING : 0) |
    (needs.poses > 0 ? Feature.POSES : 0) |
    (needs.raw > 0 ? Feature.RAW : 0) |
    (geometry.end > heaps.spillStart ? Feature.SPILL : 0) |
    (tuning.software ? Feature.SOFTWARE : 0) |
    (splitPixels < Infinity ? Feature.HARDWARE : 0) |
    (debug === 'none' ? 0 : Feature.DEBUG);
  const [hardware, compute] = [splitPixels < Infinity, splitPixels > 0];
  const code = chooseCode(store, features, () => rastersOf(store.gpu, { features, hardware, compute, counting }));
  return {
    code,
    subpixelBits: tuning.subpixelBits,
    maxGroups: tuning.software ? MAX_SOFTWARE_GROUPS : MAX_GROUPS,
    splitPixels,
    features,
    encode,
    counting,
    maxClusters,
    lodError: byGpu ? settings.lodError : 0,
    culling: byGpu && settings.cull,
    hardware,
    compute,
    treeHeight: Math.max(treeHeights.findLastIndex(Boolean), 1),
  };
}

/** The pipelines that place vertices for rasterising, before users' displacements are put in. */
export function rastersOf(
  gpu: Gpu,
  plan: Pick<Plan, 'features' | 'hardware' | 'compute' | 'counting'>,
): [Pass, variant: number][] {
  const { features } = plan;
  const inCompute = computeRasterFor(gpu, plan.counting);
  const rasters: [Pass, number][] = plan.compute ? [[inCompute, features & inCompute.features]] : [];
  for (const bin of plan.hardware ? BINS : []) rasters.push([hardwareRaster, binVariant(bin, features)]);
  if (plan.hardware) rasters.push([filterTriangles, features & filterTriangles.features]);
  return rasters;
}
