import { mat4d, vec3d } from 'wgpu-matrix';
import { splitCoordinate } from '../scene/layout.js';
import { ROOT } from '../scene/node-table.js';
import { depthRangeOf, type Projection } from './camera.js';
import { DEBUG_VIEWS, MAX_BATCH_VIEWS, NEAREST_BITS_FROM, TONE_MAPS, ViewUniform } from './layout.js';
import type { Painting, Shot } from './painting.js';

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

/** Uploads each view's uniform for a sample and a chunk. This is all that a frame of a still scene uploads. */
export function uploadViews(painting: Painting): void {
  const { gpu, memory, shots } = painting;
  writeShared(painting);
  for (const [index, shot] of shots.entries()) {
    writeCulling(painting, index);
    writeLook(shot);
    batch.set(u32, index * ViewUniform.words);
  }
  gpu.recorder.upload(memory.uniforms, memory.viewsAt, batch.subarray(0, shots.length * ViewUniform.words));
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

function writeShared({ store, plan, size, lists, chunk, chunks, sample }: Painting): void {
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
  u32[at.sceneVersion] = store.heaps.version;
  u32[at.spillStart] = store.heaps.spillStart;
  f32[at.time] = store.time;
  f32[at.widest] = store.widest;
  u32[at.sampleIndex] = sample;
  u32.set([chunk, chunks.length], at.chunk);
  u32.set([size.width, size.height], at.size);
}

/** The view's camera, and its part of each buffer. */
function writeCulling({ memory, plan, size, lists, shots, current, previous }: Painting, index: number): void {
  const { eye, pixelSize } = current[index];
  writeCamera(current[index], current[index]);
  f32.set(projectionAround(current[index], previous[index]), at.previousClipFromRelative);
  for (let axis = 0; axis < 3; axis++) splitCoordinate(eye[axis], i32, at.eyeCell + axis, f32, at.eyeOffset + axis);
  // Several samples resolve less than a pixel, and get detail to match.
  f32[at.lodScale] = (plan.lodError * pixelSize) / Math.sqrt(shots[index].settings.samples);

  const base = index * lists.words;
  for (const name of ['instancesAt', 'cellTotalsAt', 'slotsAt', 'runsAt', 'sharesAt'] as const)
    u32[at[name]] = base + lists[name];
  for (const [i, start] of lists.queuesAt.entries()) u32[at.queuesAt + i] = base + start;
  u32[at.objectsAt] = index * lists.objectCount;
  u32[at.pixelsAt] = index * size.width * size.height;
  u32.set(memory.pyramidFor(size, shots.length).levels[index][memory.pyramidBuilds % 2], at.pyramidLevels);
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
  f32.set(seen.hostDepth, at.hostDepth);
  f32[at.far] = Math.min(seen.far, MAX_FLOAT);
  f32[at.hostFarDepth] = Number(!seen.reversed);
  f32[at.perspective] = Number(seen.perspective);
}

function writeLook({ settings, lighting, surface, area }: Shot): void {
  const { sunDirection } = lighting;
  const { background } = settings;
  const length = Math.hypot(sunDirection[0], sunDirection[1], sunDirection[2]);
  for (let i = 0; i < 3; i++) {
    f32[at.sunDirection + i] = sunDirection[i] / length;
    f32[at.sunColor + i] = lighting.sunColor[i];
    f32[at.skyColor + i] = lighting.skyColor[i];
    f32[at.groundColor + i] = lighting.groundColor[i];
    f32[at.background + i] = background[i] * background[3];
  }
  f32[at.background + 3] = background[3];
  f32[at.exposure] = settings.exposure;
  u32[at.toneMap] = TONE_MAPS.indexOf(settings.toneMap);
  u32[at.debug] = DEBUG_VIEWS.indexOf(settings.debug);
  u32[at.sampleCount] = settings.samples;
  u32[at.straightAlpha] = Number(surface.straightAlpha);
  u32[at.isComposited] = Number(surface.composite !== undefined);
  f32[at.brightest] = surface.composite?.color.format.endsWith('float') ? MAX_HALF : 1;
  u32.set([area.x, area.y], at.origin);
}
