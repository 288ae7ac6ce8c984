import type { Vec3 } from 'drawless';
import { checkOneOf, checkPositive, invalid } from './check.js';

export interface Settings {
  /** In `fly` a drag looks around, and WASD and QE move. */
  mode: 'orbit' | 'fly';
  /** Controls that are not enabled leave all input to the page. */
  enabled: boolean;
  /** For plans and elevations: what would turn the camera pans it. */
  lockRotation: boolean;
  /** What the left button, or one finger, does. */
  drag: 'rotate' | 'pan' | 'rectangle';
  /** The axis that orbiting keeps upright. */
  up: Vec3;
  /** Factors of the usual speeds. */
  rotateSpeed: number;
  zoomSpeed: number;
  /** In the scene's units a second. Null suits it to the scene's size. */
  flySpeed: number | null;
  /** How long framing takes. */
  glideSeconds: number;
}

export const DEFAULTS: Settings = {
  mode: 'orbit',
  enabled: true,
  lockRotation: false,
  drag: 'rotate',
  up: [0, 1, 0],
  rotateSpeed: 1,
  zoomSpeed: 1,
  flySpeed: null,
  glideSeconds: 0.35,
};

export function changeSettings(settings: Settings, changes: Partial<Settings>): Settings {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  for (const [name] of given) if (!Object.hasOwn(DEFAULTS, name)) throw invalid(`Controls have no option ${name}`);
  const changed: Settings = { ...settings, ...Object.fromEntries(given) };
  checkOneOf('mode', changed.mode, 'orbit', 'fly');
  checkOneOf('drag', changed.drag, 'rotate', 'pan', 'rectangle');
  for (const name of ['enabled', 'lockRotation'] as const) checkOneOf(name, changed[name], true, false);
  for (const name of ['rotateSpeed', 'zoomSpeed'] as const) checkPositive(name, changed[name]);
  if (changed.flySpeed !== null) checkPositive('flySpeed', changed.flySpeed);
  if (changed.glideSeconds !== 0) checkPositive('glideSeconds', changed.glideSeconds);
  if (changed.up?.length !== 3) throw invalid('up must hold 3 numbers');
  changed.up = [...changed.up];
  checkPositive('The length of up', Math.hypot(...changed.up));
  return changed;
}
