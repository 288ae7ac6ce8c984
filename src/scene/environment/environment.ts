import { checkInteger, checkNumbers, invalid } from '../../check.js';
import { type Panorama, packPanorama } from '../../formats/panorama.js';
import { Shared } from '../shared.js';
import type { SceneStore } from '../store.js';
import { EnvironmentMaps } from './maps.js';

/** Equirectangular: its middle is +X, and its top row +Y. */
export interface EnvironmentImage {
  width: number;
  height: number;
  /** Linear RGB. */
  data: ArrayLike<number>;
}

export function panoramaOf(image: EnvironmentImage): Panorama {
  const [width, height] = [checkInteger('width', image?.width, 1), checkInteger('height', image.height, 1)];
  const data = Float32Array.from(checkNumbers('data', image.data, width * height * 3));
  if (!data.every((value) => value >= 0 && value < Infinity)) throw invalid('data must be light: from 0 to 3e38');
  return packPanorama({ width, height, data });
}

/** Light from all around, for `scene.setLighting`. Made by `scene.loadEnvironment` or `scene.createEnvironment`. */
export class Environment extends Shared {
  /** @internal */
  readonly maps: EnvironmentMaps;

  /** @internal */
  constructor(store: SceneStore, source: Panorama | EnvironmentMaps) {
    super(store, 'environment');
    this.maps = source instanceof EnvironmentMaps ? source : new EnvironmentMaps(store.gpu, source);
    if (this.maps !== source) store.environments.add(this.maps);
  }

  /** @internal The same maps for another scene of the renderer, which must end before this one does. */
  lendTo(store: SceneStore): Environment {
    return new Environment(store, this.maps);
  }

  /** @internal */
  protected free(): void {
    if (this.store.environments.delete(this.maps)) this.maps.dispose();
  }
}
