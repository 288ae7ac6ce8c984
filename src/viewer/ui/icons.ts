import { svg } from './dom.js';

const circle = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const CUBE = 'M12 3l8 4.5v9L12 21l-8-4.5v-9z';
const CUBE_EDGES = 'M4 7.5l8 4.5 8-4.5M12 12v9';
const EYE = `M2.5 12q3.5-6.5 9.5-6.5t9.5 6.5q-3.5 6.5-9.5 6.5T2.5 12z${circle(12, 12, 2.75)}`;
const WINDOW = 'M5 4h14a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z';

/** Strokes on a grid of 24. */
const PATHS = {
  alert: 'M12 4l9 16H3zM12 10v4.5M12 17.2v.1',
  camera: `M3 8h4l2-3h6l2 3h4v11H3z${circle(12, 13, 3.25)}`,
  chevron: 'M9.5 6.5L15 12l-5.5 5.5',
  close: 'M6 6l12 12M18 6L6 18',
  cube: CUBE + CUBE_EDGES,
  details: `${circle(12, 12, 9)}M12 11v5.5M12 7.7v.1`,
  eye: EYE,
  eyeOff: `${EYE}M4 20L20 4`,
  face: 'M3 9l11-5v11L3 20zM9 12l11 3M17 11.5l3 3.5-4.3 1.6',
  file: 'M6 3h8l5 5v13H6zM14 3v5h5',
  flip: 'M4 8h15l-3.5-3.5M20 16H5l3.5 3.5',
  fly: 'M21 3L3 10.5l7.5 3 3 7.5zM21 3L10.5 13.5',
  folder: 'M3 5h6l2 3h10v11H3z',
  frame: `M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5${circle(12, 12, 2.5)}`,
  ghost: 'M9 9h6v6H9zM4 7V4h3M10.5 4h3M17 4h3v3M20 10.5v3M20 17v3h-3M13.5 20h-3M7 20H4v-3M4 13.5v-3',
  help: `${circle(12, 12, 9)}M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2q-1.2.7-1.2 2M12 16.7v.1`,
  isolate: `${circle(12, 12, 7)}${circle(12, 12, 2)}M12 2v3M12 19v3M2 12h3M19 12h3`,
  left: `${WINDOW}M9 4v16`,
  look: `${circle(12, 12, 4)}M12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5.3 5.3l1.4 1.4M17.3 17.3l1.4 1.4M5.3 18.7l1.4-1.4M17.3 6.7l1.4-1.4`,
  measure: 'M2.5 16.5l14-14 5 5-14 14zM6.5 12.5l2 2M9.7 9.3l2 2M13 6l2 2',
  objects: 'M4 5h12M7 5v14h3M7 12h3M13 12h7M13 19h7',
  pause: 'M8.5 5v14M15.5 5v14',
  play: 'M7 4.5l12 7.5-12 7.5z',
  right: `${WINDOW}M15 4v16`,
  search: `${circle(10.5, 10.5, 6.5)}M15.5 15.5l5 5`,
  section: `${circle(6, 6.5, 2.75)}${circle(6, 17.5, 2.75)}M8.3 8.2L21 18M8.3 15.8L21 6`,
  speed: 'M5 19a9 9 0 1 1 14 0M12 13.5l4-5',
  turntable: 'M20 12a8 8 0 1 1-2.8-6.1M18 2v4.5h-4.5',
  viewports: `${WINDOW}M12 4v16M3 12h18`,
  xray: `${CUBE}M12 6v1.5M12 10.5V12l1.3.8M10.7 12.8L12 12M7 15l1.2-.7M17 15l-1.2-.7`,
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  return svg('svg', { class: 'icon', viewBox: '0 0 24 24', 'aria-hidden': 'true' }, svg('path', { d: PATHS[name] }));
}
