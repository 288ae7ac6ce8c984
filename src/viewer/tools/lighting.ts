import type { Environment, Lighting, Scene } from 'drawless';
import type { Preferences } from '../preferences.js';
import { hasCode } from '../problems.js';
import type { Value } from '../ui/value.js';

const NO_SUN = [0, 0, 0];
const SKY = { sky: [0.5, 0.68, 1], ground: [0.32, 0.28, 0.22] };
const OVERCAST = { sky: [1.25, 1.25, 1.3], ground: [0.45, 0.45, 0.45] };

/** Keeps a scene's light as the preferences have it. An image that fails leaves the light as it was. */
export function followLighting(scene: Scene, preferences: Value<Preferences>, onError: (error: unknown) => void): void {
  const { sunColor } = scene.lighting;
  let loaded: { file: File; environment: Environment } | undefined;
  let loading: File | undefined;
  let shown: Partial<Preferences> = { environment: 'studio', image: undefined };

  const load = async (file: File) => {
    loading = file;
    const isWanted = () => preferences.get().image === file;
    try {
      const environment = await scene.loadEnvironment(file);
      if (!isWanted()) return environment.dispose();
      loaded?.environment.dispose();
      loaded = { file, environment };
      apply(preferences.get());
    } catch (error) {
      if (!isWanted() || hasCode(error, 'disposed')) return;
      preferences.set({ ...preferences.get(), ...shown });
      onError(error);
    }
  };
  const apply = ({ environment, image, environmentRotation }: Preferences) => {
    if (environment === 'image' && image && image !== loaded?.file) {
      if (image !== loading) load(image);
      return;
    }
    const lights: Record<typeof environment, Partial<Lighting>> = {
      studio: { environment: 'studio', sunColor },
      sky: { environment: SKY, sunColor },
      overcast: { environment: OVERCAST, sunColor: NO_SUN },
      // An image has its own sun.
      image: { environment: loaded?.environment, sunColor: NO_SUN },
    };
    scene.setLighting({ ...lights[environment], environmentRotation });
    [shown, loading] = [{ environment, image }, undefined];
  };
  preferences.watch(apply);
}
