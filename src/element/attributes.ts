import { DrawlessError, NO_EFFECTS, type ViewSettings } from 'drawless';
import type { ControlsSettings } from '../controls/index.js';
import type { Session } from './session.js';

/** Puts an attribute's value, or null for none, into effect. */
type Apply = (session: Session, value: string | null, element: Element) => void;

function play({ model }: Session, _: unknown, element: Element): void {
  if (!model?.animations.length) return;
  if (element.hasAttribute('autoplay')) model.play(element.getAttribute('animation') ?? undefined);
  else model.stop();
}

function refuse(message: string): never {
  throw new DrawlessError('invalid-argument', message);
}

/** Those that act on the model, and so again on each new one. */
export const OF_MODEL = {
  autoplay: play,
  animation: play,
  variant: ({ model }, value) => model?.variants.length && model.setVariant(value),
} satisfies Record<string, Apply>;

/** All but `src` and `environment`, which load files. */
export const SETTINGS = {
  ...OF_MODEL,
  exposure({ view }, value) {
    const exposure = Number(value || 1);
    view.configure({ exposure: Number.isNaN(exposure) ? refuse(`exposure must be a number, not ${value}`) : exposure });
  },
  edges: ({ view }, value) => view.configure({ edges: value !== null }),
  plain({ view, firstSettings }, value) {
    const effects = Object.keys(NO_EFFECTS).map((name) => [name, firstSettings[name as keyof ViewSettings]]);
    view.configure(value === null ? Object.fromEntries(effects) : NO_EFFECTS);
  },
  background({ view, canvas, firstSettings }, value) {
    const isEnvironment = value === 'environment';
    if (value && !isEnvironment && !CSS.supports('color', value))
      refuse(`background must be a CSS colour or environment, not ${value}`);
    view.configure({ background: isEnvironment ? value : firstSettings.background });
    canvas.style.backgroundColor = isEnvironment ? '' : (value ?? '');
  },
  mode({ controls }, value) {
    if (value && !['orbit', 'fly', 'none'].includes(value)) refuse(`mode must be orbit, fly or none, not ${value}`);
    const mode: ControlsSettings['mode'] = value === 'fly' ? value : 'orbit';
    controls.configure({ mode, enabled: value !== 'none' });
  },
  alt: ({ canvas }, value) => canvas.setAttribute('aria-label', value ?? '3D model'),
} satisfies Record<string, Apply>;

export const ATTRIBUTES = ['src', 'environment', ...(Object.keys(SETTINGS) as (keyof typeof SETTINGS)[])] as const;
export type Attribute = (typeof ATTRIBUTES)[number];

/** Those that count by being there. */
export const FLAGS: Attribute[] = ['autoplay', 'edges', 'plain'];
