import type { CameraChanges } from '../render/camera.js';
import type { Scene } from '../scene/scene.js';
import { plant } from './plant.js';
import { spheres } from './spheres.js';

/** Fills a scene, and returns a camera that shows it well. */
export type Demo = (scene: Scene) => CameraChanges;

export const DEMOS = new Map<string, Demo>([
  ['plant', plant],
  ['spheres', spheres],
]);
