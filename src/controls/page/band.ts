import type { Area } from '../stage.js';
import { contentRect } from './layout.js';

const STYLE = `position: fixed; inset: auto; box-sizing: border-box; margin: 0; padding: 0; pointer-events: none;
  border: 1px solid var(--drawless-band, #4c9aff);
  background: color-mix(in srgb, var(--drawless-band, #4c9aff) 20%, transparent)`;

/** The rubber band is a popover, so nothing clips, moves or covers it: not a dialog, and not full screen. */
export function createBand(element: HTMLElement): (area: Area | undefined) => void {
  let band: HTMLElement | undefined;
  return (area) => {
    if (!area) {
      band?.remove();
      band = undefined;
      return;
    }
    if (!band) {
      band = Object.assign(element.ownerDocument.createElement('div'), {
        className: 'drawless-band',
        popover: 'manual',
      });
      band.style.cssText = STYLE;
      element.ownerDocument.body.append(band);
      band.showPopover();
    }
    const { x, y } = contentRect(element);
    const place = { left: x + area.x, top: y + area.y, width: area.width, height: area.height };
    for (const [name, pixels] of Object.entries(place)) band.style.setProperty(name, `${pixels}px`);
  };
}
