import { mat4d, vec3d } from 'wgpu-matrix';
import { splitCoordinate } from '../scene/layout.js';
import type { Lighting } from '../scene/lighting.js';
import { type Camera, cameraAxes, clipFromRelative } from './camera.js';
import { TONE_MAPS, ViewUniform } from './layout.js';
import type { Painting } from './painting.js';
import type { ViewSettings } from './settings.js';
import type { Surface } from './target/target.js';

/** What a picture depends on besides the scene's objects. */
export interface Shot {
  camera: Camera;
  settings: ViewSettings;
  lighting: Lighting;
  surface: Surface;
}

const { at } = ViewUniform;
const u32 = new Uint32Array(ViewUniform.words);
const i32 = new Int32Array(u32.buffer);
const f32 = new Float32Array(u32.buffer);

/** Uploads the view's uniform for one sample. This is all that a frame of a still scene uploads. */
export function uploadViewUniform(painting: Painting, shot: Shot, sampleIndex: number): void {
  const { gpu, memory, plan, area, lists } = painting;
  const { settings, lighting, surface } = shot;
  writeCamera(painting, shot, sampleIndex);
  for (const [name, value] of Object.entries(lists.uniforms)) u32[at[name as keyof typeof lists.uniforms]] = value;
  u32[at.culling] = Number(plan.culling);
  u32[at.usesHardware] = Number(plan.hardware);
  f32[at.splitPixels] = plan.hardware ? plan.splitPixels : 0;
  u32.set([area.width, area.height], at.size);
  u32.set(surface.compositeFormat ? [0, 0] : [area.x, area.y], at.origin);
  u32.set(memory.pyramidFor(area).levels, at.pyramidLevels);

  const sun = Array.from(lighting.sunDirection);
  f32.set(vec3d.divScalar(sun, Math.hypot(...sun)), at.sunDirection);
  for (const name of ['sunColor', 'skyColor', 'groundColor'] as const) f32.set(lighting[name], at[name]);
  const [red, green, blue, alpha] = Array.from(settings.background);
  f32.set([red * alpha, green * alpha, blue * alpha, alpha], at.background);
  f32[at.exposure] = settings.exposure;
  u32[at.toneMap] = TONE_MAPS.indexOf(settings.toneMap);
  u32[at.straightAlpha] = Number(surface.straightAlpha);
  u32[at.sampleIndex] = sampleIndex;
  u32[at.sampleCount] = settings.samples;
  gpu.recorder.upload(memory.uniforms, memory.uniformAt, u32);
}

function writeCamera({ memory, area }: Painting, { camera, settings }: Shot, sampleIndex: number): void {
  const [x, y] = sampleOffset(sampleIndex, settings.samples);
  const matrix = clipFromRelative(camera, area.width / area.height, [(2 * x) / area.width, (2 * y) / area.height]);
  const current = { eye: camera.eye, clipFromRelative: matrix };
  const previous = memory.previous ?? current;
  const sincePrevious = mat4d.translation(vec3d.subtract(camera.eye, [...previous.eye]));
  memory.previous = current;
  f32.set(matrix, at.clipFromRelative);
  f32.set(mat4d.multiply(previous.clipFromRelative, sincePrevious), at.previousClipFromRelative);
  f32.set(cameraAxes(camera)[2], at.forward);
  f32[at.perspective] = camera.orthoHeight ? 0 : 1;
  for (const [axis, value] of camera.eye.entries())
    splitCoordinate(value, i32, at.eyeCell + axis, f32, at.eyeOffset + axis);
}

/** A lattice within the pixel, in which each sample has its own row and column. One sample is at the centre. */
function sampleOffset(index: number, count: number): [number, number] {
  const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));
  // A step near the golden section spreads the points most evenly.
  let step = Math.round(count * 0.382);
  while (greatestDivisor(step, count) !== 1) step++;
  return [(index + 0.5) / count - 0.5, (((index * step + (step >> 1)) % count) + 0.5) / count - 0.5];
}
