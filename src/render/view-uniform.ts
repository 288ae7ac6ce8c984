import { mat4d } from 'wgpu-matrix';
import { splitCoordinate } from '../scene/layout.js';
import { ROOT } from '../scene/node-table.js';
import { depthRangeOf, type Projection } from './camera.js';
import { DEBUG_VIEWS, NEAREST_BITS_FROM, TONE_MAPS, ViewUniform } from './layout.js';
import type { Painting } from './painting.js';

const { at } = ViewUniform;
const u32 = new Uint32Array(ViewUniform.words);
const i32 = new Int32Array(u32.buffer);
const f32 = new Float32Array(u32.buffer);
/** The depth ranges come first, and the GPU writes them. */
const fromCpu = u32.subarray(at.clipFromRelative);
const matrix = mat4d.create();
const offset = [0, 0, 0];

/** Uploads the view's uniform for a sample and a chunk. This is all that a frame of a still scene uploads. */
export function uploadView(painting: Painting): void {
  const { gpu, store, memory, plan, area, lists, shot, current } = painting;
  const { settings, surface } = shot;
  writeCamera(current, current);
  f32.set(projectionAround(current, painting.previous), at.previousClipFromRelative);
  for (let axis = 0; axis < 3; axis++)
    splitCoordinate(current.eye[axis], i32, at.eyeCell + axis, f32, at.eyeOffset + axis);
  // Several samples resolve less than a pixel, and get detail to match.
  f32[at.lodScale] = (plan.lodError * current.pixelSize) / Math.sqrt(settings.samples);
  f32[at.splitPixels] = plan.hardware ? plan.splitPixels : 0;
  f32[at.snapStep] = 2 ** (8 - plan.subpixelBits);
  u32[at.culling] = Number(plan.culling);
  u32[at.usesHardware] = Number(plan.hardware);
  u32[at.objectDraws] = Number(plan.encode !== 'gpu');

  for (const name in lists.uniforms)
    u32[at[name as keyof typeof lists.uniforms]] = lists.uniforms[name as keyof typeof lists.uniforms];
  u32.set(lists.queuesAt, at.queuesAt);
  u32.set([painting.chunk, painting.chunks.length], at.chunk);
  u32[at.instanceCount] = painting.chunks[painting.chunk].count;
  u32[at.sceneVersion] = store.heaps.version;
  u32[at.spillStart] = store.heaps.spillStart;
  u32.set([area.width, area.height], at.size);
  u32.set(surface.compositeFormat ? [0, 0] : [area.x, area.y], at.origin);
  u32.set(memory.pyramidFor(area).levels[memory.pyramidBuilds % 2], at.pyramidLevels);

  writeLook(painting);
  u32[at.straightAlpha] = Number(surface.straightAlpha);
  u32[at.sampleIndex] = painting.sample;
  u32[at.sampleCount] = settings.samples;
  gpu.recorder.upload(memory.uniforms, memory.uniformAt + at.clipFromRelative * 4, fromCpu);
}

/** Call after `uploadView`. Changes the uniform to draw, from the live camera, objects placed around the frozen one. */
export function uploadFrozenView(painting: Painting): void {
  const { gpu, store, memory, shot, current } = painting;
  const live = painting.project(shot.camera);
  writeCamera(current, live);
  if (!live.perspective) {
    // Counting measured the frozen camera's range.
    const [nearest, farthest] = depthRangeOf(live, store.nodes.bounds(ROOT));
    f32.set([farthest, nearest], at.depthRange);
    u32[at.depthRange + 1] = NEAREST_BITS_FROM - u32[at.depthRange + 1];
    gpu.recorder.upload(
      memory.uniforms,
      memory.uniformAt + at.depthRange * 4,
      u32.subarray(at.depthRange, at.depthRange + 2),
    );
  }
  gpu.recorder.upload(memory.uniforms, memory.uniformAt + at.clipFromRelative * 4, fromCpu);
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
  f32[at.perspective] = Number(seen.perspective);
}

function writeLook({ shot: { settings, lighting } }: Painting): void {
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
}
