import type { Bounds, CameraChanges, Scene } from '../api.js';
import { gearbox } from './gearbox.js';
import { office } from './office.js';
import { plant } from './plant.js';
import { SPHERES_BOUNDS, spheres } from './spheres.js';

/** Each has a picture of its name in viewer/static, for the gallery. */
export interface Demo {
  title: string;
  summary: string;
  /** Fills a scene, and returns a camera that shows it well. */
  build(scene: Scene): CameraChanges;
  /** Whether the scene's time moves it. */
  moves?: boolean;
  /** Of what the GPU places, which the scene's own bounds leave out. */
  bounds?: Bounds;
}

export const DEMOS = new Map<string, Demo>([
  [
    'office',
    { title: 'Office building', summary: 'Find a part, read its properties, isolate a trade.', build: office },
  ],
  ['gearbox', { title: 'Planetary gearbox', summary: 'Cut through solid parts, and measure them.', build: gearbox }],
  ['plant', { title: 'Chemical plant', summary: '49,000 separate parts. See what culling buys.', build: plant }],
  [
    'spheres',
    {
      title: 'A million spheres',
      summary: 'The GPU moves, culls and draws each one.',
      build: spheres,
      moves: true,
      bounds: SPHERES_BOUNDS,
    },
  ],
]);
