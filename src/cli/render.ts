import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { invalid } from '../check.js';
import { DEMOS } from '../demos/demos.js';
import { DrawlessError, locate } from '../errors.js';
import type { Pixels } from '../formats/model-data.js';
import { type Bounds, boxAround, includePoint, type Vec3 } from '../geometry/bounds.js';
import type { Size } from '../gpu/sizes.js';
import { createRenderer } from '../node.js';
import { describeFileError } from '../platform/node/files.js';
import type { Renderer } from '../render/renderer.js';
import { NO_EFFECTS, type ViewSettings } from '../render/settings.js';
import type { View } from '../render/view.js';
import type { Model } from '../scene/model.js';
import { startNapping } from './nap.js';
import { notify, report } from './output.js';

export interface RenderOptions extends Pick<ViewSettings, 'toneMap' | 'encode' | 'raster' | 'lodError' | 'debug'> {
  output: string;
  size: Size;
  eye?: Vec3;
  target?: Vec3;
  fov?: number;
  ortho?: number;
  time?: number;
  camera?: string;
  variant?: string;
  background?: number[] | 'environment';
  environment?: string;
  exposure?: number;
  bloom?: number;
  refine?: number;
  shadows: 'on' | 'off';
  occlusion: 'on' | 'off';
  aa: 'on' | 'off';
  cull: 'on' | 'off';
  allowExternal?: boolean;
  json?: boolean;
}

const MOTION_STEPS = 16;
/** Frames are timed until there are this many, or this much time has gone. */
const TIMED_FRAMES = 9;
const TIMING_MS = 250;

export async function render(file: string, options: RenderOptions): Promise<void> {
  const { size, background, exposure, bloom, toneMap, encode, raster, lodError, debug, allowExternal } = options;
  const naming = (error: unknown) => Promise.reject(locate(file, error, 'gpu-error'));
  // Timing the rasterisers is of use only where there is a choice.
  const splitPixels = raster === 'auto' && encode === 'gpu' ? undefined : 0;
  const renderer = await createRenderer({ splitPixels }).catch(naming);
  const wake = renderer.adapter.software ? startNapping() : undefined;
  try {
    const scene = renderer.createScene();
    const view = renderer.createView({
      scene,
      target: size,
      background,
      exposure,
      bloom,
      antialias: options.aa === 'on',
      shadows: options.shadows === 'on',
      occlusion: options.occlusion === 'on',
      refine: options.refine,
      toneMap,
      encode,
      raster,
      lodError,
      debug,
      cull: options.cull === 'on',
    });
    const started = performance.now();
    const demo = file.startsWith('demo:') ? DEMOS.get(file.slice('demo:'.length)) : undefined;
    const suggested = demo?.build(scene);
    if (options.environment !== undefined)
      scene.setLighting({ environment: await scene.loadEnvironment(options.environment), sunColor: [0, 0, 0] });
    const model = demo ? undefined : await scene.load(file, { allowExternal });
    const { camera, variant } = options;
    const chosen = camera === undefined ? undefined : await choose('camera', camera, model?.cameras).catch(naming);
    const variants = model?.variants.map((name) => ({ name }));
    if (variant !== undefined)
      await choose('variant', variant, variants).then(({ name }) => model?.setVariant(name), naming);

    await scene.ready().catch(naming);
    const loadMs = performance.now() - started;
    view.setCamera({ ...suggested });
    const bounds = scene.bounds();
    if (options.time !== undefined && model?.animations.length) {
      model.play();
      if (!options.eye && !chosen) await includeMotion(bounds, renderer, view, model).catch(naming);
    }
    scene.time = options.time ?? 0;
    if (chosen) view.setCamera(chosen);
    else aim(view, options, bounds, demo === undefined);

    const { pixels, steady } = await draw(renderer, view, options.json).catch(naming);
    await writePng(options.output, pixels);
    const { name: adapter, software, driver } = renderer.adapter;
    if (software)
      notify(
        `no GPU was ${driver ? `found, so the software driver ${driver} drew this` : 'used: the adapter is a software driver'}`,
      );
    for (const warning of model?.warnings ?? []) notify(`${file}: ${warning}`);
    const { instances, triangles: sourceTriangles } = scene.stats;
    report(
      { output: options.output, ...size, adapter, software, instances, sourceTriangles, loadMs, ...steady },
      options.json,
    );
  } finally {
    wake?.();
    renderer.dispose();
  }
}

