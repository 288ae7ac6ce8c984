import type { Bounds, CameraChanges, LoadOptions, Model } from 'drawless';
import { DEMOS } from '../../demos/demos.js';
import type { Stage } from '../stage/stage.js';
import { Outline } from '../tree/outline.js';
import { nextTask } from '../tree/slices.js';
import { fileNameOf, type OpenRequest, titleOf } from './request.js';

/** What was opened. */
export interface Content {
  title: string;
  models: Model[];
  outline: Outline;
  bounds: Bounds;
  /** Where to look from at first, and whether the scene's time moves things, for a demo. */
  camera?: CameraChanges;
  moves?: boolean;
}

/** Fills a stage's empty scene. Each long step has a task of its own, so that the page stays responsive. */
export async function load(
  { scene, renderer }: Stage,
  request: OpenRequest,
  options: Required<Pick<LoadOptions, 'signal' | 'onProgress'>>,
): Promise<Content> {
  const { signal } = options;
  const models: Model[] = [];
  const demo = 'demo' in request ? DEMOS.get(request.demo) : undefined;
  await nextTask();
  const camera = demo?.build(scene);
  if (demo) await renderer.compile(scene);
  if ('url' in request) models.push(await scene.load(request.url, options));
  const { paths = [], files } = 'files' in request ? request : {};
  for (const path of paths) models.push(await scene.load(path, { ...options, files }));

  await nextTask();
  const labels = new Map(paths.map((path, i) => [models[i].root, fileNameOf(path)]));
  const outline = await Outline.of(models.length === 1 ? models[0].root.children : scene.children, labels, signal);
  await nextTask();
  const bounds = demo?.bounds ?? scene.bounds();
  await nextTask();
  return { title: demo?.title ?? titleOf(request), models, outline, bounds, camera, moves: demo?.moves };
}
