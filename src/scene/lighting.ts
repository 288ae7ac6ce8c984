import { checkNumber, checkNumbers, invalid, merge } from '../check.js';
import { Directions } from './environment/directions.js';
import { Environment } from './environment/environment.js';
import { type EnvironmentMaps, studioMaps } from './environment/maps.js';
import type { SceneStore } from './store.js';

/** Light from straight above that blends evenly into that from below. */
export interface Gradient {
  sky: ArrayLike<number>;
  ground: ArrayLike<number>;
}

/** A sun and an environment. Colours are linear RGB, scaled so that 1 makes a white surface that faces it white. */
export interface Lighting {
  /** From the scene towards the sun. */
  sunDirection: ArrayLike<number>;
  /** Black is no sun. */
  sunColor: ArrayLike<number>;
  environment: 'studio' | Environment | Gradient;
  environmentIntensity: number;
  /** About +Y, in degrees. */
  environmentRotation: number;
  /** The share of the environment's light that a refined view of a room has, though none reaches it. 'auto' is 0.6, or 0 under your own image. */
  indoorLight: number | 'auto';
}

export const DEFAULT_LIGHTING: Lighting = {
  sunDirection: [-0.42, 0.74, 0.52],
  sunColor: [0.72, 0.68, 0.6],
  environment: 'studio',
  environmentIntensity: 1,
  environmentRotation: 0,
  indoorLight: 'auto',
};

function checkColor(name: string, color: ArrayLike<number>): number[] {
  return Array.from(checkNumbers(name, color, 3), (value) => checkNumber(name, value, 0));
}

/** The result holds its environment in place of `lighting`. */
export function changeLighting(store: SceneStore, lighting: Lighting, changes: Partial<Lighting>): Lighting {
  const changed = merge(lighting, changes);
  for (const name of Object.keys(changes))
    if (!(name in lighting)) throw invalid(`${name} is not one of ${Object.keys(lighting).join(', ')}`);
  changed.sunDirection = Array.from(checkNumbers('sunDirection', changed.sunDirection, 3));
  if (!Array.from(changed.sunDirection).some(Boolean)) throw invalid('sunDirection cannot be all zeros');
  changed.sunColor = checkColor('sunColor', changed.sunColor);
  checkNumber('environmentIntensity', changed.environmentIntensity, 0);
  checkNumber('environmentRotation', changed.environmentRotation);

  if (changed.indoorLight !== 'auto') checkNumber('indoorLight', changed.indoorLight, 0, 1);

  const { environment } = changes;
  if (environment instanceof Environment) environment.check(store).addUsers(1);
  else if (environment instanceof Object)
    changed.environment = {
      sky: checkColor('environment.sky', environment.sky),
      ground: checkColor('environment.ground', environment.ground),
    };
  else if (environment !== undefined && environment !== 'studio')
    throw invalid("environment must be 'studio', { sky, ground }, or one from loadEnvironment or createEnvironment");
  if (environment && lighting.environment instanceof Environment) lighting.environment.addUsers(-1);
  return changed;
}

/** A gradient needs none. */
export function mapsOf({ gpu }: SceneStore, { environment }: Lighting): EnvironmentMaps | undefined {
  if (environment === 'studio') return gpu.once(studioMaps);
  return environment instanceof Environment ? environment.maps : undefined;
}

export function gradientOf({ environment }: Lighting): Gradient | undefined {
  return environment === 'studio' || environment instanceof Environment ? undefined : environment;
}

/** Our own light is there to make any model readable, its rooms too. A user's image is there to be true. */
export function indoorLightOf({ indoorLight, environment }: Lighting): number {
  if (indoorLight !== 'auto') return indoorLight;
  return environment instanceof Environment ? 0 : 0.6;
}

const GRADIENT_ROWS = 16;

export function directionsOf(store: SceneStore, lighting: Lighting): Directions {
  const gradient = gradientOf(lighting);
  if (!gradient) return (mapsOf(store, lighting) as EnvironmentMaps).directions;
  const data = Float32Array.from({ length: GRADIENT_ROWS * 3 }, (_, i) => {
    const up = 0.5 + 0.5 * Math.cos(((Math.floor(i / 3) + 0.5) / GRADIENT_ROWS) * Math.PI);
    return gradient.sky[i % 3] * up + gradient.ground[i % 3] * (1 - up);
  });
  return new Directions({ width: 1, height: GRADIENT_ROWS, data });
}
