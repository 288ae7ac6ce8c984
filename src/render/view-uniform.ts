import { mat4d, vec3d } from 'wgpu-matrix';
import { ROOT } from '../scene/hierarchy.js';
import { splitCoordinate } from '../scene/layout.js';
import { gradientOf, indoorLightOf, mapsOf } from '../scene/lighting.js';
import type { SceneStore } from '../scene/store.js';
import { depthRangeOf, type Projection } from './camera.js';
import type { Drawing } from './drawing.js';
import {
  ASKING_ROWS,
  BLENDS,
  DEBUG_VIEWS,
  MAX_BATCH_VIEWS,
  NEAREST_BITS_FROM,
  PlacedState,
  TONE_MAPS,
  ViewUniform,
} from './layout.js';
import { gatherStride, hasBounce } from './occlusion/occlusion.js';
import type { Painting, Shot } from './painting.js';

import { isUnbounded } from './target/target.js';

const BLACK = [0, 0, 0, 1];
/** Sharper textures make up for what blending frames blurs. */
const TEMPORAL_WIDTH = 0.5;
/** Each frame's rows lie between those of the last two. */
const ASKING_STEP = 7;
const FROZEN_REACH = 100;
const MAX_HALF = 65504;
const MAX_FLOAT = 3e38;
const { at } = ViewUniform;
const u32 = new Uint32Array(ViewUniform.words);
const i32 = new Int32Array(u32.buffer);
const f32 = new Float32Array(u32.buffer);
const batch = new Uint32Array(ViewUniform.words * MAX_BATCH_VIEWS);
const matrix = mat4d.create();
const offset = [0, 0, 0];

/** Uploads each view's uniform, of which `writeView` fills its own part. This is all that a frame of a still scene uploads. */
export function uploadViews(drawing: Drawing, writeView: (index: number) => void): void {
  const { gpu, memory, count } = drawing;
  writeShared(drawing);
  writeSections(drawing);
  for (let index = 0; index < count; index++) {
    writeLists(drawing, index);
    writeView(index);
    batch.set(u32, index * ViewUniform.words);
  }
  const unused = drawing.cuts.planes.length > 0 ? 0 : ViewUniform.words - at.sectionCell;
  gpu.recorder.upload(memory.uniforms, memory.viewsAt, batch.subarray(0, count * ViewUniform.words - unused));
}

export function writePaintedView(painting: Painting, index: number): void {
  writeCulling(painting, index);
  writeSample(painting, index);
  writeLook(painting.shots[index]);
  writeLight(painting.store, painting.shots[index]);
}

/** Its aim comes from the GPU. */
export function writeShadowView(layer: number): void {
  u32[at.shadowLayer] = layer;
  f32[at.sampleWidth] = 1;
  u32[at.askingRow] = 0;
}

/** Call after `uploadViews`. Changes the uniform to draw, from the live camera, objects placed around the frozen one. */
export function uploadFrozenView(painting: Painting): void {
  const { gpu, store, memory, shots, current } = painting;
  const live = painting.project(shots[0].camera);
  writeCamera(current[0], live);
  gpu.recorder.upload(memory.uniforms, memory.viewsAt, u32);
  if (live.perspective) return;
  // Counting measured the frozen camera's range.
  let range = depthRangeOf(live, store.nodes.bounds(ROOT));
  // The CPU's bounds leave out what the GPU places.
  if (store.updaters.size > 0)
    range = [1e-20, Math.max(range[1] || 0, vec3d.distance(live.eye, shots[0].camera.target) * FROZEN_REACH)];
  const [nearest, farthest] = new Uint32Array(Float32Array.from(range).buffer);
  gpu.recorder.upload(memory.uniforms, memory.depthRangesAt, Uint32Array.of(farthest, NEAREST_BITS_FROM - nearest));
}

