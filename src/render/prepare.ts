import { prefilter } from '../scene/environment/maps.js';
import { joinFaces } from '../scene/environment/seams.js';
import type { SceneStore } from '../scene/store.js';
import { countInstances, selectClusters, selectGroups, selectInstances } from './cull/cull.js';
import { composeLayers } from './layers/layers.js';
import { Feature, NEEDS_DEPTHS } from './layout.js';
import { binLights, placeLights } from './lights/lights.js';
import { inkEdges, inkOutline } from './marks/marks.js';
import {
  combineOcclusion,
  findHorizons,
  gatherOcclusion,
  measureEnclosure,
  traceBounce,
} from './occlusion/occlusion.js';
import type { Pass } from './pass.js';
import { placeholders } from './placeholders.js';
import { type Plan, vertexPassesOf } from './plan.js';
import { blur } from './post/blur.js';
import { resolve } from './post/post.js';
import { depthPyramid } from './pyramid/pyramid.js';
import { countSurvivors, orderRuns, writeIndices } from './raster/hardware.js';
import { mergeDepths } from './raster/raster.js';
import { findCaps } from './sections/caps.js';
import { shade, shadeLayers } from './shade/shade.js';
import { storeShadows } from './shadows/casting.js';
import { aimLamps, fitShadows, measureReceivers } from './shadows/shadows.js';
import { compositeProgram } from './target/composite.js';

/** Compiles, in the background, the pipelines that `recordFrame` will ask for. The slowest come first. */
export async function prepareFrame({ gpu }: SceneStore, plan: Plan, compositing?: string): Promise<void> {
  const { pipelines } = gpu;
  const { features } = plan;
  gpu.once(placeholders);
  const when = (isNeeded: unknown, ...passes: Pass[]) => (isNeeded ? passes : []);
  const passes = [
    shade,
    ...when(features & Feature.LAYERS, shadeLayers, composeLayers),
    // A mesh can get its tree at any time, when its levels of detail arrive.
    ...[countInstances, selectInstances, selectGroups, selectClusters],
    ...when(plan.culling, depthPyramid),
    ...when(plan.hardware, orderRuns, countSurvivors, writeIndices),
    ...when((plan.hardware || plan.caps) && features & NEEDS_DEPTHS, mergeDepths),
    ...when(plan.caps, findCaps),
    ...when(plan.edges, inkEdges),
    ...when(plan.outline, inkOutline),
    ...when(features & Feature.LIGHTS, placeLights, binLights),
    ...when(features & Feature.SUN_SHADOWS || plan.gathers, measureReceivers, fitShadows, storeShadows),
    ...when(features & Feature.LAMP_SHADOWS, aimLamps, storeShadows),
    ...when(features & Feature.OCCLUSION, findHorizons, combineOcclusion),
    ...when(plan.gathers, gatherOcclusion, measureEnclosure, traceBounce, blur),
    ...when(plan.bloom || features & Feature.TRANSMISSION, blur),
    ...when(features & Feature.POST, resolve),
  ];
  await Promise.all([
    ...passes.map((pass) => pipelines.prepare(pass, features & pass.features)),
    ...vertexPassesOf(gpu, plan).map(([pass, variant]) => pipelines.prepare(pass, variant)),
    ...(features & Feature.ENVIRONMENT ? [prefilter, joinFaces] : []).map((program) => pipelines.prepare(program, 0)),
    compositing && pipelines.prepare(compositeProgram, compositing),
  ]);
}
