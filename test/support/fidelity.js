// Khronos's render-fidelity scenarios, and how far a picture is from their references. The conventions are in the
// README of the test data's goldens folder.
import { join } from 'node:path';
import sharp from 'sharp';
import { ASSETS, hasAssets, readAsset } from './assets.js';

/** Empty where there is no test data. */
export const SCENARIOS = hasAssets ? JSON.parse(readAsset('goldens/scenarios.json')) : [];
export const PATH_TRACERS = ['blender-cycles', 'stellar', 'vray', 'three-gpu-pathtracer'];
export const REAL_TIME_PEERS = ['babylon', 'filament', 'gltf-sample-viewer', 'model-viewer', 'rhodonite'];
/** `closeCount` scenarios within `closeError` of some reference, and the median error to the nearest path tracer. */
export const TARGETS = { closeError: 8, closeCount: 50, tracedMedian: 6.5 };

const COMPARED_WIDTH = 256;
export const GREY = 128;

/** What `view.setCamera` takes. */
export function cameraOf({ target: { x, y, z }, orbit: { theta, phi, radius }, verticalFoV }) {
  const [around, down] = [theta, phi].map((degrees) => (degrees * Math.PI) / 180);
  const back = [Math.sin(down) * Math.sin(around), Math.cos(down), Math.sin(down) * Math.cos(around)];
  const along = (distance) => [x, y, z].map((value, axis) => value + distance * back[axis]);
  return { eye: along(radius), target: along(radius > 0 ? 0 : -1), fov: verticalFoV };
}

/** The final picture, at `scale` times the scenario's size. `refine` is the view's setting. */
export async function renderScenario(renderer, scenario, { refine, scale = 1 } = {}) {
  const scene = renderer.createScene();
  try {
    const [environment] = await Promise.all([
      scene.loadEnvironment(join(ASSETS, scenario.lighting)),
      scene.load(join(ASSETS, scenario.model)),
    ]);
    scene.setLighting({ environment, sunColor: [0, 0, 0] });
    const view = renderer.createView({
      scene,
      target: { width: scenario.dimensions.width * scale, height: scenario.dimensions.height * scale },
      camera: cameraOf(scenario),
      background: scenario.renderSkybox ? 'environment' : [0, 0, 0, 0],
      toneMap: 'aces',
      refine,
    });
    await scene.ready();
    await view.refine();
    return await view.readPixels();
  } finally {
    scene.dispose();
  }
}

export function imageOf({ width, height, data }) {
  return sharp(data, { raw: { width, height, channels: 4 } });
}

export function referenceOf(scenario, name) {
  return sharp(join(ASSETS, scenario.goldens[name]));
}

/** RGBA with straight alpha, at the size that is compared. */
async function shrink(image, { goldenSize: { width, height } }) {
  const size = [COMPARED_WIDTH, Math.round((COMPARED_WIDTH * height) / width)];
  // Decoded first, or sharp would shrink a WebP by its decoder's own, coarser filter.
  const { data, info } = await image.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return imageOf({ ...info, data })
    .resize(...size, { fit: 'fill' })
    .raw()
    .toBuffer();
}

/** The mean absolute difference on mid-grey, from 0 to 255, over the pixels that either picture covers. */
function difference(a, b) {
  let [sum, count] = [0, 0];
  for (let at = 0; at < a.length; at += 4) {
    if (a[at + 3] === 0 && b[at + 3] === 0) continue;
    for (let i = at; i < at + 3; i++) sum += Math.abs((a[i] - GREY) * a[at + 3] - (b[i] - GREY) * b[at + 3]) / 255;
    count += 3;
  }
  return count && sum / count;
}

async function errorsOfImage(scenario, image, names) {
  const picture = await shrink(image, scenario);
  const errorTo = async (name) => [name, difference(picture, await shrink(referenceOf(scenario, name), scenario))];
  return Object.fromEntries(await Promise.all(names.map(errorTo)));
}

/** The error of `pixels` to each of the scenario's references, by the name of its renderer. */
export function errorsOf(scenario, pixels) {
  return errorsOfImage(scenario, imageOf(pixels), Object.keys(scenario.goldens));
}

/** The errors of a peer's own reference to the path tracers. Empty if it has none. */
export async function peerErrorsOf(scenario, peer) {
  if (!scenario.goldens[peer]) return {};
  const tracers = PATH_TRACERS.filter((name) => scenario.goldens[name]);
  return errorsOfImage(scenario, referenceOf(scenario, peer), tracers);
}

/** `{ name, error }` of the nearest reference among `names`, or undefined if the scenario has none of them. */
export function nearest(errors, names = Object.keys(errors)) {
  const found = names.filter((name) => name in errors).map((name) => ({ name, error: errors[name] }));
  return found.sort((a, b) => a.error - b.error)[0];
}

/** From each scenario's errors: how many are close, how many have a path tracer, and the median error to the nearest. */
export function summarise(allErrors) {
  const traced = allErrors.flatMap((errors) => nearest(errors, PATH_TRACERS)?.error ?? []).sort((a, b) => a - b);
  return {
    closeCount: allErrors.filter((errors) => nearest(errors)?.error <= TARGETS.closeError).length,
    tracedCount: traced.length,
    tracedMedian: (traced[(traced.length - 1) >> 1] + traced[traced.length >> 1]) / 2,
  };
}