function writeSections({ cuts, plan }: Drawing): void {
  const count = cuts.planes.length / 4;
  u32[at.sectionCount] = count;
  // A solid's far side tells where it ends, though another plane cuts that away.
  u32[at.cutting] = plan.stateMask === PlacedState.CAPPED ? cuts.facing : (1 << count) - 1;
  u32[at.hasCaps] = Number(plan.caps && cuts.facing !== 0);
  if (count === 0) return;
  f32.set(cuts.planes, at.sections);
  for (let axis = 0; axis < 3; axis++)
    splitCoordinate(cuts.eye[axis], i32, at.sectionCell + axis, f32, at.sectionOffset + axis);
}

function writeShared({ store, plan, size, rows, lists, chunk, chunks }: Drawing): void {
  f32[at.splitPixels] = plan.hardware ? plan.splitPixels : 0;
  f32[at.snapStep] = 2 ** (8 - plan.subpixelBits);
  u32[at.culling] = Number(plan.culling);
  u32[at.usesHardware] = Number(plan.hardware);
  u32[at.objectDraws] = Number(plan.encode !== 'gpu');
  u32[at.slotCount] = lists.slotCount;
  u32[at.shareCapacity] = lists.shareCapacity;
  u32[at.filteredRuns] = lists.filteredRuns;
  u32[at.indexedTriangles] = lists.indexedTriangles;
  u32[at.orderGroups] = lists.groups.order;
  u32[at.instanceCount] = chunks[chunk].count;
  u32[at.sceneVersion] = store.heaps.poseVersion;
  u32[at.spillStart] = store.heaps.spillStart;
  f32[at.time] = store.time;
  f32[at.widest] = store.widest;
  u32[at.isShadow] = Number(plan.output === 'depth');
  u32[at.hasMarks] = Number(plan.edges || plan.outline);
  u32.set([plan.stateMask, plan.stateValue], at.drawnStates);
  u32.set([store.states.address, store.states.capacity], at.states);
  u32.set(rows, at.rows);
  u32.set([chunk, chunks.length], at.chunk);
  u32.set([size.width, size.height], at.size);
}

/** The view's part of each buffer. */
function writeLists({ size, lists }: Drawing, index: number): void {
  const base = index * lists.words;
  for (const name of ['instancesAt', 'cellTotalsAt', 'slotsAt', 'runsAt', 'sharesAt', 'binsAt'] as const)
    u32[at[name]] = base + lists[name];
  for (const [i, start] of lists.queuesAt.entries()) u32[at.queuesAt + i] = base + start;
  u32[at.objectsAt] = index * lists.objectCount;
  u32[at.pixelsAt] = index * size.width * size.height;
}

function writeCulling({ memory, plan, size, count, sample, current, previous }: Painting, index: number): void {
  const { eye, pixelSize } = current[index];
  writeCamera(current[index], current[index]);
  f32.set(projectionAround(current[index], previous[index]), at.previousClipFromRelative);
  for (let axis = 0; axis < 3; axis++) splitCoordinate(eye[axis], i32, at.eyeCell + axis, f32, at.eyeOffset + axis);
  f32[at.lodScale] = (plan.lodError * pixelSize) / sample.detail;
  u32[at.isDue] = 1;
  u32.set(memory.pyramidFor(size, count).levels[index][memory.pyramidBuilds % 2], at.pyramidLevels);
}

function writeSample({ store, size, sample, history, past, current, shapingTime }: Painting, index: number): void {
  const { shift, blend, detail, seed, gathered, refined } = sample;
  const { last } = history;
  const canFollow = last?.projection.perspective === current[index].perspective;
  u32[at.blend] = BLENDS.indexOf((blend === 'temporal' || blend === 'settle') && !canFollow ? 'replace' : blend);
  f32.set([shift[0], -shift[1]], at.jitter);
  // Roberts's R2 sequence.
  f32.set([(0.5 + seed * 0.7548777) % 1, (0.5 + seed * 0.5698403) % 1], at.noise);
  f32[at.gatherShare] = gathered;
  u32[at.hasBounce] = Number(hasBounce(sample));
  u32[at.refinedSamples] = refined;
  f32[at.sampleWidth] = Math.min(blend === 'temporal' ? TEMPORAL_WIDTH : 1, 1 / detail);
  u32[at.askingRow] = sample.moves ? 1 + ((sample.moves * ASKING_STEP) % ASKING_ROWS) : 0;
  u32[at.gatherStride] = gatherStride(size);
  if (!last) return;
  f32.set(projectionAround(current[index], last.projection), at.pastClipFromRelative);
  f32[at.pastTime] = last.time;
  u32[at.hasMoved] = Number(last.version !== store.heaps.poseVersion || last.time !== shapingTime);
  u32[at.hasMotion] = Number(past !== undefined);
}