/** By its name, or else by its index. */
async function choose<T extends { name?: string }>(kind: string, wanted: string, all: readonly T[] = []): Promise<T> {
  const found = all.find(({ name }) => name === wanted) ?? all.find((_, index) => String(index) === wanted);
  if (found) return found;
  const names = all.map(({ name }, index) => name ?? index).join(', ');
  throw invalid(`there is no ${kind} ${wanted}; it has ${names || 'none'}`);
}

/** Grows `bounds` to hold the whole animation, so that the camera is the same at every time. */
async function includeMotion(
  bounds: Bounds,
  renderer: Renderer,
  { scene, settings }: View,
  { animations }: Model,
): Promise<void> {
  const duration = animations.reduce((longest, each) => Math.max(longest, each.duration), 0);
  const view = renderer.createView({ ...settings, ...NO_EFFECTS, scene, target: { width: 1, height: 1 } });
  for (let step = 0; step <= MOTION_STEPS; step++) {
    scene.time = (duration * step) / MOTION_STEPS;
    await renderer.render(view);
    const { min, max } = await view.readBounds();
    for (const corner of min[0] <= max[0] ? [min, max] : []) includePoint(bounds, corner, 0);
  }
  view.dispose();
}

function aim(view: View, { eye, target, fov, ortho }: RenderOptions, bounds: Bounds, needsFraming: boolean): void {
  view.setCamera({ fov, orthoHeight: ortho });

  const isEmpty = bounds.min[0] > bounds.max[0];
  const middle: Vec3 = isEmpty ? [0, 0, 0] : boxAround(bounds).center;
  if (eye) {
    // From the very middle, look down -Z as a glTF camera does.
    const ahead = String(eye) === String(middle) ? [eye[0], eye[1], eye[2] - 1] : middle;
    view.setCamera({ eye, target: target ?? ahead });
  } else if (target && !isEmpty) {
    // Frame a box that has the target in its middle and still holds the model.
    const reach = target.map((value, axis) => Math.max(value - bounds.min[axis], bounds.max[axis] - value));
    const corner = (sign: number) => target.map((value, axis) => value + sign * reach[axis]) as Vec3;
    view.frame({ min: corner(-1), max: corner(1) });
  } else if (needsFraming) {
    view.frame(bounds);
  }
  view.setCamera({ orthoHeight: ortho });
}

/** The picture and, if asked for, the statistics of a steady frame as it is drawn in motion. */
async function draw(renderer: Renderer, view: View, isTimed = false) {
  const timeFrame = async () => {
    const started = performance.now();
    await renderer.render();
    await renderer.finished();
    return performance.now() - started;
  };
  await renderer.compile();
  await view.refine();
  const pixels = await view.readPixels();

  if (!isTimed) return { pixels };

  view.configure({ refine: 0 });
  const times: number[] = [];
  for (let total = 0; times.length < TIMED_FRAMES && total < TIMING_MS; total += times[0])
    times.unshift(await timeFrame());
  const frameMs = times.sort((a, b) => a - b)[times.length >> 1];
  const { gpuBytes, commands, uploadBytes } = renderer.stats;
  const drawnTriangles = (await view.readStats()).triangles;
  return { pixels, steady: { gpuBytes, drawnTriangles, commands, uploadBytes, frameMs } };
}

/** Writes beside the destination and renames, so that a failure leaves no part of a file. */
async function writePng(path: string, { width, height, data }: Pixels): Promise<void> {
  const { default: sharp } = await import('sharp');
  const png = await sharp(data, { raw: { width, height, channels: 4 } })
    .png()
    .toBuffer();
  const partial = `${path}.${process.pid}.partial`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(partial, png);
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    throw new DrawlessError('unreadable-file', `${path}: it cannot be written: ${describeFileError(error)}`);
  }
}
