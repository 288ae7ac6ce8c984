import type { Stage } from '../stage.js';
import { createBand } from './band.js';
import { listen } from './input.js';
import { watchLayout } from './layout.js';

export const REDUCED_MOTION = '(prefers-reduced-motion: reduce)';

export function pageStage(element: HTMLElement): Stage {
  const { style } = element;
  /** What to put back. It is there while the input is claimed. */
  let own: { touchAction: string } | undefined;
  return {
    get reducedMotion() {
      return matchMedia(REDUCED_MOTION).matches;
    },
    watchLayout: (listener) => watchLayout(element as HTMLCanvasElement, listener),
    listen: (listener) => listen(element, listener, () => own !== undefined),
    claim(isClaimed) {
      if (isClaimed === (own !== undefined)) return;
      const { touchAction } = style;
      style.touchAction = own?.touchAction ?? 'none';
      own = isClaimed ? { touchAction } : undefined;
    },
    showBand: createBand(element),
  };
}