/** `seen`'s matrix, for points relative to the eye of `origin`. */
function projectionAround(origin: Projection, seen: Projection): Float64Array {
  for (let axis = 0; axis < 3; axis++) offset[axis] = origin.eye[axis] - seen.eye[axis];
  return mat4d.translate(seen.clipFromRelative, offset, matrix);
}

function writeCamera(origin: Projection, seen: Projection): void {
  f32.set(projectionAround(origin, seen), at.clipFromRelative);
  f32.set(offset, at.originFromEye);
  f32.set(seen.forward, at.forward);
  f32.set(seen.planeFromNdc, at.planeFromNdc);
  f32[at.pixelSize] = seen.pixelSize;
  f32.set(seen.hostDepth, at.hostDepth);
  f32[at.far] = Math.min(seen.far, MAX_FLOAT);
  f32[at.hostFarDepth] = Number(!seen.reversed);
  f32[at.perspective] = Number(seen.perspective);
}

function writeLight(store: SceneStore, { lighting, settings }: Shot): void {
  const { sunDirection, sunColor, environmentIntensity: intensity } = lighting;
  const maps = mapsOf(store, lighting);
  const { sky = BLACK, ground = BLACK } = gradientOf(lighting) ?? {};
  const length = Math.hypot(sunDirection[0], sunDirection[1], sunDirection[2]);
  const angle = (lighting.environmentRotation * Math.PI) / 180;
  for (let i = 0; i < 3; i++) {
    f32[at.sunDirection + i] = sunDirection[i] / length;
    f32[at.sunColor + i] = sunColor[i];
    f32[at.skyColor + i] = sky[i] * intensity;
    f32[at.groundColor + i] = ground[i] * intensity;
    // The sun lights a quarter of a sphere's worth.
    const mean = (maps?.directions.mean ?? (sky[i] + ground[i]) / 2) * intensity + sunColor[i] / 4;
    f32[at.meanLight + i] = mean * settings.exposure;
  }
  f32[at.environmentScale] = (maps?.scale ?? 1) * intensity;
  f32.set([Math.cos(angle), Math.sin(angle)], at.environmentTurn);
  f32[at.indoorLight] = indoorLightOf(lighting);
  u32[at.lightCount] = store.lights.end;
}

function writeLook({ settings, surface, area }: Shot): void {
  const background = settings.background === 'environment' ? BLACK : settings.background;
  for (let i = 0; i < 4; i++) f32[at.background + i] = (i < 3 ? background[i] : 1) * background[3];
  u32[at.showsSky] = Number(settings.background === 'environment');
  f32[at.exposure] = settings.exposure;
  u32[at.toneMap] = TONE_MAPS.indexOf(settings.toneMap);
  u32[at.debug] = DEBUG_VIEWS.indexOf(settings.debug);
  f32[at.bloom] = settings.bloom;
  f32.set(settings.capColor ?? BLACK, at.capColor);
  f32[at.capColor + 3] = Number(settings.capColor !== null);
  f32.set(settings.selectionColor, at.selectionColor);
  f32[at.creaseCosine] = Math.cos((settings.creaseAngle * Math.PI) / 180);
  u32[at.straightAlpha] = Number(surface.straightAlpha);
  u32[at.isComposited] = Number(surface.composite !== undefined);
  f32[at.brightest] = isUnbounded(surface) ? MAX_HALF : 1;
  u32.set([area.x, area.y], at.origin);
}
