import { checkNumbers, invalid, merge } from '../check.js';

/** A sun and ambient light. Colours are linear RGB, scaled so that 1 makes a white surface that faces it white. */
export interface Lighting {
  /** From the scene towards the sun. */
  sunDirection: ArrayLike<number>;
  sunColor: ArrayLike<number>;
  /** Ambient light from straight above, which blends into that from below. */
  skyColor: ArrayLike<number>;
  groundColor: ArrayLike<number>;
}

export const DEFAULT_LIGHTING: Lighting = {
  sunDirection: [0.35, 0.75, 0.56],
  sunColor: [0.82, 0.78, 0.7],
  skyColor: [0.42, 0.46, 0.54],
  groundColor: [0.2, 0.18, 0.16],
};

export function changeLighting(lighting: Lighting, changes: Partial<Lighting>): Lighting {
  const changed = merge(lighting, changes);
  for (const name of Object.keys(DEFAULT_LIGHTING) as (keyof Lighting)[]) {
    changed[name] = Array.from(checkNumbers(name, changed[name], 3));
  }
  if (!Array.from(changed.sunDirection).some(Boolean)) throw invalid('sunDirection cannot be all zeros');
  return changed;
}
